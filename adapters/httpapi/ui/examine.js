import { evidence, sourceBadge } from "./answer.js";
import { get, post } from "./api.js";
import { h } from "./dom.js";
import { action, check, fileOrText, filters, form, input, select } from "./form.js";
import { percent } from "./format.js";
import { badge, card, folded, paged, row, table, tiles } from "./parts.js";

/** @param {import("./route.js").View} view */
export async function examine({ query: { q } }) {
  const item = (l) => h("li", check([l.title, badge(l.mastery)], "lesson", false, l.id));
  const none = q ? "No lesson matches." : "There are no lessons to ask about. Upload some under Teach.";
  const [box, list] = await Promise.all([get("/box"), paged("/lessons", { q }, { item, none, list: "ul.choices" })]);
  const mode = () => select("Mode", "mode", box.model ? ["safe", "hybrid", "model"] : ["safe"]);
  const lessons = h("div.wide", list);
  const all = action("Select all or none", () => {
    const boxes = [...lessons.querySelectorAll("input")];
    const checked = !boxes.every((b) => b.checked);
    for (const b of boxes) b.checked = checked;
  });
  const sit = async (body) => graded(await post("/exams", body));
  return [
    h("p.muted", "An exam teaches it nothing. Lessons are asked about in wordings that are never trained on."),
    card("On lessons", filters(input("Search", "q", { type: "search", value: q })),
      form("Examine", [lessons, all, mode()], (values, element) => sit({ lessons: new FormData(element).getAll("lesson"), mode: values.mode }))),
    card("On an exam file", form("Examine the file", [fileOrText("A file of questions", '{"id": "q1", "question": "What is the capital of Veldara?", "answers": ["Ombrin"]}'), mode()], sit)),
  ];
}

function graded({ answers = [], unexamined }) {
  const scored = answers.filter((a) => !a.unscored);
  const right = scored.filter((a) => a.correct).length;
  return [
    tiles({ Right: `${right} of ${scored.length}`, Accuracy: scored.length ? percent(right / scored.length) : "–", Refused: answers.filter((a) => a.abstained).length }),
    table(["Grade", "Question", "Answer", "Expected", "Source"], answers.map((a) => row(
      badge(a.unscored ? "unscored" : a.correct ? "right" : "wrong"), a.question, [a.answer, h("div.muted", a.reason), a.evidence?.length > 0 && folded("Evidence", () => evidence(a.evidence))], a.expected?.join(" or "), sourceBadge(a.source)))),
    unexamined && h("p.aside", `No question could be made of: ${unexamined.join(", ")}.`),
  ];
}
