import { get } from "./api.js";
import { h, s } from "./dom.js";
import { factItem } from "./facts.js";
import { filters, input } from "./form.js";
import { brief, count } from "./format.js";
import { card, empty, link, paged } from "./parts.js";
import { href } from "./route.js";

const mostDrawn = 14;
const chip = (name, facts) => h("li", link("memory/concept", { name }, name, h("span.muted", count(facts, "fact"))));

/** @param {import("./route.js").View} view */
export async function concepts({ query: { q } }) {
  const none = q ? "No concept has that in its name." : "Concepts are the subjects of facts. Teach some under Teacher, or run `sbox teach FILE`.";
  return [filters(input("Search", "q", { type: "search", value: q })), await paged("/concepts", { q }, { item: (c) => chip(c.concept, c.facts), none, list: "ul.chips" })];
}

/** @param {import("./route.js").View} view */
export async function concept({ query: { name } }) {
  const c = await get("/concept", { name });
  const neighbors = c.neighbors ?? [];
  return [
    card(c.concept, h("p", c.summary),
      neighbors.length ? graph(c.concept, neighbors.slice(0, mostDrawn)) : empty("No fact ties it to another concept yet."),
      h("ul.chips", neighbors.slice(mostDrawn).map((n) => chip(n.concept, n.facts.length)))),
    c.cites?.length > 0 && card("Facts", h("ul.list", c.cites.map(factItem))),
  ];
}

function graph(name, neighbors) {
  const reach = neighbors.length > 2 ? 140 : 20;
  const placed = neighbors.map((n, i) => {
    const angle = (2 * Math.PI * i) / neighbors.length;
    return { ...n, x: 220 * Math.cos(angle), y: reach * Math.sin(angle) };
  });
  return h("div.scroll", s("svg.graph", { viewBox: `-420 ${-reach - 30} 840 ${2 * reach + 60}`, width: 840, role: "group", "aria-label": `Neighbours of ${name}` },
    placed.map(({ x, y, facts }) => s("line.edge", { x2: x, y2: y, "stroke-width": Math.min(5, facts.length + 0.5) })),
    placed.map(({ x, y, concept: neighbor, facts }) => s("a", { href: href("memory/concept", { name: neighbor }) },
      s("title", `${neighbor}: ${count(facts.length, "shared fact")}`), s("circle.neighbor", { cx: x, cy: y, r: 7 }),
      s("text", { x: x + (x < -1 ? -13 : 13), y: y + 4, "text-anchor": x < -1 ? "end" : "start" }, brief(neighbor, 26)))),
    s("circle.centre", { r: 12 }), s("text.strong", { y: 32, "text-anchor": "middle" }, brief(name, 30))));
}
