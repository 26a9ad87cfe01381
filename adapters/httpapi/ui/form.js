import { fill, h } from "./dom.js";
import { problem } from "./parts.js";
import { amend } from "./route.js";

/** @typedef {import("./dom.js").Child} Child */

export const field = (label, control) => h("label.field", h("span", label), control);
export const input = (label, name, attributes) => field(label, h("input", { name, autocomplete: "off", ...attributes }));
export const check = (label, name, checked, value = "1") => h("label.check", h("input", { type: "checkbox", name, checked: !!checked, value }), label);

/** An option is a value, or a value and its text. @type {(label: string, name: string, options: (string | string[])[], chosen?: string) => HTMLElement} */
export function select(label, name, options, chosen) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return field(label, h("select", { name }, pairs.map(([value, text]) => h("option", { value, selected: value === chosen }, text))));
}

// The button is not disabled, since it would lose the focus.
async function attempt(button, output, work) {
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  fill(output);
  fill(output, await (async () => work())().catch(problem));
  button.ariaDisabled = null;
}

/** Makes a button that shows its work's error beside it. @type {(label: string, work: () => any, selector?: string) => HTMLElement} */
export function action(label, work, selector = "button") {
  const output = h("span");
  const button = h(selector, { type: "button", onclick: () => attempt(button, output, async () => void (await work())) }, label);
  return h("span.action", button, output);
}

/**
 * Makes a form that shows below it what submit returns, or its error.
 * @type {(verb: string, fields: Child, submit: (values: Record<string, string>, form: HTMLFormElement) => Child | Promise<Child>) => HTMLFormElement}
 */
export function form(verb, fields, submit) {
  const [button, output] = [h("button.primary", verb), h("div.output", { "aria-live": "polite" })];
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(button, output, () => submit(Object.fromEntries(new FormData(event.target)), event.target));
  };
  return h("form", { onsubmit }, h("div.fields", fields, button), output);
}

/** Makes controls whose values are the page's query. @type {(...fields: Child[]) => HTMLFormElement} */
export function filters(...fields) {
  const apply = (event) => {
    event.preventDefault();
    const named = [...element.elements].filter((control) => control.name);
    amend(Object.fromEntries(named.map((control) => [control.name, control.type === "checkbox" && !control.checked ? "" : control.value])));
  };
  const element = h("form.fields.filters", { onsubmit: apply, onchange: (event) => event.target.type !== "search" && apply(event) }, fields);
  if (element.querySelector("[type=search]")) element.append(h("button", "Search"));
  return element;
}

/** Makes a file picker that loads into a text area, and gives the fields name and content. @type {(label: string, example: string) => Child} */
export function fileOrText(label, example) {
  const name = h("input", { type: "hidden", name: "name", value: "pasted" });
  const text = h("textarea.code", { name: "content", rows: 6, placeholder: example, spellcheck: "false" });
  const onchange = async ({ target }) => {
    const [file] = target.files;
    [name.value, text.value] = file ? [file.name, await file.text()] : ["pasted", ""];
  };
  return [h("div.wide", field(label, h("input", { type: "file", onchange }))), h("div.wide", field("Or paste it", text)), name];
}

/** Makes a button that opens a form in a place, and closes it again. @type {(label: string, place: HTMLElement, make: () => HTMLElement) => HTMLElement} */
export function opener(label, place, make) {
  const toggle = () => {
    const open = !place.firstChild;
    fill(place, open && make());
    button.ariaExpanded = open;
    (place.querySelector("input") ?? button).focus();
  };
  const button = h("button", { type: "button", "aria-expanded": "false", onclick: toggle }, label);
  place.addEventListener("keydown", (event) => event.key === "Escape" && toggle());
  return button;
}
