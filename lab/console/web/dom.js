import { complain } from "./api.js";

/** @typedef {Node | string | number | false | null | undefined} Child */

/** @param {Child[]} children */
const present = (children) =>
  children.filter((child) => child !== false && child !== null && child !== undefined && child !== "").map((child) => (child instanceof Node ? child : String(child)));

/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string | Partial<HTMLElementTagNameMap[Tag]>} [classOrProperties] @param {Child[]} children
 */
export function el(tag, classOrProperties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof classOrProperties === "string" ? { className: classOrProperties } : classOrProperties);
  element.append(...present(children));
  return element;
}

/** What tells a control from the others of its page. @param {Element} control */
const identity = (control) => [control.tagName, ...["name", "href", "aria-label"].map((name) => control.getAttribute(name))].join();

/** Replaces an element's children. If one had the focus, its like among the new ones gets it. @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  const focused = document.activeElement;
  parent.replaceChildren(...present(children));
  if (!focused || focused.isConnected) return;
  const like = [...parent.querySelectorAll(focused.tagName)].find((each) => identity(each) === identity(focused));
  if (like instanceof HTMLElement) like.focus({ preventScroll: true });
}

/**
 * Like fill, but changes the elements that are there, so that one under the user's hand keeps its click and its focus.
 * Of their handlers, only onclick is carried over.
 * @param {Element} parent @param {Child[]} children
 */
export function patch(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
  for (const [i, fresh] of wanted.entries()) {
    const old = parent.childNodes[i];
    if (old instanceof HTMLElement && fresh instanceof HTMLElement && old.tagName === fresh.tagName) {
      for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name) && name !== "open" && name !== "aria-disabled") old.removeAttribute(name);
      for (const { name, value } of fresh.attributes) if (name !== "style" && old.getAttribute(name) !== value) old.setAttribute(name, value);
      old.style.cssText = fresh.style.cssText; // the page's policy forbids it as an attribute
      old.onclick = fresh.onclick;
      patch(old, ...fresh.childNodes);
    } else if (!old) parent.append(fresh);
    else if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
  }
}

/** @param {string} href @param {Child[]} children */
export const link = (href, ...children) => el("a", { href }, ...children);

/** A link that opens in a tab of its own. @param {string} href @param {Child[]} children */
export const outLink = (href, ...children) => el("a", { href, target: "_blank" }, ...children);

/** @param {Child[]} children */
export const row = (...children) => el("div", "row", ...children);

/** @param {Child[]} children */
export const faint = (...children) => el("span", "faint", ...children);

/** @param {string} title @param {Child[]} beside @param {Child[]} children */
export const card = (title, beside, ...children) => el("section", "card", el("header", {}, el("h2", {}, title), ...beside), ...children);

/** @param {string} word @param {string} [text] */
export const badge = (word, text = word.replace("-", " ")) => el("span", `badge tone ${word}`, text);

/** @param {HTMLButtonElement} pressed @param {() => unknown} action */
async function perform(pressed, action) {
  // A button that is disabled would lose the focus.
  if (pressed.ariaDisabled) return;
  pressed.ariaDisabled = "true";
  complain();
  try {
    await action();
  } catch (error) {
    complain(error);
  }
  pressed.ariaDisabled = null;
}

/** A button that is disabled while its action runs, and shows its failure. @param {string} text @param {() => unknown} action */
export function button(text, action, className = "") {
  const made = el("button", { type: "button", className, name: text }, text);
  made.onclick = (event) => perform(/** @type {HTMLButtonElement} */ (event.currentTarget), action);
  return made;
}

/**
 * One field and a button.
 * @param {Partial<HTMLInputElement>} field @param {string} verb @param {(value: string) => unknown} action
 */
export function prompt(field, verb, action) {
  const input = el("input", { required: true, autocomplete: "off", ariaLabel: field.placeholder, ...field });
  const submit = el("button", { name: verb }, verb);
  const form = el("form", "row", input, submit);
  form.onsubmit = (event) => {
    event.preventDefault();
    perform(submit, async () => {
      await action(input.value);
      form.reset();
    });
  };
  return form;
}

/** @param {string[]} headings @param {Child[][]} rows @param {string} none */
export function table(headings, rows, none) {
  if (rows.length === 0) return el("p", "empty", none);
  const head = el("thead", {}, el("tr", {}, ...headings.map((heading) => el("th", {}, heading))));
  /** @param {Child} content @param {number} column */
  const cell = (content, column) => {
    const made = el("td", {}, content);
    if (typeof content === "number" || content instanceof HTMLTimeElement || content instanceof HTMLImageElement) made.dataset.name = headings[column];
    return made;
  };
  const body = el("tbody", {}, ...rows.map((cells) => el("tr", {}, ...cells.map(cell))));
  return el("div", "scroll", el("table", {}, head, body));
}

/** Facts with no value are left out. @param {Record<string, Child>} values */
export const facts = (values) =>
  el("dl", "facts", ...Object.entries(values).map(([name, value]) => value && el("div", {}, el("dt", {}, name), el("dd", {}, value))));

// A format costs far more to make than to use.
const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {string} iso */
export function when(iso) {
  const date = new Date(iso);
  const today = date.toDateString() === new Date().toDateString();
  return el("time", { dateTime: iso, title: date.toString() }, (today ? timeFormat : dateFormat).format(date));
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.round(seconds);
  let text = `${Math.floor(whole / 3600)} h ${Math.floor(whole / 60) % 60} min`;
  if (whole < 3600) text = `${Math.floor(whole / 60)} min ${whole % 60} s`;
  if (whole < 60) text = `${seconds.toFixed(1)} s`;
  if (seconds < 1) text = `${Math.round(seconds * 1000)} ms`;
  return el("time", {}, text);
}
