/**
 * Makes an element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** @param {HTMLCanvasElement} canvas */
export function pen(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * Fills a holder with a row of buttons, of which one is pressed.
 * @param {HTMLElement} holder
 * @param {string[]} names
 * @param {string} chosen
 * @param {(name: string) => void} choose
 */
export function showTabs(holder, names, chosen, choose) {
  // A button that is made anew in every frame of the film loses its clicks.
  if (holder.textContent !== names.join("")) holder.replaceChildren(...names.map((name) => make("button", "", name)));
  for (const [i, button] of holder.querySelectorAll("button").entries()) {
    button.ariaPressed = String(names[i] === chosen);
    button.onclick = () => choose(names[i]);
  }
}
