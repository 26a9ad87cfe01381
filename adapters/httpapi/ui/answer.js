import { get } from "./api.js";
import { h } from "./dom.js";
import { percent, words } from "./format.js";
import { address, badge, factLink, meta, row, table } from "./parts.js";

const meanings = {
  weights: "The model, with nothing retrieved",
  context: "The model, reading retrieved text",
  memory: "A verified fact, quoted",
  tool: "The result of a tool or a procedure",
  none: "No grounds for an answer",
};

export const sources = Object.keys(meanings);
export const sourceBadge = (source) => source && badge(source, meanings[source]);

/** Says where a fact came from. @type {(url: string) => Node} */
export function origin(url) {
  const turn = /\be0\d{9}$/.exec(url);
  return turn && !/^http/i.test(url) ? h("span", `your turn #${Number(turn[0].slice(1))}`) : address(url);
}

/** Lists what an answer drew on. A run's facts are in another box, and so are not linked. @type {(items?: object[], linked?: boolean) => Node | false} */
export const evidence = (items, linked = true) => items?.length > 0 && h("ul.evidence", { "aria-label": "Evidence" },
  items.map((e) => h("li", factLink(linked && e.fact, e.text), meta(e.supports && badge("supports"), origin(e.source_url)))));

/** Explains an answer of the box's. @param {string} id */
export async function why(id) {
  const { reason, trace, working, facts, raw_model: raw, answer } = await get(`/answers/${id}`);
  const candidate = (c) => row(factLink(c.fact, facts?.find((f) => f.id === c.fact)?.text ?? c.fact), badge(c.verdict), percent(c.fit));
  return [
    h("p", reason),
    raw && raw.trim() !== answer && h("p", "The model wrote: ", h("q", raw)),
    working?.runs?.map((run) => [h("code", run.procedure), h("ol", run.steps?.map((step) => h("li", step)))]),
    trace?.lookups?.map((lookup) => [
      meta(h("q", lookup.question), `lookup: ${words(lookup.purpose)} · route: ${words(trace.route)} · gate: ${trace.gate}`),
      lookup.candidates?.length > 0 && table(["Fact", "Verdict", "Fit"], lookup.candidates.map(candidate)),
    ]),
  ];
}
