import { h, s } from "./dom.js";
import { compact, figure } from "./format.js";

/** @typedef {{x: number, y: number, low?: number, high?: number, title?: string, href?: string}} Point */

/** Returns the class of a series' colour. @type {(index: number) => string} */
export const colour = (index) => `c${Math.max(0, index) % 8}`;

const scale = ([low, high], from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);

/** Returns the least and the greatest, which always differ. @type {(values: number[]) => [number, number]} */
export function extent(values) {
  const [low, high] = values.reduce(([a, b], value) => [Math.min(a, value), Math.max(b, value)], [Infinity, -Infinity]);
  return [low, high > low ? high : low + 1];
}

function ticks([low, high]) {
  const rough = (high - low) / 5;
  const step = [1, 2, 2.5, 5, 10].map((m) => m * 10 ** Math.floor(Math.log10(rough))).find((size) => size >= rough * 0.999);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step + 0);
}

/** @type {(entries: [name: string, colour: string][]) => HTMLElement} */
export const legend = (entries) => h("div.legend", entries.map(([name, hue]) => h("span", h(`i.${hue}`), name)));

/**
 * Draws series as lines. A point with a title gets a dot, with low and high a whisker, and with href a link.
 * @param {{name: string, colour?: string, points: Point[]}[]} series
 * @param {{label: string, labelX?: string, x?: number[], y?: number[], width?: number, height?: number, formatX?: Function, formatY?: Function}} options
 */
export function lines(series, { label, labelX, x: fixedX, y: fixedY, width = Math.min(900, innerWidth - 40), height = 280, formatX = compact, formatY = compact }) {
  const points = series.flatMap((one) => one.points);
  const [left, right, top, bottom] = [56, width - 36, 10, height - (labelX ? 42 : 24)];
  const [xs, ys] = [fixedX ?? extent(points.map((p) => p.x)), fixedY ?? extent([0, ...points.map((p) => (p.high ?? p.y) * 1.05)])];
  const [x, y] = [scale(xs, left, right), scale(ys, bottom, top)];
  const hue = (one, i) => one.colour ?? colour(i);
  const dot = (p) => s(p.href ? "a" : "g", { href: p.href }, s("title", p.title),
    p.low != null && s("line.range", { x1: x(p.x), x2: x(p.x), y1: y(p.low), y2: y(p.high) }), s("circle", { cx: x(p.x), cy: y(p.y), r: 4 }));
  return h("figure", h("figcaption", label),
    s("svg.chart", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label },
      ticks(ys).map((v) => [s("line.grid", { x1: left, x2: right, y1: y(v), y2: y(v) }), s("text", { x: left - 8, y: y(v) + 4, "text-anchor": "end" }, formatY(v))]),
      ticks(xs).map((v) => s("text", { x: x(v), y: bottom + 18, "text-anchor": "middle" }, formatX(v))),
      labelX && s("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, labelX),
      series.map((one, i) => s(`g.${hue(one, i)}`,
        s("polyline", { points: one.points.map((p) => `${x(p.x).toFixed(1)},${y(p.y).toFixed(1)}`).join(" ") }), one.points.filter((p) => p.title).map(dot)))),
    series.length > 1 && legend(series.map((one, i) => [one.name, hue(one, i)])));
}

/**
 * Draws a mean as a dot, its interval as a whisker, and each seed as a tick.
 * @type {(summary: {mean: number, low: number, high: number, values?: number[]}, range: number[]) => SVGElement}
 */
export function whisker({ mean, low, high, values }, range) {
  const x = scale(range, 8, 252);
  return s("svg.chart.whisker", { viewBox: "0 0 260 22", role: "img", "aria-label": `${figure(mean)}, from ${figure(low)} to ${figure(high)}` },
    ticks(range).map((v) => s(v === 0 ? "line.zero" : "line.grid", { x1: x(v), x2: x(v), y2: 22 })),
    values?.map((v) => s("line.seed", { x1: x(v), x2: x(v), y1: 6, y2: 16 })),
    s("line.span", { x1: x(low), x2: x(high), y1: 11, y2: 11 }), s("circle", { cx: x(mean), cy: 11, r: 4.5 }));
}

/** Labels the ticks of a column of whiskers. @type {(range: number[]) => SVGElement} */
export function ruler(range) {
  const x = scale(range, 8, 252);
  return s("svg.chart.whisker", { viewBox: "0 0 260 14", role: "img", "aria-label": "Scale" }, ticks(range).map((v) => s("text", { x: x(v), y: 11, "text-anchor": "middle" }, compact(v))));
}

/** Draws shares of a whole side by side. @type {(parts: {size: number, colour: string, title: string, href?: string}[]) => HTMLElement} */
export function stack(parts) {
  return h("div.stack", parts.filter((part) => part.size > 0).map((part) => {
    const element = h(`${part.href ? "a" : "span"}.${part.colour}`, { href: part.href, title: part.title, "aria-label": part.title });
    element.style.flexGrow = part.size;
    return element;
  }));
}
