import { follow, get, keepToken, on, token } from "./api.js";
import { beliefs } from "./beliefs.js";
import { cases } from "./cases.js";
import { comparison } from "./comparison.js";
import { concept, concepts } from "./concepts.js";
import { conversation } from "./conversation.js";
import { fill, h } from "./dom.js";
import { examine } from "./examine.js";
import { fact, facts } from "./facts.js";
import { form, input } from "./form.js";
import { count } from "./format.js";
import { lessons } from "./lessons.js";
import { notes } from "./notes.js";
import { card, empty, heading, problem, tabs } from "./parts.js";
import { current, href } from "./route.js";
import { run } from "./run.js";
import { runs } from "./runs.js";
import { settings } from "./settings.js";
import { system } from "./system.js";
import { review, teach } from "./teach.js";
import { startTheme } from "./theme.js";
import { timeline } from "./timeline.js";

const pages = new Map(Object.entries({
  conversation, timeline, settings, system,
  memory: facts, "memory/fact": fact, "memory/concepts": concepts, "memory/concept": concept, "memory/beliefs": beliefs,
  "memory/lessons": notes("lesson"), "memory/recipes": notes("recipe"), "memory/projects": notes("project"),
  "memory/episodes": notes("episode"), "memory/reminders": notes("reminder"),
  teacher: teach, "teacher/lessons": lessons, "teacher/review": review, "teacher/examine": examine,
  experiments: runs, "experiments/run": run, "experiments/cases": cases, "experiments/compare": comparison,
}));

const sections = new Map([
  ["memory", ["Memory", { "": "Facts", "/concepts": "Concepts", "/beliefs": "Beliefs", "/lessons": "Self-lessons", "/recipes": "Recipes", "/projects": "Projects", "/episodes": "Episodes", "/reminders": "Reminders" }]],
  ["teacher", ["Teacher", { "": "Teach", "/lessons": "Lessons", "/review": "Review", "/examine": "Examine" }]],
]);

const [main, about, alerts] = ["main", "about", "alerts"].map((id) => document.getElementById(id));
let page, following, shown;

function frame(section, path) {
  if (!sections.has(section)) return null;
  const [title, parts] = sections.get(section);
  const within = { "memory/fact": "memory", "memory/concept": "memory/concepts" }[path] ?? path;
  return [heading(title), tabs(title, Object.entries(parts).map(([part, text]) => [text, href(section + part), section + part === within]))];
}

async function show() {
  const given = new URLSearchParams(location.hash.slice(1)).get("token");
  if (given) {
    history.replaceState(null, "", href("conversation"));
    return unlock(given);
  }
  if (!token()) return lock();
  page?.abort();
  const { signal } = (page = new AbortController());
  const { path, query } = current();
  const [section] = path.split("/");
  for (const a of document.querySelectorAll("#side nav a")) a.ariaCurrent = a.hash === href(section) ? "page" : null;
  main.ariaBusy = "true";
  const missing = async () => [heading("Not found"), empty("There is no page at this address.")];
  const content = await (pages.get(path) ?? missing)({ path, query, signal }).catch(problem);
  if (signal.aborted) return;

  const focused = document.activeElement.name;
  fill(main, frame(section, path), content);
  main.ariaBusy = null;
  document.title = `${main.querySelector("h1")?.textContent ?? "Error"} · sbox`;
  const stayed = shown === path;
  if (!stayed) scrollTo(0, path === "conversation" ? document.body.scrollHeight : 0);
  const again = stayed && focused && main.querySelector(`[name="${CSS.escape(focused)}"]`);
  (again || main.querySelector("[data-focus]") || (shown && main))?.focus({ preventScroll: true });
  shown = path;
}

function lock(reason) {
  if (main.querySelector("[name=token]")) return;
  page?.abort();
  following?.abort();
  main.ariaBusy = null;
  fill(about);
  fill(main, heading("This box needs its token"), card(null,
    token() && problem({ message: reason || "The server did not accept that token." }),
    h("p", "Open the link that ", h("code", "sbox serve"), " printed, or paste the owner's token here. This browser keeps it."),
    form("Unlock", input("Owner's token", "token", { type: "password", required: true }), (values) => void unlock(values.token.trim().replace(/^.*#token=/, "")))));
  main.querySelector("input").focus();
}

function unlock(value) {
  keepToken(value);
  fill(main);
  listen();
  return show();
}

// A hidden tab gives up its stream: a browser allows a host few connections, and reminders wait for a listener.
function listen() {
  following?.abort();
  if (token() && !document.hidden) follow((following = new AbortController()).signal);
}

on("locked", lock);
on("lost", () => fill(about, h("span.error", "No connection. Trying again…")));
on("box", async () => {
  const box = await get("/box").catch(() => null);
  if (box) fill(about, h("strong", box.box), h("span", `${box.mode} mode`), box.model && h("span", box.model), h("span", count(box.facts.active ?? 0, "fact")));
});
on("reminder", (note) => {
  const alert = card("Reminder", h("p", note.text), h("button", { onclick: () => alert.remove() }, "Dismiss"));
  alerts.append(alert);
});
document.getElementById("skip").addEventListener("click", (event) => {
  event.preventDefault();
  main.focus();
});
addEventListener("hashchange", show);
document.addEventListener("visibilitychange", listen);
startTheme(document.getElementById("theme"));
if (!location.hash.startsWith("#token=")) listen();
show();
