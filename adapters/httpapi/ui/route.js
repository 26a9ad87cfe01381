/**
 * What a page is given. Its signal ends when the page is left.
 * @typedef {{path: string, query: Record<string, string>, signal: AbortSignal}} View
 */

/** Returns "?a=1", without the empty values. @type {(query?: object) => string} */
export function queryOf(query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "" && value !== false);
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** @type {(path: string, query?: object) => string} */
export const href = (path, query) => `#/${path}${queryOf(query)}`;

/** @returns {{path: string, query: Record<string, string>}} */
export function current() {
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { path: path || "conversation", query: Object.fromEntries(new URLSearchParams(query)) };
}

/** Draws the page again, in place. */
export const refresh = () => dispatchEvent(new Event("hashchange"));

/** Changes part of this page's query, as a step that Back undoes. @param {object} changes */
export function amend(changes) {
  const { path, query } = current();
  const next = href(path, { ...query, ...changes });
  if (next === location.hash) refresh();
  else location.hash = next;
}
