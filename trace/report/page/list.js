import { make } from "./dom.js";

const rowHeight = 24;

/**
 * A list that builds only the rows in view, so that its length costs nothing.
 * @template T
 */
export class List {
  /**
   * @param {HTMLElement} holder
   * @param {(item: T, index: number) => HTMLElement} build
   * @param {(item: T) => void} [choose]
   */
  constructor(holder, build, choose) {
    this.holder = holder;
    this.build = build;
    this.choose = choose;
    /** @type {T[]} */
    this.items = [];
    this.chosen = -1;
    holder.onscroll = () => this.draw();
    holder.onkeydown = (event) => {
      const item = this.items[{ ArrowDown: this.chosen + 1, ArrowUp: this.chosen - 1, Home: 0, End: this.items.length - 1 }[event.key] ?? NaN];
      if (item === undefined || !choose) return;
      event.preventDefault();
      choose(item);
    };
    new ResizeObserver(() => this.reveal()).observe(holder);
  }

  /**
   * @param {T[]} items
   * @param {number} chosen
   */
  show(items, chosen) {
    if (items === this.items && chosen === this.chosen) return;
    this.items = items;
    this.chosen = chosen;
    this.reveal();
  }

  /** Draws the list with its chosen row in view. */
  reveal() {
    this.draw();
    const { holder } = this;
    const top = this.chosen * rowHeight;
    if (top < holder.scrollTop || top + rowHeight > holder.scrollTop + holder.clientHeight) holder.scrollTop = top - holder.clientHeight / 2;
  }

  draw() {
    const { holder } = this;
    const spacer = make("div", "");
    spacer.style.height = `${this.items.length * rowHeight}px`;
    const first = Math.max(0, Math.floor(Math.min(holder.scrollTop, this.items.length * rowHeight - holder.clientHeight) / rowHeight));
    const rows = this.items.slice(first, first + holder.clientHeight / rowHeight + 2).map((item, i) => {
      const row = this.build(item, first + i);
      row.classList.add("row");
      row.classList.toggle("chosen", first + i === this.chosen);
      row.style.top = `${(first + i) * rowHeight}px`;
      row.onclick = () => this.choose?.(item);
      return row;
    });
    holder.replaceChildren(spacer, ...rows);
  }
}
