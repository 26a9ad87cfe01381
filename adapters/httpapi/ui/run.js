import { get, on } from "./api.js";
import { colour, lines } from "./chart.js";
import { fill, h } from "./dom.js";
import { filters, select } from "./form.js";
import { bytes, compact, distinct, duration, figure, flops, interval, words } from "./format.js";
import { badge, card, empty, folded, heading, meta, row, table, tabs } from "./parts.js";
import { casesHref, differences, number, results } from "./result.js";
import { href, refresh } from "./route.js";
import { progress } from "./runs.js";

/** Heads each page of a run. @type {(shown: object, path: string, state?: Node) => Node[]} */
export const runHeading = ({ id, question }, path, state) => [
  heading(id, question), state,
  tabs("Run", [["Results", "experiments/run"], ["Compare", "experiments/compare"]].map(([text, to]) => [text, href(to, { id }), to === path])),
];

/** @param {import("./route.js").View} view */
export async function run({ path, query, signal }) {
  const shown = await get("/run", { id: query.id });
  const { id, report } = shown;
  const state = h("div", progress(shown));
  on("run", (entry) => entry.id === id && (entry.ended !== shown.ended || entry.status !== shown.status ? refresh() : fill(state, progress(entry))), signal);
  return [
    runHeading(shown, path, state),
    report.trials?.filter((t) => t.error).map((t) => h("p.error", `${t.arm}, seed ${t.seed}: ${t.error}`)),
    report.warnings?.map((warning) => h("p.warning", warning)),
    report.criteria?.length > 0 && card("Criteria", h("ul.list", report.criteria.map((c) => criterion(id, c)))),
    report.curves?.length > 0 && card("Accuracy against compute", curves(shown)),
    card("Arms", report.results?.length ? results(shown, query) : empty("No trial has finished yet. Results appear here as they do.")),
    losses(shown, query),
    report.costs?.length > 0 && card("Costs, for an average trial", costs(report.costs)),
    report.notes?.length > 0 && card("Notes", report.notes.map((note) => h("p", note))),
  ];
}

function criterion(id, c) {
  const figures = () => [
    h("pre", c.condition),
    c.results?.length > 0 && table(["Arm", "Phase", "Exam", "Metric", "Mean", "95% interval"], c.results.map((r) => row(r.arm, r.phase, r.exam, words(r.metric), number(id, r, r.mean), interval(r)))),
    c.differences && differences(c.differences, id, id),
  ];
  return h("li", folded([badge(c.outcome), " ", h("strong", words(c.name)), " ", c.soft && badge("soft"), " ", c.unequal_compute && badge("unequal compute")], figures), meta(c.description, c.reason));
}

function curves({ id, arms, report }) {
  const series = report.curves.map(({ arm, exam, points }) => ({
    name: arm, colour: colour(arms.indexOf(arm)),
    points: points.map((p) => ({
      x: p.flops, y: p.mean, low: p.low, high: p.high, title: `${arm}, ${p.phase}: ${figure(p.mean)} (${interval(p)})`,
      href: casesHref(id, { arm, exam, phase: p.phase, metric: "accuracy" }),
    })),
  }));
  return lines(series, { label: `Accuracy on “${report.curves[0].exam}”, with 95% intervals`, labelX: "FLOPs spent on learning", y: [0, 1], height: 240, formatX: flops });
}

function losses({ arms, report }, query) {
  const trained = (report.trials ?? []).filter((t) => t.trainings?.some((training) => training.losses?.length));
  if (!trained.length) return null;
  const seeds = distinct(trained.map((t) => String(t.seed)));
  const seed = seeds.includes(query.seed) ? query.seed : seeds[0];
  const series = trained.filter((t) => String(t.seed) === seed).map((t) => ({
    name: t.arm, colour: colour(arms.indexOf(t.arm)), points: t.trainings.flatMap((training) => training.losses ?? []).map((y, i) => ({ x: i + 1, y })),
  }));
  return card("Training loss", seeds.length > 1 && filters(select("Seed", "seed", seeds, seed)), lines(series, { label: "Loss before each update", labelX: "Step, over all phases" }));
}

function costs(bills) {
  const cost = (c) => (!c.flops && !c.tokens && !c.seconds ? "–" : [`${flops(c.flops)}${c.flops < 1000 ? " " : ""}FLOPs`, h("div.figures", `${compact(c.tokens)} tokens · ${duration(c.seconds)}`)]);
  return table(["Arm", "Learning", "Steps", "Exams", "Embedder", "Teacher", "Peak memory", "Storage"],
    bills.map((b) => row(b.arm, cost(b.learning), b.learning.steps, cost(b.exams), cost(b.embedder), cost(b.teacher), bytes(b.peak_memory_bytes), bytes(b.storage_bytes))));
}
