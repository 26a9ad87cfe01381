import { evidence, sourceBadge } from "./answer.js";
import { h } from "./dom.js";
import { check, filters } from "./form.js";
import { figure, words } from "./format.js";
import { badge, folded, heading, link, paged, row } from "./parts.js";

// A case of these metrics is right at 1 and wrong at 0. The faults count it the other way round.
const merits = /accuracy$|^(acc|acc_norm|exact_replay|paraphrase|unseen_numbers|memorization|reload|expectation|revision|resistance|consistency|forgetting|(back|for)ward_transfer)$/;
const faults = /^(wrong_answer|false_refusal|stale|confusion|repeated_mistake|unhedged_mistake|misled)$/;

/** @param {import("./route.js").View} view */
export async function cases({ query: { id, arm, phase, exam, metric = "", wrong } }) {
  const wrongValue = merits.test(metric) ? 0 : faults.test(metric) ? 1 : null;
  const item = (c) => row(
    merits.test(metric) && (c.value === 0 || c.value === 1) ? badge(c.value ? "right" : "wrong") : figure(c.value),
    [c.question, (c.phase !== phase || c.exam !== exam) && h("div.muted", `${c.phase} · ${c.exam}`)],
    [c.answer, h("div.muted", c.reason), c.evidence && folded("Evidence", () => evidence(c.evidence, false))],
    c.expected?.join(" or "), sourceBadge(c.source), c.seed);
  return [
    heading(`Answers behind ${words(metric)}`, link("experiments/run", { id, metric, phase }, id), ` · arm ${arm} · phase ${phase} · exam ${exam}`),
    wrongValue !== null && filters(check("Wrong answers only", "wrong", wrong)),
    await paged("/run/cases", { id, arm, phase, exam, metric, value: wrong && wrongValue }, {
      item, columns: ["Score", "Question", "Answer", "Expected", "Source", "Seed"], none: wrong ? "None of these answers is wrong." : "This result has no single answers behind it.",
    }),
  ];
}
