import { nodePath, pause, socket } from "./api.js";
import { el } from "./dom.js";

/**
 * Shows a node's video while it is in view, until the signal fires.
 * @param {string} name @param {AbortSignal} signal @param {number} width of a small picture, or 0 for the full one
 */
export function liveScreen(name, signal, width = 0) {
  const canvas = el("canvas", { ariaLabel: `The screen of ${name}` });
  const frame = el("div", "screen", canvas);
  frame.dataset.dark = "Connecting…";
  /** @type {WebSocket | undefined} */
  let open;
  let [inView, reservation] = [false, ""];
  const wanted = () => inView && !document.hidden && !signal.aborted;

  /** @param {ArrayBuffer} update */
  async function draw(update) {
    const header = new DataView(update);
    const [screenWidth, screenHeight, x, y] = [0, 2, 4, 6].map((at) => header.getUint16(at));
    if (screenWidth === 0) {
      frame.dataset.dark = "No signal";
      return;
    }
    const picture = await createImageBitmap(new Blob([update.slice(8)]));
    if (canvas.width !== screenWidth || canvas.height !== screenHeight) Object.assign(canvas, { width: screenWidth, height: screenHeight });
    canvas.getContext("2d")?.drawImage(picture, x, y);
    picture.close();
    delete frame.dataset.dark;
  }

  function settle(reopen = false) {
    if (open && (reopen || !wanted())) {
      open.onclose = null;
      open.close();
      open = undefined;
    }
    if (open || !wanted()) return;
    const stream = (open = socket(`${nodePath(name)}/watch?width=${width}${reservation}`));
    stream.binaryType = "arraybuffer";
    stream.onmessage = async (event) => {
      await draw(event.data);
      if (stream.readyState === WebSocket.OPEN) stream.send("next");
    };
    stream.onclose = async () => {
      // A picture that is no longer live must not pass for one.
      frame.dataset.dark = "Not connected";
      open = undefined;
      await pause(2000);
      settle();
    };
  }

  const observer = new IntersectionObserver((entries) => {
    inView = entries[entries.length - 1].isIntersecting;
    settle();
  });
  observer.observe(frame);
  document.addEventListener("visibilitychange", () => settle(), { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    settle();
  });

  /** The holder of a reservation sees the secrets that are blank for others. @param {number} [lease] */
  function holdAs(lease) {
    reservation = lease ? `&lease=${lease}` : "";
    settle(true);
  }
  return { frame, canvas, holdAs };
}

/** Where an event is on a canvas, as fractions of its size. @param {HTMLCanvasElement} canvas @param {MouseEvent} event */
export function fractions(canvas, event) {
  const box = canvas.getBoundingClientRect();
  const clamp = (/** @type {number} */ fraction) => Math.min(Math.max(fraction, 0), 1);
  return { x: clamp((event.clientX - box.left) / box.width), y: clamp((event.clientY - box.top) / box.height) };
}
