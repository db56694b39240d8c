import { call, complain, exchange, follow } from "./api.js";
import { button, card, el, faint, fill, link, prompt, row, table, when } from "./dom.js";
import { draftPath } from "./studio.js";

/** @import {Draft, Visit} from "./types.js" */

/** @param {Visit} visit */
export function draftsPage({ signal }) {
  const list = el("div", "card");
  follow(signal, "drafts", (/** @type {Draft[]} */ drafts) => {
    const rows = drafts.map((draft) => [link(`#/${draftPath(draft.name)}`, draft.name), draft.files.length, draft.by, when(draft.changed)]);
    fill(list, table(["Draft", "Files", "Last changed by", "When"], rows, "No drafts. Record a script or cut a pattern on a node's page, or approve a repair on a run's."));
  });
  return [el("h1", {}, "Drafts"), list];
}

/** @param {Visit} visit */
export function draftPage({ signal, id: name, query, user }) {
  const path = draftPath(name);
  const fileAt = (/** @type {string} */ file) => `${path}/files/${file.split("/").map(encodeURIComponent).join("/")}`;
  const on = el("input", { value: query.get("on") ?? "", placeholder: "any node", ariaLabel: "Node or label", size: 12 });
  const [origin, scripts, pictures] = [faint(), el("div", "stack"), el("div", "gallery")];
  /** Editors stay as they are while the draft changes around them. @type {Map<string, {element: HTMLElement, dirty: () => boolean, save: () => Promise<void>}>} */
  const editors = new Map();

  async function saveAll() {
    for (const { save } of editors.values()) await save();
  }
  // No edit is lost by going elsewhere.
  signal.addEventListener("abort", () => saveAll().catch(complain));
  addEventListener("beforeunload", (event) => [...editors.values()].some(({ dirty }) => dirty()) && event.preventDefault(), { signal });

  async function download() {
    await saveAll();
    el("a", { href: `api/${path}/files.zip`, download: `${name}.zip` }).click();
  }

  async function discard() {
    if (!confirm(`Delete the draft ${name}?`)) return;
    await call("DELETE", path);
    editors.clear();
    location.hash = "#/drafts";
  }

  /** @param {string[]} paths */
  async function run(paths) {
    await saveAll();
    location.hash = `#/runs/${(await call("POST", `${path}/run`, { paths, on: on.value })).id}`;
  }

  /** @param {string} file */
  const remove = (file) => button("Delete", () => confirm(`Delete ${file}?`) && call("DELETE", fileAt(file)).then(refresh), "control");

  /** @param {string} file */
  function editor(file) {
    const text = el("textarea", { spellcheck: false, ariaLabel: file, readOnly: user.role === "view", disabled: true });
    const state = faint();
    let [saved, version] = ["", ""];
    exchange("GET", fileAt(file), { signal }).then(({ answer: source, etag }) => {
      version = etag;
      Object.assign(text, { value: source, disabled: false, rows: Math.min(source.split("\n").length + 1, 30) });
      saved = text.value; // with the line ends that a text area gives
    }, complain);
    text.oninput = () => (state.textContent = "not saved");
    const dirty = () => !text.disabled && text.value !== saved;
    const save = async () => {
      const body = text.value;
      if (!dirty()) return;
      const { etag } = await exchange("PUT", fileAt(file), { body, headers: { "If-Match": version } });
      [saved, version, state.textContent] = [body, etag, "saved"];
    };
    const actions = el("span", "push row", remove(file), button("Save", save, "control"), button("Replay", () => run([file]), "control"));
    return { dirty, save, element: card(file, [state, actions], text) };
  }

  const refresh = follow(signal, path, (/** @type {Draft} */ draft) => {
    fill(origin, draft.run && link(`#/runs/${draft.run}`, `changes to run ${draft.run}`));
    for (const [file, { element }] of editors) {
      if (draft.files.includes(file)) continue;
      element.remove();
      editors.delete(file);
    }
    for (const file of draft.files.filter((listed) => listed.endsWith(".loot") && !editors.has(listed))) {
      const made = editor(file);
      editors.set(file, made);
      scripts.append(made.element);
    }
    const shown = draft.files.filter((file) => file.endsWith(".png")).map((file) =>
      el("figure", {}, el("img", { src: `api/${fileAt(file)}?${draft.project}`, alt: "", loading: "lazy" }),
        el("figcaption", {}, el("code", {}, file.replace(/^(.*\/)?patterns\/|\.png$/g, "")), remove(file))));
    fill(pictures, ...(shown.length > 0 ? shown : [faint("None.")]));
  });

  const add = prompt({ placeholder: "New script" }, "Add", async (script) => {
    const file = script.endsWith(".loot") ? script : `${script}.loot`;
    if (!editors.has(file)) await call("PUT", fileAt(file), undefined, { body: "program\n    \n", headers: { "If-None-Match": "*" } }).then(refresh);
  });
  return [
    row(el("h1", {}, `Draft ${name}`), origin, el("span", "push row", el("label", "row control", faint("Run on"), on), button("Run all", () => run([]), "control primary"),
      button("Download", download), button("Delete the draft", discard, "control"))),
    scripts, card("Patterns", [], pictures), el("div", "row control", add),
  ];
}
