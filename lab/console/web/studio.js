// Recording and cutting patterns, on a node's page.
import { Refusal, call, complain, nodePath } from "./api.js";
import { badge, button, card, el, faint, fill, link, prompt, row } from "./dom.js";
import { selectArea } from "./selection.js";

/** @param {string} name */
export const draftPath = (name) => `drafts/${encodeURIComponent(name)}`;

/**
 * @param {string} node @param {HTMLCanvasElement} canvas @param {string} user @param {AbortSignal} signal
 * @param {() => number | undefined} lease the one under which this page drives @param {() => Promise<number>} takeOver
 */
export function studio(node, canvas, user, signal, lease, takeOver) {
  const draft = el("input", { value: sessionStorage.getItem("draft") ?? user, ariaLabel: "Draft", onchange: () => sessionStorage.setItem("draft", draft.value) });
  const news = el("div", "news");
  const recording = el("div", { className: "stack", hidden: true });
  /** @param {string} text @param {string[]} more */
  const tell = (text, more = []) =>
    fill(news, text, link(`#/${draftPath(draft.value)}?${new URLSearchParams({ on: node })}`, " Open the draft."), ...more.map((line) => el("p", "faint", line)));
  /** @param {boolean} on */
  const show = (on) => ([start.hidden, recording.hidden, draft.disabled] = [on, !on, on]);

  let take = "";
  async function save() {
    const focused = recording.contains(document.activeElement);
    show(false);
    if (focused) start.querySelector("input")?.focus();
    fill(news, faint("Writing the script…"));
    const saved = await call("DELETE", take, undefined, { keepalive: true }).finally(() => fill(news));
    const secrets = (saved.secrets ?? []).map((/** @type {string} */ name) => `The lab file needs the secret ${name}.`);
    tell(`Saved ${saved.script}: ${saved.steps} steps, ${saved.patterns} new patterns.`, [...secrets, ...(saved.warnings ?? [])]);
  }

  const start = prompt({ placeholder: "Script name" }, "Record", async (script) => {
    take = `${nodePath(node)}/recording?lease=${lease() ?? (await takeOver())}`;
    await call("POST", take, { draft: draft.value, script });
    fill(recording, row(badge("failed", "recording"), script, el("span", "push", button("Stop and save", save, "primary"))),
      faint("Ctrl+Shift+F7 adds a check of what the pointer is on. Ctrl+Shift+F9 marks typing as a secret."));
    fill(news);
    show(true);
    canvas.focus();
  });

  const cut = prompt({ placeholder: "Pattern name" }, "Cut", async (name) => {
    const over = new AbortController();
    addEventListener("keydown", (event) => event.key === "Escape" && over.abort(), { signal: over.signal });
    fill(news, faint("Drag over an area or click on a caption. Or move the box with the arrow keys, size it with Shift, and press Enter. Alt takes small steps, and Esc cancels."));
    try {
      const area = await selectArea(canvas, AbortSignal.any([signal, over.signal])).finally(() => fill(news));
      const { places } = await call("POST", `${nodePath(node)}/patterns${lease() ? `?lease=${lease()}` : ""}`, { draft: draft.value, name, ...area });
      tell(`Saved ${name}.`, places === 1 ? [] : [`It shows in ${places} places, so a click on it would fail.`]);
    } finally {
      over.abort();
      cut.querySelector("input")?.focus({ preventScroll: true });
    }
  });

  const element = card("Scripts and patterns", [], el("div", "body", el("label", "row", faint("Into the draft"), draft), start, recording, cut, news));
  element.classList.add("control");
  /** Saves the recording under way, if there is one. The daemon does that itself when the lease has ended. */
  const left = async () => recording.hidden || save().catch((error) => {
    if (error instanceof Refusal && error.status === 409) tell("The lease has ended. What you had recorded goes into the draft.");
    else complain(error);
  });
  return { element, left };
}
