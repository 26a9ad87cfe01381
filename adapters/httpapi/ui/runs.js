import { on } from "./api.js";
import { fill, h } from "./dom.js";
import { when, whole } from "./format.js";
import { badge, heading, link, meta, meter, paged, problem } from "./parts.js";
import { refresh } from "./route.js";

const silent = (entry) => !entry.updated || Date.now() - Date.parse(entry.updated) > 60_000;

/** Shows how far a run has got. @param {object} entry an item of /runs */
export function progress(entry) {
  if (entry.error) return [badge("unreadable"), problem({ message: entry.error })];
  const running = entry.status === "running";
  const state = running && silent(entry)
    ? badge("possibly stopped", "It has reported nothing in the last minute.")
    : badge(entry.status === "finished" ? entry.decision : entry.status);
  return [
    meta(state, running && meter(entry.ended, entry.trials, "Trials"), `${entry.ended} of ${entry.trials} trials`, `started ${when(entry.started)}`),
    running && !silent(entry) && entry.tasks?.map((task) => meta(task.total > 0 && [meter(task.done, task.total, task.title), `${whole(task.done)} of ${whole(task.total)} ${task.unit}`], task.title)),
  ];
}

/** @param {import("./route.js").View} view */
export async function runs({ signal }) {
  const places = new Map();
  const item = (entry) => {
    places.set(entry.id, h("div", progress(entry)));
    return h("li", link("experiments/run", { id: entry.id }, h("strong", entry.id)), h("p", entry.question), places.get(entry.id));
  };
  const list = await paged("/runs", {}, { item, none: "There are no runs yet. `sbox init` writes an experiment and `sbox run` runs it; `sbox serve --runs FOLDER` shows another folder." });
  on("run", (entry) => (places.has(entry.id) ? fill(places.get(entry.id), progress(entry)) : refresh()), signal);
  return [heading("Experiments", "Runs, the latest first."), list];
}
