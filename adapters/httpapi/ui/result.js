import { sources } from "./answer.js";
import { colour, extent, legend, ruler, stack, whisker } from "./chart.js";
import { h } from "./dom.js";
import { filters, select } from "./form.js";
import { distinct, figure, interval, signed, words } from "./format.js";
import { badge, row, table } from "./parts.js";
import { href } from "./route.js";

/** @typedef {{arm: string, phase: string, exam: string, metric: string}} Key */

/** @type {(id: string, key: Key) => string} */
export const casesHref = (id, { arm, phase, exam, metric }) => href("experiments/cases", { id, arm, phase, exam, metric });

/** Links a number to the answers behind it. @type {(id: string, key: Key, value: number) => HTMLElement} */
export const number = (id, key, value) => h("a.number", { href: casesHref(id, key), title: "See the answers behind this number" }, figure(value));

const rangeOf = (summaries, ...more) => extent([0, ...more, ...summaries.flatMap((r) => [r.low, r.high, ...(r.values ?? [])])]);

/** Shows the results of one metric and phase, by exam and arm, with the controls that pick those. */
export function results({ id, report }, query) {
  const pick = (options, wanted, usual) => (options.includes(wanted) ? wanted : usual);
  const metrics = distinct(report.results.map((r) => r.metric));
  const metric = pick(metrics, query.metric, pick(metrics, "accuracy", metrics[0]));
  const measured = report.results.filter((r) => r.metric === metric);
  const phases = distinct(measured.map((r) => r.phase));
  const size = (name) => measured.filter((r) => r.phase === name).length;
  const phase = pick(phases, query.phase, phases.reduce((best, name) => (size(name) >= size(best) ? name : best)));
  const shown = measured.filter((r) => r.phase === phase);
  const range = rangeOf(shown, 1);
  const used = sources.filter((source) => shown.some((r) => r.sources?.[source]?.answers));
  const hue = (source) => colour(sources.indexOf(source));
  const split = (r) => stack(used.filter((source) => r.sources?.[source]).flatMap((source) => {
    const { answers, correct } = r.sources[source];
    const title = `${source}: ${correct} of ${answers} right`;
    return [{ size: correct, colour: hue(source), title, href: casesHref(id, r) }, { size: answers - correct, colour: `${hue(source)}.faint`, title }];
  }));
  const rows = distinct(shown.map((r) => r.exam)).map((exam) => shown.filter((r) => r.exam === exam).map((r, i) => {
    const line = row(i === 0 && h("strong", exam), r.arm, number(id, r, r.mean), whisker(r, range), h("span.figures", interval(r)), `${r.n} / ${r.observations}`, split(r));
    line.className = i ? "joined" : "";
    return line;
  }));
  return [
    filters(select("Metric", "metric", metrics.map((m) => [m, words(m)]), metric), select("Phase", "phase", phases, phase)),
    table(["Exam", "Arm", "Mean", ruler(range), "95% interval", "Seeds / cases", used.length > 0 && "By source"], rows),
    used.length > 0 && legend([...used.map((source) => [source, hue(source)]), ["faint: answered wrongly", "c7.faint"]]),
  ];
}

/** Shows paired differences, A minus B. @type {(items: object[], idA: string, idB: string) => HTMLElement} */
export function differences(items, idA, idB) {
  const range = rangeOf(items);
  return table(["Result", "A", "B", "A − B", ruler(range), "Finding"], items.map((c) => row(
    [c.a.exam, h("div.muted", `${c.a.phase} · ${words(c.a.metric)}`)],
    [number(idA, c.a, c.mean_a), h("div.muted", c.a.arm)], [number(idB, c.b, c.mean_b), h("div.muted", c.b.arm)],
    [signed(c.mean), h("div.figures", interval(c))], whisker(c, range), [badge(c.finding), " ", c.unequal_compute && badge("unequal compute")])));
}
