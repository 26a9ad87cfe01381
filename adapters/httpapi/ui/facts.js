import { origin } from "./answer.js";
import { get, post } from "./api.js";
import { h } from "./dom.js";
import { action, check, filters, form, input, opener, select } from "./form.js";
import { percent, when, words } from "./format.js";
import { address, badge, card, factLink, folded, link, meta, paged, properties } from "./parts.js";
import { amend, refresh } from "./route.js";

export const standing = (f) => [badge(f.status), badge(f.verified ? "verified" : "unverified")];
export const factItem = (f) => h("li", factLink(f.id, f.text), meta(standing(f).slice(f.status === "active" ? 1 : 0), origin(f.source.source_url), f.learned_at && when(f.learned_at)));

/** Makes the form that teaches a sentence. @param {(facts: object[]) => any} done */
export const remember = (done) => form("Remember",
  [input("Sentence", "text", { required: true, placeholder: "The capital of Veldara is Ombrin." }), check("Verified", "verified", true)],
  async ({ text, verified }, element) => {
    const { items } = await post("/facts", { text, verified: !!verified });
    element.elements.text.value = "";
    return done(items);
  });

/** Makes the controls that verify, correct, retire and restore a fact. @type {(f: object, done: (verb: string, facts: object[]) => void) => Node[]} */
export function amendments(f, done) {
  const send = async (verb, body) => void done(verb, (await post(`/facts/${f.id}/${verb}`, body)).items);
  const place = h("div");
  const correction = () => form("Save", input("The correct sentence", "correction", { value: f.text, required: true }), (values) => send("correct", { text: values.correction }));
  return [
    h("div.actions",
      !f.verified && f.status !== "retired" && action("Verify", () => send("verify"), "button.primary"),
      f.status === "active" && opener("Correct", place, correction),
      f.status === "retired" ? action("Restore", () => send("restore")) : action("Retire", () => send("retire"))),
    place,
  ];
}

/** @param {import("./route.js").View} view */
export async function facts({ query: { q, by, status } }) {
  const hit = (found) => h("li", factLink(found.facts?.[0], found.text),
    meta(badge(found.verified ? "verified" : "unverified"), `score ${found.score.toFixed(3)}`, `found by ${found.via?.join(", ")}`, origin(found.source_url)));
  const none = q || status ? "No fact matches. Try fewer words, or another status." : "There are no facts yet. Add one above, upload a curriculum under Teacher, or run `sbox teach FILE`.";
  return [
    filters(
      input("Search", "q", { type: "search", value: q }),
      select("By", "by", [["", "words"], "meaning"], by),
      by !== "meaning" && select("Status", "status", [["", "active"], "superseded", "merged", "retired", "all"], status)),
    folded("Add a fact", () => remember(() => amend({ q: "", status: "" }))),
    await (q && by === "meaning" ? paged("/recall", { q, limit: 30 }, { item: hit, none }) : paged("/facts", { q, status }, { item: factItem, none })),
  ];
}

/** @param {import("./route.js").View} view */
export async function fact({ query: { id = "" } }) {
  const { fact: f, history, citations } = await get(`/facts/${encodeURIComponent(id)}`);
  const done = (verb, made) => (verb === "correct" && made.length ? amend({ id: (made.find((m) => m.status === "active") ?? made[0]).id }) : refresh());
  const version = (v) => h("li", { "aria-current": v.id === f.id && "true" }, v.id === f.id ? h("strong", v.text) : factLink(v.id, v.text),
    meta(standing(v), v.reason && words(v.reason), origin(v.source.source_url), v.learned_at && when(v.learned_at)));
  return [
    card(f.text, meta(standing(f), f.by && factLink(f.by, f.status === "merged" ? "See what it repeats" : "See what replaced it")),
      f.steps && h("ol", f.steps.map((step) => h("li", step))),
      properties({
        Subject: f.subject && link("memory/concept", { name: f.subject }, f.subject), Relation: f.relation, Value: f.value, Tags: f.tags?.join(", "),
        Confidence: percent(f.confidence), "Holds from": f.valid_from && when(f.valid_from), Uses: f.uses, Id: h("code", f.id),
      }),
      amendments(f, done)),
    card("History", h("ol.timeline.history", history?.map(version))),
    card("Sources", h("ul.list", [f.source, ...(f.repeats ?? [])].map((source) => h("li", origin(source.source_url), meta(`lesson ${source.lesson}`, `licence: ${source.license}`))))),
    citations && card("Citations", h("ul.list", citations.map((c) => h("li", h("q", c.passage),
      meta(address(c.url), c.published && when(c.published), c.license, c.counts_with && `counts as one with ${c.counts_with}`))))),
  ];
}
