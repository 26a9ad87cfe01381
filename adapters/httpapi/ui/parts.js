import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { whole, words } from "./format.js";
import { href } from "./route.js";

/** @typedef {import("./dom.js").Child} Child */

const tones = {
  good: ["active", "verified", "mastered", "pass", "right", "memory", "answers", "supports", "approved", "done"],
  bad: ["fail", "failed", "wrong", "denied", "unreadable"],
  warn: ["unverified", "pass_with_warnings", "unscored", "interrupted", "possibly stopped", "weights", "proposed", "paused", "unequal compute"],
  info: ["running", "context", "tool", "higher", "lower"],
};

/** Colours a word by what it means. @type {(word: string, title?: string) => HTMLElement} */
export const badge = (word, title) => h("span.badge", { class: Object.keys(tones).find((tone) => tones[tone].includes(word)), title }, words(word));

/** @type {(path: string, query: object, ...content: Child[]) => HTMLElement} */
export const link = (path, query, ...content) => h("a", { href: href(path, query) }, content);
export const factLink = (id, text) => (id ? link("memory/fact", { id }, text) : text);

/** Links an http(s) address, and leaves any other as text. @type {(url: string) => HTMLElement} */
export const address = (url) => (/^https?:\/\//i.test(url) ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, url) : h("span", url));

export const problem = (error) => h("p.error", { role: "alert" }, error.message);
export const heading = (title, ...lead) => h("header.heading", h("h1", title), lead.length > 0 && h("p.muted", lead));
export const card = (title, ...content) => h("section.card", title && h("h2", title), content);
export const meta = (...items) => h("div.meta", items.flat().map((item) => (typeof item === "string" ? item && h("span", item) : item)));
export const meter = (value, max, label) => h("progress", { value, max: max || 1, "aria-label": label });

/** Sets what stands between backticks as code. It is for the interface's own words. @type {(text: string) => HTMLElement} */
export const empty = (text) => h("p.empty", text.split("`").map((part, i) => (i % 2 ? h("code", part) : part)));

/** @type {(values: Record<string, Child>) => HTMLElement} */
export const tiles = (values) => h("dl.tiles", Object.entries(values).map(([name, value]) => h("div", h("dt", name), h("dd", value))));

/** Leaves out what is empty. @type {(values: Record<string, Child>) => HTMLElement} */
export const properties = (values) => h("dl.properties", Object.entries(values).map(([name, value]) => (value || value === 0) && [h("dt", name), h("dd", value)]));

export const row = (...cells) => h("tr", cells.map((cell) => h("td", cell)));

/** @type {(columns: string[], rows?: Child) => HTMLElement} */
export const table = (columns, rows) => h("div.scroll", h("table", h("thead", h("tr", columns.map((name) => h("th", { scope: "col" }, name)))), h("tbody", rows)));

/** @type {(label: string, items: [text: string, href: string, current: boolean][]) => HTMLElement} */
export const tabs = (label, items) => h("nav.tabs", { "aria-label": label }, items.map(([text, to, current]) => h("a", { href: to, "aria-current": current && "page" }, text)));

/** Shows content once it has come, or its error. @type {(content: Promise<Child>) => HTMLElement} */
export function later(content) {
  const place = h("div", { "aria-busy": "true" }, h("p.muted", "Loading…"));
  content.catch(problem).then((made) => {
    fill(place, made);
    place.removeAttribute("aria-busy");
  });
  return place;
}

/** Makes its content each time that it is opened. @type {(summary: Child, make: () => Child | Promise<Child>) => HTMLElement} */
export function folded(summary, make) {
  const body = h("div");
  return h("details", { ontoggle: (event) => event.target.open && fill(body, later((async () => make())())) }, h("summary", summary), body);
}

/**
 * Lists what a route pages through, as a table if it has columns.
 * @param {string} path
 * @param {object} query
 * @param {{item: (item: any) => HTMLElement, none: string, columns?: string[], list?: string}} how
 */
export async function paged(path, query, { item, none, columns, list = "ul.list" }) {
  let page = await get(path, query);
  if (!page.items.length) return empty(none);
  const outer = columns ? table(columns) : h(list);
  const body = outer.querySelector("tbody") ?? outer;
  const foot = h("div.more");
  const add = () => {
    const made = page.items.map(item);
    body.append(...made);
    fill(foot, page.next > 0 && h("button", { type: "button", onclick: more }, "More"), h("span.muted", `${whole(body.children.length)} of ${whole(page.total ?? made.length)}`));
    return made[0];
  };
  async function more(event) {
    event.target.disabled = true;
    try {
      page = await get(path, { ...query, cursor: page.next });
      const first = add();
      first?.setAttribute("tabindex", -1);
      first?.focus({ preventScroll: true });
    } catch (error) {
      fill(foot, event.target, problem(error));
      event.target.disabled = false;
    }
  }
  add();
  return [outer, foot];
}
