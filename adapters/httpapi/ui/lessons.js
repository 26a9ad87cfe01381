import { get } from "./api.js";
import { h, s } from "./dom.js";
import { filters, input } from "./form.js";
import { brief } from "./format.js";
import { badge, card, empty, factLink, meta, paged, row } from "./parts.js";
import { href } from "./route.js";

/** @param {import("./route.js").View} view */
export async function lessons({ query: { q } }) {
  const item = (l) => row(factLink(l.id, l.title), l.stage, l.prerequisites?.join(", "), badge(l.mastery));
  const none = q ? "No lesson matches." : "No lessons yet. Upload a curriculum under Teach, or run `sbox teach FILE`.";
  const [linked, list] = await Promise.all([get("/lessons", { linked: true, limit: 500 }), paged("/lessons", { q }, { item, none, columns: ["Lesson", "Stage", "Needs", "Mastery"] })]);
  return [
    card("Prerequisites", linked.items.length
      ? [meta(["mastered", "failed", "untested"].map((word) => badge(word)), "Each lesson stands to the right of those that it needs.", linked.next > 0 && `These are the latest 500 of ${linked.total}.`), graph(linked.items.reverse())]
      : empty("No lesson names another in its `prerequisites` yet.")),
    filters(input("Search", "q", { type: "search", value: q })), list,
  ];
}

/** Puts each lesson one column past its deepest prerequisite, and as nearly level with them as there is room for. */
function layOut(all) {
  const nodes = new Map(all.map((lesson) => [lesson.id, { ...lesson }]));
  const heights = [];
  const place = (node, wanted = 0) => {
    if (node.needs) return;
    node.needs = (node.prerequisites ?? []).map((id) => nodes.get(id)).filter(Boolean);
    node.needs.forEach((need) => place(need, wanted));
    const placed = node.needs.filter((need) => need.column != null); // One in a cycle is not.
    node.column = Math.max(-1, ...placed.map((need) => need.column)) + 1;
    node.row = Math.max(heights[node.column] ?? 0, placed.length ? Math.min(...placed.map((need) => need.row)) : wanted);
    heights[node.column] = node.row + 1;
  };
  const needed = new Set(all.flatMap((lesson) => lesson.prerequisites ?? []));
  for (const node of nodes.values()) if (!needed.has(node.id)) place(node, Math.max(0, ...heights));
  for (const node of nodes.values()) place(node);
  return { nodes: [...nodes.values()], columns: heights.length, rows: Math.max(...heights) };
}

function graph(all) {
  const [wide, tall, gap, pitch] = [170, 26, 30, 34];
  const { nodes, columns, rows } = layOut(all);
  const [x, y] = [(n) => 4 + n.column * (wide + gap), (n) => 4 + n.row * pitch];
  const edge = (from, to) => s("path.edge", { d: `M${x(from) + wide},${y(from) + tall / 2} C${x(from) + wide + gap / 2},${y(from) + tall / 2} ${x(to) - gap / 2},${y(to) + tall / 2} ${x(to)},${y(to) + tall / 2}` });
  const marks = { mastered: "✓ ", failed: "✗ ", untested: "" };
  return h("div.scroll.tall", { tabindex: 0, role: "group", "aria-label": "Graph of prerequisites; the table below has the same lessons" },
    s("svg.graph", { width: columns * (wide + gap) - gap + 8, height: rows * pitch, "aria-hidden": "true" },
      nodes.map((node) => node.needs.map((need) => edge(need, node))),
      nodes.map((n) => s(`a.lesson.${n.mastery}`, { href: href("memory/fact", { id: n.id }), tabindex: -1 }, s("title", `${n.title} (${n.mastery})`),
        s("rect", { x: x(n), y: y(n), width: wide, height: tall, rx: 6 }), s("text", { x: x(n) + 8, y: y(n) + 17 }, marks[n.mastery] + brief(n.title, 22))))));
}
