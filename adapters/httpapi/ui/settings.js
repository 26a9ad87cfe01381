import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { card, heading, problem } from "./parts.js";

export async function settings() {
  const { items } = await get("/settings");
  const kinds = { Switches: "boolean", Texts: "string", Numbers: "number" };
  return [
    heading("Settings", "A change is saved in the box at once. Models and folders are set in ", h("code", "sbox chat"), ", which also switches on whatever reaches beyond the box."),
    Object.entries(kinds).map(([title, kind]) => card(title, h("div.settings", items.filter((item) => typeof item.value === kind).map(setting)))),
  ];
}

function controlOf({ name, value, choices, off_only }) {
  if (typeof value === "boolean") return h("input", { type: "checkbox", name, checked: value, disabled: off_only && !value });
  if (choices) return h("select", { name }, choices.map((choice) => h("option", { selected: choice === value }, choice)));
  return h("input", { name, value, autocomplete: "off", ...(typeof value === "number" && { type: "number", step: "any" }) });
}

function setting(item) {
  const [control, outcome] = [controlOf(item), h("div", { "aria-live": "polite" })];
  const key = control.type === "checkbox" ? "checked" : "value";
  let kept = item.value;
  control.addEventListener("change", async () => {
    const value = control[key];
    try {
      await post("/settings", { settings: { [item.name]: value } });
      kept = value;
      control.disabled = item.off_only && !value;
      fill(outcome, h("span.muted", "Saved"));
    } catch (error) {
      control[key] = kept;
      fill(outcome, problem(error));
    }
  });
  const label = [h("code", item.name), " ", h("span.muted", item.meaning)];
  return h("div", key === "checked" ? h("label.check", control, h("span", label)) : h("label.field", h("span", label), control), outcome);
}
