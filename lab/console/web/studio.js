// Recording and cutting patterns, on a node's page.
import { Refusal, call, complain, nodePath } from "./api.js";
import { badge, button, card, el, faint, fill, link, prompt, row } from "./dom.js";
import { fractions } from "./screen.js";

/** @param {string} name */
export const draftPath = (name) => `drafts/${encodeURIComponent(name)}`;

/**
 * Lets the user drag out an area of the screen, in its own pixels. None of it reaches the machine.
 * @param {HTMLCanvasElement} canvas @param {AbortSignal} signal removes the marks
 * @returns {Promise<{x: number, y: number, w: number, h: number}>}
 */
function selectArea(canvas, signal) {
  const selection = el("div", { className: "selection", hidden: true });
  const cover = el("div", "cover", selection);
  canvas.after(cover);
  signal.addEventListener("abort", () => cover.remove());
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    cover.onpointerdown = (down) => {
      cover.setPointerCapture(down.pointerId);
      const from = fractions(canvas, down);
      /** @param {PointerEvent} event */
      const drag = (event) => {
        const to = fractions(canvas, event);
        const [x, y, w, h] = [Math.min(from.x, to.x), Math.min(from.y, to.y), Math.abs(from.x - to.x), Math.abs(from.y - to.y)];
        const { offsetLeft, offsetTop, offsetWidth, offsetHeight, width, height } = canvas;
        selection.hidden = false;
        Object.assign(selection.style, {
          left: `${offsetLeft + x * offsetWidth}px`, top: `${offsetTop + y * offsetHeight}px`, width: `${w * offsetWidth}px`, height: `${h * offsetHeight}px`,
        });
        return { x: Math.floor(x * width), y: Math.floor(y * height), w: Math.floor(w * width), h: Math.floor(h * height) };
      };
      cover.onpointermove = drag;
      cover.onpointerup = (event) => resolve(drag(event));
    };
  });
}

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
    show(false);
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
    fill(news, faint("Drag over an area or click on a caption. Esc cancels."));
    try {
      const area = await selectArea(canvas, AbortSignal.any([signal, over.signal])).finally(() => fill(news));
      const { places } = await call("POST", `${nodePath(node)}/patterns${lease() ? `?lease=${lease()}` : ""}`, { draft: draft.value, name, ...area });
      tell(`Saved ${name}.`, places === 1 ? [] : [`It shows in ${places} places, so a click on it would fail.`]);
    } finally {
      over.abort();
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
