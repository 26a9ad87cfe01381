import { origin } from "./answer.js";
import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { amendments, factItem, remember, standing } from "./facts.js";
import { check, fileOrText, form, input } from "./form.js";
import { words } from "./format.js";
import { card, factLink, link, meta, paged, tiles } from "./parts.js";

const example = `{"id": "veldara", "summary": "The capital of Veldara is Ombrin."}
{"id": "ombrin", "summary": "The river of Ombrin is the Sel.", "prerequisites": ["veldara"]}`;

export async function teach() {
  const fields = [
    fileOrText("A file of lessons: JSON lines, CSV, Markdown or plain text", example),
    input("Source, for lessons that give none", "source_url", { placeholder: "https://…" }),
    input("Licence", "license", { placeholder: "CC-BY-4.0" }),
    check("I vouch for these: verify them", "verify"),
  ];
  return [
    card("Teach a sentence", remember((facts) => h("ul.list", facts.map(factItem)))),
    card("Upload a curriculum", form("Teach", fields, async (values) => learned(await post("/lessons", { ...values, verify: !!values.verify }), values.verify))),
  ];
}

function learned(l, verified) {
  return [
    tiles({ "New lessons": l.lessons, "Known already": l.known, "New facts": l.facts, Merged: l.merged, Superseded: l.superseded }),
    l.conflicts?.map((c) => h("p.aside", h("del", c.lost), " → ", factLink(c.fact, c.won), ` (${words(c.reason)})`)),
    l.missing_prerequisites?.map((gap) => h("p.aside", `${gap.lesson} needs ${gap.prerequisite}, which has not been taught.`)),
    h("p", verified ? link("teacher/examine", {}, "Examine it on these lessons") : link("teacher/review", {}, "Review the unverified claims")),
  ];
}

export async function review() {
  const claim = (f) => {
    const done = (verb, facts) => {
      fill(element, (facts.length ? facts : [f]).map((now) => [factLink(now.id, now.text), meta(standing(now))]));
      (element.nextElementSibling?.querySelector("button") ?? element.querySelector("a")).focus();
    };
    const element = h("li", factLink(f.id, f.text), meta(origin(f.source.source_url), `licence: ${f.source.license}`), amendments(f, done));
    return element;
  };
  return [
    h("p.muted", "A claim is never quoted as an answer until it is verified."),
    await paged("/facts", { unverified: true }, { item: claim, none: "Nothing waits for review. Claims come here from an upload that is not verified, and from `sbox study TOPIC`." }),
  ];
}
