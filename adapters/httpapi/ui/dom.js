/** Strings become text nodes, and never markup. @typedef {Node | string | number | false | null | undefined | Child[]} Child */

const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(element, classes, content) {
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes.filter(Boolean));
  element.append(...nodes(content));
  return element;
}

/**
 * Makes an element, as in h("a.quiet", {href}, "text"). The attributes may be left out.
 * @type {(selector: string, ...content: (object | Child)[]) => HTMLElement}
 */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, content);
}

/** Is {@link h} for SVG. @type {(selector: string, ...content: (object | Child)[]) => SVGElement} */
export function s(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

/** @type {(element: Element, ...children: Child[]) => void} */
export const fill = (element, ...children) => element.replaceChildren(...nodes(children));
