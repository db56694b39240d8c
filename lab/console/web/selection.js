import { el } from "./dom.js";
import { fractions } from "./screen.js";

/** @typedef {{x: number, y: number, w: number, h: number}} Area in the screen's own pixels */

/** @type {Record<string, number[] | undefined>} */
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const longStep = 16;

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Lets the user choose an area of the screen, with the pointer or the keyboard. None of it reaches the machine.
 * @param {HTMLCanvasElement} canvas @param {AbortSignal} signal removes the marks
 * @returns {Promise<Area>}
 */
export function selectArea(canvas, signal) {
  const selection = el("div", { className: "selection", hidden: true });
  const cover = el("div", { className: "cover", tabIndex: 0, role: "application", ariaLabel: "The area to cut" }, selection);
  canvas.after(cover);
  cover.focus({ preventScroll: true });
  signal.addEventListener("abort", () => cover.remove());
  let area = { x: canvas.width >> 1, y: canvas.height >> 1, w: 4 * longStep, h: longStep };

  /** @param {Area} chosen */
  function show(chosen) {
    area = chosen;
    const scale = canvas.offsetWidth / canvas.width;
    selection.hidden = false;
    Object.assign(selection.style, {
      left: `${canvas.offsetLeft + area.x * scale}px`, top: `${canvas.offsetTop + area.y * scale}px`, width: `${area.w * scale}px`, height: `${area.h * scale}px`,
    });
    return area;
  }

  /** @param {PointerEvent} from @param {PointerEvent} to */
  function between(from, to) {
    const [a, b, { width, height }] = [fractions(canvas, from), fractions(canvas, to), canvas];
    const [x, y, w, h] = [Math.min(a.x, b.x) * width, Math.min(a.y, b.y) * height, Math.abs(a.x - b.x) * width, Math.abs(a.y - b.y) * height].map(Math.floor);
    return { x, y, w, h };
  }

  /** @param {number[]} step @param {boolean} resize */
  function nudged([dx, dy], resize) {
    const { x, y, w, h } = area;
    if (resize) return { x, y, w: clamp(w + dx, 1, canvas.width - x), h: clamp(h + dy, 1, canvas.height - y) };
    return { x: clamp(x + dx, 0, canvas.width - w), y: clamp(y + dy, 0, canvas.height - h), w, h };
  }

  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    cover.onpointerdown = (down) => {
      cover.setPointerCapture(down.pointerId);
      cover.onpointermove = (event) => show(between(down, event));
      cover.onpointerup = (event) => resolve(show(between(down, event)));
    };
    cover.onkeydown = (event) => {
      const arrow = arrows[event.key];
      if (arrow) show(nudged(arrow.map((unit) => (event.altKey ? unit : unit * longStep)), event.shiftKey));
      else if (event.key === "Enter" && !selection.hidden) resolve(area);
      else return;
      event.preventDefault();
    };
  });
}
