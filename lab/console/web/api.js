export class Refusal extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * Calls the API, and returns its JSON or its text, with the version that it names.
 * @param {string} method @param {string} path @param {RequestInit} request
 * @returns {Promise<{answer: any, etag: string}>}
 */
export async function exchange(method, path, request) {
  const response = await fetch(`api/${path}`, { method, ...request });
  const answer = response.headers.get("Content-Type") === "application/json" ? await response.json() : await response.text();
  if (!response.ok) throw new Refusal(response.status, answer?.error ?? response.statusText);
  return { answer, etag: response.headers.get("ETag") ?? "" };
}

/** @param {string} method @param {string} path @param {unknown} [body] @param {RequestInit} [more] */
export const call = async (method, path, body, more) => (await exchange(method, path, { body: body === undefined ? null : JSON.stringify(body), ...more })).answer;

/** @param {string} path @param {AbortSignal} [signal] */
export const get = (path, signal) => call("GET", path, undefined, { signal });

/** @param {string} path */
export const socket = (path) => new WebSocket(new URL(`api/${path}`, location.href.replace(/^http/, "ws")));

/** @param {string} name */
export const nodePath = (name) => `nodes/${encodeURIComponent(name)}`;

const banner = /** @type {HTMLElement} */ (document.querySelector("#problem"));
banner.onclick = () => (banner.hidden = true);
const unreachable = "The daemon does not answer. Trying again…";

/** Shows what went wrong, or with no argument clears it. @param {unknown} [error] */
export function complain(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  if (error instanceof Refusal && error.status === 401 && document.querySelector("nav:not([hidden])")) location.reload();
  if (error instanceof TypeError && !/fetch|load failed/i.test(error.message)) reportError(error);
  else if (error instanceof TypeError) error = unreachable;
  banner.hidden = !error;
  banner.textContent = error instanceof Error ? error.message : String(error);
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Repeats a step until it returns false or the page is left. It rests while the tab is hidden.
 * @param {AbortSignal} signal @param {number} every @param {() => Promise<boolean | void>} step
 */
export async function repeat(signal, every, step) {
  let failure = "";
  for (let first = true; !signal.aborted; first = false) {
    try {
      if ((first || !document.hidden) && (await step()) === false) return;
      if (banner.textContent === unreachable || banner.textContent === failure) complain();
    } catch (error) {
      complain(error);
      // What is not there may still come, as a recording does while it is being saved.
      if (error instanceof Refusal && error.status < 500 && error.status !== 404) return;
      failure = banner.textContent ?? "";
      await pause(2000);
    }
    await pause(every);
  }
}

/**
 * Keeps showing what a path answers, and leaves the page alone while that is the same.
 * It returns a function that asks at once.
 * @template T
 * @param {AbortSignal} signal @param {string} path @param {(answer: T) => void} show
 */
export function follow(signal, path, show) {
  let shown = "";
  let asked = 0;
  const refresh = async () => {
    const turn = ++asked;
    const answer = await get(path, signal);
    const text = JSON.stringify(answer);
    if (text === shown || turn !== asked) return;
    shown = text;
    show(answer);
  };
  repeat(signal, 1500, refresh);
  return refresh;
}
