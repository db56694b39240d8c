import { call, complain, follow } from "./api.js";
import { button, card, el, faint, fill, link, prompt, row, table, when } from "./dom.js";
import { editor, unsavedIn } from "./editor.js";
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
export function draftPage({ signal, onLeave, id: name, query, user }) {
  const path = draftPath(name);
  const fileAt = (/** @type {string} */ file) => `${path}/files/${file.split("/").map(encodeURIComponent).join("/")}`;
  const on = el("input", { value: query.get("on") ?? "", placeholder: "any node", ariaLabel: "Node or label", size: 12 });
  const [origin, scripts, pictures] = [faint(), el("div", "stack"), el("div", "gallery")];
  /** Editors stay as they are while the draft changes around them. @type {Map<string, ReturnType<typeof editor>>} */
  const editors = new Map();

  async function saveAll() {
    const saves = await Promise.allSettled([...editors.values()].map(({ save }) => save()));
    for (const each of saves) if (each.status === "rejected") throw each.reason;
  }
  onLeave(saveAll);
  addEventListener("beforeunload", (event) => [...editors.values()].some(({ dirty }) => dirty()) && event.preventDefault(), { signal });

  async function download() {
    await saveAll();
    el("a", { href: `api/${path}/files.zip`, download: `${name}.zip` }).click();
  }

  async function discard() {
    if (!confirm(`Delete the draft ${name}?`)) return;
    await call("DELETE", path);
    for (const each of editors.values()) each.discard();
    location.hash = "#/drafts";
  }

  /** @param {string[]} paths */
  async function run(paths) {
    await saveAll();
    await Promise.all([...editors.values()].map(({ sync }) => sync())); // so that what runs is what shows
    location.hash = `#/runs/${(await call("POST", `${path}/run`, { paths, on: on.value })).id}`;
  }

  /** @param {string} file */
  const remove = (file) => button("Delete", async () => {
    if (!confirm(`Delete ${file}?`)) return;
    await call("DELETE", fileAt(file));
    editors.get(file)?.discard();
    await refresh();
  }, "control");

  const refresh = follow(signal, path, (/** @type {Draft} */ draft) => {
    fill(origin, draft.run && link(`#/runs/${draft.run}`, `changes to run ${draft.run}`));
    for (const [file, { element, dirty }] of editors) {
      if (draft.files.includes(file) || dirty()) continue;
      element.remove();
      editors.delete(file);
    }
    for (const file of [...draft.files.filter((listed) => listed.endsWith(".loot")), ...unsavedIn(fileAt(""))]) {
      if (editors.has(file)) continue;
      const made = editor(file, fileAt(file), user.role === "view", signal, [button("Replay", () => run([file]), "control"), remove(file)]);
      editors.set(file, made);
      scripts.append(made.element);
    }
    for (const { sync } of editors.values()) sync().catch(complain);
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
