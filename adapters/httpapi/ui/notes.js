import { post } from "./api.js";
import { h } from "./dom.js";
import { action, form, input, opener } from "./form.js";
import { count, when, words } from "./format.js";
import { badge, card, folded, meta, paged, properties } from "./parts.js";
import { refresh } from "./route.js";

// The server reads a note as its parts, joined by bars.
const kinds = {
  lesson: { parts: { text: "Lesson" }, none: "No self-lessons yet. Add one above, or say `From now on always answer briefly.` in Conversation." },
  recipe: { parts: { text: "Name", purpose: "Use when", steps: "Steps, with | between them" }, none: "No recipes yet. A recipe is a way to do a job in two steps or more; add one above." },
  project: { parts: { text: "Name", purpose: "Goal", next: "Next step" }, none: "No projects yet. A project keeps its goal and its log from one talk to the next; add one above." },
  episode: { parts: { text: "Summary", next: "Left unfinished" }, none: "No episodes yet. It writes one up after a talk in Conversation, or you can add one above." },
  reminder: { parts: { text: "What and when, as in “water the plants tomorrow at 9”" }, none: "No reminders yet. Add one above, or say `Remind me to stretch in 20 minutes.` in Conversation." },
};

function editor(kind, verb, note, save) {
  const parts = Object.entries(kinds[kind].parts);
  const fields = parts.map(([name, label]) => input(label, name, { value: [note[name] ?? []].flat().join(" | "), required: name === "text" }));
  return form(verb, fields, async (values) => void (await save(parts.map(([name]) => values[name]).join(" | "))));
}

function item(kind, n) {
  const change = async (body) => {
    const next = item(kind, await post(`/notes/${kind}/${n.number}`, body));
    element.replaceWith(next);
    next.querySelector("button").focus();
  };
  const move = (label, status) => action(label, () => change({ status }));
  const [place, { parts }] = [h("div"), kinds[kind]];
  const element = h("li", h("div", n.text || "(erased)"),
    properties({ [parts.purpose]: n.purpose, Steps: n.steps && h("ol", n.steps.map((step) => h("li", step))), [parts.next ?? "Next"]: n.next, Due: n.due && when(n.due), Prevents: n.cause && words(n.cause) }),
    n.log && folded("Log", () => n.log.map((entry) => meta(when(entry.time), badge(entry.kind), entry.text))),
    meta(badge(n.status), `#${n.number}`, n.by && `by ${n.by}`, count(n.uses, "use"), n.created && when(n.created)),
    n.status !== "purged" && h("div.actions",
      opener("Edit", place, () => editor(kind, "Save", n, (text) => change({ text }))),
      kind === "project" && n.status === "active" && [move("Pause", "paused"), move("Finish", "done")],
      n.status !== "active" && move(n.status === "proposed" ? "Accept" : "Restore", "active"),
      n.status !== "retired" && move("Retire", "retired")),
    place);
  return element;
}

/** Returns the page of a kind of note. @param {keyof kinds} kind */
export const notes = (kind) => async () => [
  card(null, editor(kind, "Add", {}, (text) => post(`/notes/${kind}`, { text }).then(refresh))),
  await paged(`/notes/${kind}`, {}, { item: (n) => item(kind, n), none: kinds[kind].none }),
];
