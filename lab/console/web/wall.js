import { follow, nodePath } from "./api.js";
import { badge, el, fill, row } from "./dom.js";
import { liveScreen } from "./screen.js";

/** @import {LabNode, Visit} from "./types.js" */

/** @param {string} name @param {AbortSignal} pageSignal */
function tile(name, pageSignal) {
  const removed = new AbortController();
  const caption = el("div", "body");
  const { frame } = liveScreen(name, AbortSignal.any([pageSignal, removed.signal]), 480);
  return { removed, caption, element: el("a", { href: `#/${nodePath(name)}`, className: "card tile" }, frame, caption) };
}

/** @param {Visit} visit */
export function wallPage({ signal }) {
  const summary = row();
  const wall = el("div", "wall");
  const search = el("input", { type: "search", placeholder: "Name, label or state", ariaLabel: "Filter the nodes", className: "push" });
  const none = el("p", { className: "card empty", hidden: true });
  /** @type {Map<string, ReturnType<typeof tile>>} */
  const tiles = new Map();
  /** @type {LabNode[]} */
  let nodes = [];

  function show() {
    for (const [name, gone] of tiles) {
      if (nodes.some((node) => node.name === name)) continue;
      gone.removed.abort();
      gone.element.remove();
      tiles.delete(name);
    }
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const node of nodes) {
      const shown = tiles.get(node.name) ?? tile(node.name, signal);
      if (!tiles.has(node.name)) wall.append(shown.element);
      tiles.set(node.name, shown);
      const state = el("span", "push row", badge(node.standing));
      fill(shown.caption,
        row(el("h2", {}, node.name), ...node.labels.map((label) => el("span", "label", label)), state),
        el("p", { className: "faint", title: node.detail ?? "" }, node.detail ?? `on ${node.host}`));
      shown.element.hidden = ![node.name, node.standing, node.host, ...node.labels].join(" ").toLowerCase().includes(search.value.toLowerCase());
      counts.set(node.standing, (counts.get(node.standing) ?? 0) + 1);
    }
    none.hidden = [...tiles.values()].some(({ element }) => !element.hidden);
    none.textContent = nodes.length > 0 ? "Nothing fits this filter." : "The lab has no nodes. Add them to the lab file and reload it.";
    fill(summary, ...[...counts].sort().map(([standing, count]) => badge(standing, `${count} ${standing}`)));
  }

  search.oninput = show;
  follow(signal, "nodes", (/** @type {LabNode[]} */ answer) => {
    nodes = answer;
    show();
  });
  return [row(el("h1", {}, "Nodes"), summary, search), wall, none];
}
