import { lines } from "./chart.js";
import { h } from "./dom.js";
import { clock, percent, signed, when } from "./format.js";
import { badge, meta, paged, row, table } from "./parts.js";

export const beliefs = () => paged("/beliefs", { limit: 10 }, {
  item: belief, list: "div",
  none: "It holds no beliefs yet. Give it evidence in Conversation, such as `A 2021 study of 4,000 workers found that remote work raises output by 13%.`",
});

function belief(b) {
  const evidence = b.evidence ?? [];
  const state = (e) => (e.discredited ? badge("discredited") : b.staged?.some((staged) => staged.episode === e.episode) && badge("cooling"));
  return h("section.card", h("h2", b.topic),
    meta(badge(b.position > 0 ? "for" : b.position < 0 ? "against" : "undecided"), `position ${signed(b.position)}`, `confidence ${percent(b.confidence)}`),
    b.course.length ? course(b) : h("p.muted", "Its evidence is still cooling, and moves it after a few more turns."),
    table(["Evidence", "Kind", "Side", "Score", "Heard"], evidence.map((e) => row([e.claim, " ", state(e)], badge(e.type), e.direction > 0 ? "for" : "against", e.score.toFixed(2), h("span.figures", when(e.time))))));
}

// Shifts stand evenly apart, since evidence comes in bursts.
function course(b) {
  const series = (name) => ({ name, points: [{ x: 0, y: 0 }, ...b.course.map((p, i) => ({ x: i + 1, y: p[name], title: `${when(p.time)}: ${signed(p[name])}` }))] });
  const long = Date.parse(b.course.at(-1).time) - Date.parse(b.course[0].time) > 864e5;
  const timeAt = (x) => b.course[x - 1] && (long ? new Date(b.course[x - 1].time).toLocaleDateString() : clock(b.course[x - 1].time));
  return lines([series("position"), series("confidence")], { label: "Position after each shift, from against (−1) to for (+1)", y: [-1, 1], height: 200, formatX: timeAt });
}
