import { evidence, sourceBadge, why } from "./answer.js";
import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { action } from "./form.js";
import { count, percent, signed, words } from "./format.js";
import { badge, factLink, folded, later, link, meta } from "./parts.js";

/** Gives a kept turn the form of a fresh reply. */
export const replyOf = (episode) => ({ turn: episode.id, ...episode.said, ...episode.chat, feedback: episode.feedback });

/** Shows a reply with all that it rests on, and all that it changed. */
export function reply(r) {
  return [
    h("p.said", r.answer, r.hedge && h("em.muted", ` ${r.hedge}`), r.stopped && [" ", badge("stopped")]),
    evidence(r.evidence?.filter((e) => !r.stored?.includes(e.fact))),
    r.stored?.length > 0 && learned(r),
    r.weighing?.admitted && h("p.aside", `Weighed as ${words(r.weighing.type)}, scoring ${r.weighing.score.toFixed(2)}.`),
    r.moves?.map((move) => h("p.aside", "Belief on ", link("memory/beliefs", {}, move.topic), `: ${signed(move.from)} → ${signed(move.to)}`)),
    r.source !== "tool" && r.flags?.map((flag) => h("p.aside", `Flagged: ${[words(flag.fault), flag.tool, flag.detail].filter(Boolean).join(" · ")}`)),
    r.notices?.map((notice) => h("p.aside", notice)),
    h("div.grounds",
      meta(sourceBadge(r.source), r.calls?.map((call) => h("code", call.tool)), r.sureness && `${percent(r.sureness.mean)} sure`, r.turn && feedback(r)),
      r.turn && folded("Why?", () => why(r.turn))),
  ];
}

function feedback({ turn, feedback: given }) {
  const place = h("span.feedback");
  const verdict = (correct) => fill(place, "marked ", badge(correct ? "right" : "wrong"));
  const mark = (label, correct) => action(label, async () => {
    await post(`/answers/${turn}/feedback`, { correct });
    place.closest(".grounds").querySelector("summary").focus();
    verdict(correct);
  }, "button.quiet");
  if (given) verdict(given.correct);
  else fill(place, mark("Right", true), mark("Wrong", false));
  return place;
}

function learned(r) {
  const line = (f) => h("div", factLink(f.fact, f.text), !f.verified && [" ", badge("unverified")], f.replaces?.map((old) => h("div.muted", "in the place of ", h("del", old))));
  const kept = async (id) => line({ fact: id, ...(await get(`/facts/${id}`)).fact });
  const label = h("strong", r.undone ? "Taken back" : "Learned");
  const facts = h("div", r.learned?.map(line) ?? later(Promise.all(r.stored.map(kept))));
  const undo = action("Undo", async () => {
    const { retired, restored } = await post("/turns/undo", { turn: r.turn });
    fill(label, `Taken back: ${count(retired?.length ?? 0, "fact")} retired, ${restored?.length ?? 0} restored`);
    fill(facts, retired?.map((text) => h("div", h("del", text))), restored?.map((text) => h("div", text)));
    const log = undo.closest(".log");
    undo.remove();
    offerUndo(log);
    document.getElementById("message")?.focus();
  }, "button.quiet");
  undo.classList.add("undo");
  return h("div.learned", meta(label, !r.undone && undo), facts);
}

/** Leaves Undo on the last message that stored facts, which is the one that the server takes back. @param {HTMLElement} log */
export function offerUndo(log) {
  log.querySelectorAll(".undo").forEach((undo, i, all) => (undo.hidden = i < all.length - 1));
}

/** Asks for the owner's approval. */
export function approval({ id, tool, action: what, detail, outside }) {
  const decide = (label, approve, selector) => action(label, async () => {
    await post(`/approvals/${id}`, { approve });
    fill(choices, badge(approve ? "approved" : "denied"));
  }, selector);
  const choices = h("div.actions", decide("Approve", true, "button.primary"), decide("Deny", false));
  return h("div.approval", { role: "group", "aria-label": "Request for approval", tabindex: -1 },
    meta(h("strong", "Approval needed"), h("code", tool)), h("p", what), detail && !what.includes(detail) && h("pre", detail),
    outside && h("p.error", "The learner has read text that you did not write, which may have prompted this."), choices);
}
