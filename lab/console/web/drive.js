import { complain, nodePath, socket } from "./api.js";
import { fractions } from "./screen.js";

// The daemon closes with this code when another window takes over.
const unseated = 4000;

/**
 * Sends what is done on a canvas to a reserved node, until stop is called or the lease ends.
 * @param {string} name @param {number} lease @param {HTMLCanvasElement} canvas @param {(unseated: boolean) => void} ended
 */
export function drive(name, lease, canvas, ended) {
  const stream = socket(`${nodePath(name)}/drive?lease=${lease}`);
  const stopping = new AbortController();
  const options = { signal: stopping.signal, passive: false };
  /** @param {object} gesture */
  const send = (gesture) => stream.readyState === WebSocket.OPEN && stream.send(JSON.stringify(gesture));

  /** @param {KeyboardEvent} event */
  function key(event) {
    event.preventDefault();
    if (event.ctrlKey && event.shiftKey && event.code === "F6") {
      /** @type {HTMLElement | null} */ (document.querySelector("button[name='Hand back']"))?.focus();
      return;
    }
    // The machine repeats a held key by itself.
    if (!event.repeat) send({ key: event.code, down: event.type === "keydown" });
    // macOS reports no release of a key that was pressed with Command.
    if (event.type === "keyup" && event.key === "Meta") send({ release: true });
  }

  /** @param {MouseEvent} event */
  const state = (event) => ({ ...fractions(canvas, event), buttons: event.buttons & 7 });

  /** @param {PointerEvent} event */
  function point(event) {
    if (event.type === "pointerdown") {
      canvas.focus({ preventScroll: true }); // or the screen would move under the click
      canvas.setPointerCapture(event.pointerId);
    }
    send({ pointer: { ...state(event), dx: Math.round(event.movementX), dy: Math.round(event.movementY) } });
  }

  // A touchpad scrolls in many small steps, which add up to notches.
  let scrolled = 0;
  /** @param {WheelEvent} event */
  function scroll(event) {
    event.preventDefault();
    scrolled -= event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / 100 : Math.sign(event.deltaY);
    const wheel = Math.max(Math.min(Math.trunc(scrolled), 10), -10);
    scrolled %= 1;
    if (wheel !== 0) send({ pointer: { ...state(event), wheel } });
  }

  canvas.addEventListener("keydown", key, options);
  canvas.addEventListener("keyup", key, options);
  canvas.addEventListener("pointerdown", point, options);
  canvas.addEventListener("pointermove", point, options);
  canvas.addEventListener("pointerup", point, options);
  canvas.addEventListener("wheel", scroll, options);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  canvas.addEventListener("blur", () => send({ release: true }), options);
  // The daemon releases the keys of a driver that it has not heard for a second.
  const pulse = setInterval(() => document.activeElement === canvas && send({}), 250);

  stream.onopen = () => {
    canvas.tabIndex = 0;
    canvas.parentElement?.classList.add("driving");
    canvas.focus();
  };
  stream.onmessage = (event) => complain(JSON.parse(event.data).problem);
  stream.onclose = (event) => {
    complain(`You no longer drive ${name}: ${event.reason || "the connection was lost or refused"}.`);
    stop();
    ended(event.code === unseated);
  };

  function stop() {
    stream.onclose = null;
    stream.close();
    stopping.abort();
    clearInterval(pulse);
    canvas.removeAttribute("tabindex");
    canvas.parentElement?.classList.remove("driving");
  }
  return stop;
}
