import { get } from "./api.js";
import { h } from "./dom.js";
import { count, when, whole } from "./format.js";
import { card, empty, factLink, heading, meta, meter, paged, tabs, tiles } from "./parts.js";
import { href } from "./route.js";

const stages = ["infancy", "childhood", "school", "adolescence", "adulthood", "reflection"];
const kinds = { "": "All", stage: "Stages", lesson: "Lessons", exam: "Exams", correction: "Corrections", sleep: "Sleeps", study: "Studies", belief: "Beliefs" };

/** @param {import("./route.js").View} view */
export async function timeline({ query: { kind = "" } }) {
  const none = "Nothing of this kind has happened yet. Teach or examine it under Teacher, or run `sbox live`, `sbox sleep` or `sbox study TOPIC`.";
  const [box, entries] = await Promise.all([get("/box"), paged("/timeline", { kind }, { item: entry, none, list: "ol.timeline" })]);
  return [
    heading("Timeline", "What has happened to this box, the latest first."),
    box.life ? life(box.life) : empty("This box has not begun a life. `sbox live` takes it from infancy to reflection."),
    tabs("Kind", Object.entries(kinds).map(([value, text]) => [text, href("timeline", { kind: value }), value === kind])),
    entries,
  ];
}

function life(l) {
  const stage = (name) => {
    const ended = l.stages.find((summary) => summary.stage === name);
    const now = name === l.stage && !l.complete;
    return h("li", { class: ended && "ended", "aria-current": now && "step" }, h("strong", name),
      ended ? [h("span", `days ${ended.from}–${ended.to}`), h("span", `${ended.mastered} of ${ended.lessons} mastered`)] : h("span", now ? "under way" : "to come"));
  };
  return [
    card(l.complete ? "A complete life" : `In ${l.stage}`, h("ol.stages", stages.map(stage))),
    tiles({ Age: count(l.age_days, "day"), Taught: `${whole(l.taught)} of ${whole(l.lessons)}`, Mastered: whole(l.mastered), "Due for review": whole(l.due), "Set aside": whole(l.set_aside) }),
  ];
}

function entry({ kind, title, time, count: n, right = 0, details = [] }) {
  return h("li", { class: kind },
    meta(h("strong", title), kind === "exam" ? [meter(right, n, "Right answers"), `${right} of ${n} right`] : n > 1 && `× ${whole(n)}`, h("time", { datetime: time }, when(time))),
    details.map((d) => h("div", d.was && [h("del", d.was), " → "], factLink(d.fact, d.text))),
    details.length > 0 && n > details.length && h("div.muted", `and ${whole(n - details.length)} more`));
}
