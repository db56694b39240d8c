import { get, nodePath } from "./api.js";
import { button, card, el, faint } from "./dom.js";
import { fractions } from "./screen.js";

// How many milliseconds the pointer rests on a thing before it is named.
const rest = 400;

/**
 * A card with the locator of the thing that the driver last pointed at.
 * @param {string} node @param {HTMLCanvasElement} canvas @param {AbortSignal} signal @param {() => number | undefined} lease
 */
export function locatorCard(node, canvas, signal, lease) {
  const found = el("input", { readOnly: true, ariaLabel: "Locator", placeholder: "Point at the screen" });
  const note = faint();
  let [timer, asking] = [0, new AbortController()];

  /** @param {PointerEvent} event */
  async function ask(event) {
    const { x, y } = fractions(canvas, event);
    asking = new AbortController();
    const { locator } = await get(`${nodePath(node)}/locator?lease=${lease()}&x=${Math.floor(x * canvas.width)}&y=${Math.floor(y * canvas.height)}`, asking.signal);
    found.value = locator;
    note.textContent = locator ? "" : "No words there are sure. Point just beside them, or cut a pattern.";
  }

  const cancel = () => clearTimeout(timer);
  canvas.addEventListener("pointerleave", cancel, { signal });
  canvas.addEventListener("pointermove", (event) => {
    cancel();
    timer = setTimeout(() => {
      asking.abort();
      if (lease() && !signal.aborted) ask(event).catch(() => {}); // the screen says so if it has no picture
    }, rest);
  }, { signal });
  // navigator.clipboard is missing from a page that is served without TLS.
  const copy = button("Copy", () => (found.select(), document.execCommand("copy")));
  return card("Locator", [], el("div", "body", el("div", "row fields", found, copy), note));
}
