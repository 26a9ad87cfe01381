import { get, stream } from "./api.js";
import { fill, h } from "./dom.js";
import { action } from "./form.js";
import { when } from "./format.js";
import { badge, empty, heading, link, meta, problem } from "./parts.js";
import { approval, offerUndo, reply, replyOf } from "./turn.js";

const turn = (text, time, ...content) => h("article.turn", h("p.message", { title: when(time) }, text), h("div.reply", content));

/** @param {import("./route.js").View} view */
export async function conversation({ signal }) {
  const log = h("div.log", { role: "log", "aria-label": "Turns" });
  let cursor;
  const earlier = action("Earlier turns", load);
  async function load() {
    const page = await get("/turns", { cursor, limit: 20 });
    log.prepend(...page.items.reverse().filter((e) => !e.purged).map((e) => turn(e.seen, e.time, reply(replyOf(e)))));
    [cursor, earlier.hidden] = [page.next, !page.next];
    offerUndo(log);
  }
  const [reminders] = await Promise.all([get("/notes/reminder"), load()]);
  if (!log.firstChild) log.append(empty("Nothing has been said yet. Tell it something, such as `My cat is called Miso.`, and then ask about it."));
  const due = reminders.items.filter((note) => note.status === "active").sort((a, b) => Date.parse(a.due) - Date.parse(b.due));
  return h("div.conversation",
    heading("Conversation", "Every answer says what it rests on."), h("div.more", earlier), log,
    composer(log, signal, due.length > 0 && link("memory/reminders", {}, `Next reminder: ${due[0].text}, ${when(due[0].due)}`)));
}

function composer(log, signal, reminder) {
  let replying;
  const text = h("textarea", { id: "message", rows: 1, "aria-label": "Message", placeholder: "Ask, or tell it something", "data-focus": true });
  const button = h("button.primary", "Send");
  async function send() {
    const message = text.value.trim();
    if (!message || replying) return;
    [replying, text.value, button.textContent] = [new AbortController(), "", "Stop"];
    const failed = await say(log, message, replying.signal);
    [replying, button.textContent] = [null, "Send"];
    if (failed) text.value ||= message;
    if (!signal.aborted) text.focus({ preventScroll: true });
  }
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  });
  addEventListener("keydown", (event) => event.key === "Escape" && replying?.abort(), { signal });
  signal.addEventListener("abort", () => replying?.abort());
  const onsubmit = (event) => {
    event.preventDefault();
    if (replying) replying.abort();
    else send();
  };
  return h("form.composer", { onsubmit }, h("div", text, button), meta("Enter sends · Shift+Enter adds a line · Escape stops a reply", reminder));
}

/** Takes a turn, and reports whether it failed. */
async function say(log, text, signal) {
  const toEnd = () => log.isConnected && scrollTo(0, document.body.scrollHeight);
  const [requests, draft] = [h("div"), h("p.said.writing")];
  const body = h("div", { "aria-busy": "true" }, draft);
  log.querySelector(".empty")?.remove();
  log.append(turn(text, Date.now(), requests, body));
  toEnd();
  try {
    for await (const [name, data] of stream("/chat", { body: { text }, signal })) {
      const atEnd = innerHeight + scrollY > document.body.scrollHeight - 120;
      if (name === "piece") draft.append(data.text);
      if (name === "approval") requests.appendChild(approval(data)).focus();
      if (name === "reply") fill(body, reply(data));
      if (atEnd) toEnd();
    }
    if (draft.parentNode) throw new Error("The connection ended before the reply did.");
    return false;
  } catch (error) {
    body.append(signal.aborted ? badge("stopped") : problem(error));
    toEnd();
    return !signal.aborted;
  } finally {
    body.ariaBusy = null;
    draft.classList.remove("writing");
    for (const button of requests.querySelectorAll("button")) button.disabled = true;
    offerUndo(log);
  }
}
