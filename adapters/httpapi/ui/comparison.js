import { get } from "./api.js";
import { h } from "./dom.js";
import { filters, select } from "./form.js";
import { count, distinct, words } from "./format.js";
import { card, problem } from "./parts.js";
import { differences } from "./result.js";
import { runHeading } from "./run.js";

/** @param {import("./route.js").View} view */
export async function comparison({ path, query: { id, with: other, baseline, phase, exam, metric } }) {
  const compared = get("/run/comparison", { id, with: other, baseline, phase, exam, metric }).then(({ items }) => [
    h("p.muted", other ? `A is from ${other}, and B from ${id}. ` : "B is the baseline arm. ",
      `${count(items.length, "paired difference")}, with intervals at ${(100 * items[0].level).toFixed(2)}%, so that together they hold with 95% confidence.`),
    differences(items, other || id, id),
  ]).catch(problem);
  const [shown, runs] = await Promise.all([get("/run", { id }), get("/runs", { limit: 500 })]);
  const among = (key, usual) => [["", usual], ...distinct((shown.report.results ?? []).map((r) => r[key])).map((value) => [value, words(value)])];
  return [
    runHeading(shown, path),
    filters(
      select("Compare", "with", [["", "the arms of this run"], ...runs.items.filter((r) => r.id !== id).map((r) => [r.id, `with ${r.id}`])], other),
      select("Baseline", "baseline", [["", other ? "the same arm" : "the first arm"], ...shown.arms], baseline),
      select("Metric", "metric", among("metric", "the main ones"), metric),
      select("Phase", "phase", among("phase", "all"), phase),
      select("Exam", "exam", among("exam", "all"), exam)),
    card(null, await compared),
  ];
}
