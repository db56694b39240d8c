import { Refusal, exchange } from "./api.js";
import { button, card, el, faint, fill, row } from "./dom.js";
import { highlight, offsetOf } from "./highlight.js";

/** @import {Mistake} from "./types.js" */

// How many milliseconds typing must pause before the script is checked.
const typingPause = 500;

/**
 * The editor of one script. What is not yet saved is kept in the browser, so it outlasts the page and a failed save.
 * @param {string} file @param {string} path in the API @param {boolean} readOnly @param {AbortSignal} signal @param {HTMLElement[]} actions
 */
export function editor(file, path, readOnly, signal, actions) {
  const text = el("textarea", { spellcheck: false, ariaLabel: file, readOnly, disabled: true });
  const [state, cause] = [faint(), el("span", { role: "alert" })];
  const clash = el("div", { className: "body", hidden: true }, row(cause, button("Keep mine", () => save(latest.version)), button("Take theirs", () => adopt(latest))));
  // base is what the text began as, and latest what the draft has now. A file that is gone has no version.
  let base = { source: "", version: "" };
  let latest = base;
  const key = `unsaved ${path}`;
  const [colours, listed] = [el("pre", { ariaHidden: "true" }), el("div", { className: "mistakes", role: "status" })];
  let [keywords, timer] = [new Set(), 0];
  const dirty = () => !text.disabled && text.value !== base.source;

  function keep() {
    if (dirty()) localStorage.setItem(key, JSON.stringify({ base, text: text.value }));
    else localStorage.removeItem(key);
    state.textContent = dirty() ? "not saved" : "";
    clash.hidden = base.version === latest.version;
    cause.textContent = `Somebody else has ${latest.version ? "saved" : "deleted"} this file.`;
  }

  async function check() {
    const source = text.value;
    const { answer } = await exchange("POST", path.replace(/^(drafts\/[^/]+)\/files/, "$1/check"), { body: source, signal });
    keywords = new Set(answer.keywords.map((/** @type {string} */ word) => word.toLowerCase()));
    if (source !== text.value) return;
    highlight(colours, source, keywords, answer.mistakes);
    fill(listed, ...answer.mistakes.map((/** @type {Mistake} */ mistake) => button(`${mistake.line}:${mistake.column}: ${mistake.message}`, () => {
      text.focus();
      text.selectionStart = text.selectionEnd = offsetOf(text.value, mistake);
    })));
  }

  function redraw() {
    highlight(colours, text.value, keywords, []);
    clearTimeout(timer);
    timer = setTimeout(() => check().catch(() => fill(listed)), typingPause); // saving or replaying says what is wrong
  }

  /** @param {typeof base} from */
  function adopt(from, shown = from.source) {
    base = from;
    Object.assign(text, { value: shown, disabled: false, rows: Math.min(shown.split("\n").length + 1, 30) });
    redraw();
    keep();
  }

  /** Looks at what the draft has now. It replaces only text that was not edited. */
  async function sync() {
    const before = base;
    const found = await exchange("GET", path, { signal }).catch((error) => {
      if (error instanceof Refusal && error.status === 404) return { answer: "", etag: "" };
      throw error;
    });
    if (base !== before) return;
    latest = { source: found.answer.replace(/\r\n?/g, "\n"), version: found.etag }; // with the line ends that a text area gives
    const kept = text.disabled && JSON.parse(localStorage.getItem(key) ?? "null");
    if (kept && kept.text !== latest.source) adopt(kept.base, kept.text);
    else if (text.disabled || (!dirty() && latest.version !== base.version)) adopt(latest);
    else keep();
  }

  /** @param {string} [replacing] the version to overwrite, whether or not the text was edited */
  async function save(replacing) {
    if (replacing === undefined && !dirty()) return;
    const [source, expected] = [text.value, replacing ?? base.version];
    keep();
    try {
      const { etag } = await exchange("PUT", path, { body: source, headers: expected ? { "If-Match": expected } : { "If-None-Match": "*" } });
      latest = base = { source, version: etag };
    } catch (error) {
      if (error instanceof Refusal && error.status === 412 && !signal.aborted) await sync();
      throw error;
    }
    keep();
    state.textContent ||= "saved";
  }

  text.oninput = () => (keep(), redraw());
  text.onscroll = () => colours.scrollTo(text.scrollLeft, text.scrollTop);
  const element = card(file, [state, el("span", "push row", button("Save", () => save(), "control"), ...actions)], clash, el("div", "editor", colours, text), listed);
  return { element, dirty, sync, save, discard: () => adopt(latest) };
}

/** Lists the files below a path whose text this browser keeps. @param {string} folder */
export const unsavedIn = (folder) =>
  Object.keys(localStorage).flatMap((key) => (key.startsWith(`unsaved ${folder}`) ? decodeURIComponent(key.slice(`unsaved ${folder}`.length)) : []));
