import { queryOf } from "./route.js";

const tokenKey = "sbox.token";

/** Carries the server's events (box, run, reminder), and two of the page's own: lost and locked. */
const bus = new EventTarget();
const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));

/** @type {(name: string, handle: (data: any) => void, signal?: AbortSignal) => void} */
export const on = (name, handle, signal) => bus.addEventListener(name, (event) => handle(event.detail), { signal });

export const token = () => localStorage.getItem(tokenKey) ?? "";
export const keepToken = (value) => localStorage.setItem(tokenKey, value);

async function request(path, { body, signal, accept = "application/json" }) {
  const headers = new Headers({ Accept: accept, Authorization: `Bearer ${token().replace(/[^ -~]/g, "?")}` });
  const post = body && { method: "POST", body: JSON.stringify(body) };
  if (post) headers.set("Content-Type", "application/json");
  const response = await fetch(`/api/v1${path}`, { headers, signal, ...post }).catch((error) => {
    throw signal?.aborted ? error : new Error("The server cannot be reached. Is sbox serve still running?");
  });
  if (response.ok) return response;
  const message = (await response.json().catch(() => null))?.error?.message ?? response.statusText;
  if (response.status === 401 || response.status === 403) emit("locked", response.status === 403 ? message : "");
  throw new Error(message);
}

/** @type {(path: string, query?: object) => Promise<any>} */
export const get = async (path, query) => (await request(path + queryOf(query), {})).json();

/** @type {(path: string, body?: object) => Promise<any>} */
export const post = async (path, body = {}) => (await request(path, { body })).json();

/**
 * Yields server-sent events. EventSource cannot send a token.
 * @param {string} path
 * @param {{body?: object, signal?: AbortSignal}} options
 * @returns {AsyncGenerator<[string, any]>}
 */
export async function* stream(path, options) {
  const response = await request(path, { ...options, accept: "text/event-stream" });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const { value, done } = await reader.read();
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
      if (name === "error") throw new Error(JSON.parse(data).error.message);
      if (name) yield [name, JSON.parse(data)];
    }
  }
}

/** Passes the server's events to {@link on}, and reconnects until the signal ends it. @param {AbortSignal} signal */
export async function follow(signal) {
  while (!signal.aborted) {
    try {
      for await (const [name, data] of stream("/events", { signal })) emit(name, data);
    } catch {
      // The next line reports it.
    }
    if (!signal.aborted) emit("lost");
    await new Promise((resolve) => setTimeout(resolve, 3000));
  }
}
