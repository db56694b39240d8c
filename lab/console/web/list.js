// Filters and paging live in the page's address, so that a list can be bookmarked.
import { button, el, link, row } from "./dom.js";

export const pageSize = 100;

/** The present address with some of its query changed, back on the first page. @param {Record<string, string>} changes */
export function withQuery(changes) {
  const [path, query] = location.hash.split("?");
  const params = new URLSearchParams(query);
  for (const [name, value] of Object.entries({ from: "", ...changes })) {
    if (value) params.set(name, value);
    else params.delete(name);
  }
  return params.size > 0 ? `${path}?${params}` : path;
}

/**
 * A button for each filter, of which one is in force.
 * @param {URLSearchParams} query @param {Record<string, Record<string, string>>} choices
 */
export function filters(query, choices) {
  const blank = Object.fromEntries(Object.values(choices).flatMap(Object.keys).map((name) => [name, ""]));
  const buttons = Object.entries(choices).map(([text, choice]) => {
    const wanted = { ...blank, ...choice };
    const made = button(text, () => (location.hash = withQuery(wanted)));
    made.ariaPressed = String(Object.entries(wanted).every(([name, value]) => (query.get(name) ?? "") === value));
    return made;
  });
  return el("div", "row push", ...buttons);
}

/** A way out of a filter that a link has set. @param {URLSearchParams} query @param {string} name */
export const narrowed = (query, name) => query.has(name) && el("a", { href: withQuery({ [name]: "" }), className: "label" }, `${name}: ${query.get(name)} ✕`);

/** A query for one item more than a page holds, which shows whether another page follows. @param {URLSearchParams} query */
export const paged = (query) => new URLSearchParams({ ...Object.fromEntries(query), limit: String(pageSize + 1) });

/** @template T @param {T[]} items what a paged query gave */
export const onPage = (items) => items.slice(0, pageSize);

/** What an empty list says. @param {URLSearchParams} query @param {string} unfiltered */
export const nothing = (query, unfiltered) => (query.size > 0 ? "Nothing fits this filter." : unfiltered);

/**
 * @template T
 * @param {URLSearchParams} query @param {T[]} items what a paged query gave @param {(item: T) => number} key
 */
export function pager(query, items, key) {
  const more = items.length > pageSize && link(withQuery({ from: String(key(items[pageSize - 1])) }), "Next page");
  const first = query.has("from") && link(withQuery({}), "First page");
  return (more || first) && el("footer", {}, row(first, more));
}
