import { pen } from "./dom.js";
import { Film } from "./film.js";

/**
 * @typedef {object} View
 * @property {string} node
 * @property {number} time
 * @property {string} [still] a picture to show in place of the film
 * @property {import("./run.js").Rect} [found]
 * @property {import("./run.js").Rect[]} [missed]
 * @property {import("./run.js").Point} [point]
 * @property {import("./run.js").Item[]} [items] what was read there
 */

/** The large picture, with matches, misses and clicks marked on it. */
export class Screen {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Record<string, import("./run.js").Segment[]>} segments
   */
  constructor(canvas, segments) {
    this.canvas = canvas;
    this.films = new Map(Object.entries(segments).map(([node, own]) => [node, new Film(own)]));
    /** @type {View | undefined} */
    this.wanted = undefined;
    this.busy = false;
  }

  /**
   * Views that come faster than they can be drawn are skipped.
   * @param {View} view
   */
  async show(view) {
    this.wanted = view;
    if (this.busy) return;
    this.busy = true;
    for (let next; next !== this.wanted; ) {
      next = this.wanted;
      await this.draw(next);
      this.canvas.dataset.time = String(next.time);
    }
    this.busy = false;
  }

  /** Switches between the whole screen and its true size, at which the marked place is in the middle. It returns whether it has zoomed in. */
  toggleZoom() {
    const holder = /** @type {HTMLElement} */ (this.canvas.parentElement);
    const zoomed = holder.classList.toggle("zoomed");
    const { found, missed, point } = this.wanted ?? {};
    const at = point ?? (found ?? missed?.at(-1))?.Min;
    if (at) holder.scrollTo(at.X - holder.clientWidth / 2, at.Y - holder.clientHeight / 2);
    return zoomed;
  }

  /** @param {View} view */
  async draw(view) {
    const film = this.films.get(view.node) ?? new Film([]);
    /** @type {HTMLCanvasElement | HTMLImageElement} */
    let picture = film.canvas;
    let lack = "";
    if (view.still) {
      picture = Object.assign(new Image(), { src: view.still });
      await picture.decode();
    } else {
      lack = await film.seek(view.time);
    }
    Object.assign(this.canvas, lack ? { width: 800, height: 600 } : { width: picture.width, height: picture.height });
    const ink = pen(this.canvas);
    if (lack) {
      Object.assign(ink, { fillStyle: "#98a2b1", font: "24px system-ui, sans-serif", textAlign: "center" });
      ink.fillText(lack, 400, 300);
      return;
    }
    ink.drawImage(picture, 0, 0);
    for (const { rect: { Min, Max }, unsure } of view.items ?? []) {
      Object.assign(ink, { strokeStyle: unsure ? "#ff6e00" : "#2f7df0", lineWidth: 2 }).strokeRect(Min.X - 2, Min.Y - 2, Max.X - Min.X + 4, Max.Y - Min.Y + 4);
    }
    const unit = Math.max(2, picture.width / 400);
    /** @type {(colour: string, trace: () => void) => void} */
    const mark = (colour, trace) => {
      ink.beginPath();
      trace();
      Object.assign(ink, { strokeStyle: "#fff", lineWidth: 2 * unit }).stroke();
      Object.assign(ink, { strokeStyle: colour, lineWidth: unit }).stroke();
    };
    /** @type {(colour: string, rect: import("./run.js").Rect) => void} */
    const box = (colour, { Min, Max }) => mark(colour, () => ink.rect(Min.X - 2 * unit, Min.Y - 2 * unit, Max.X - Min.X + 4 * unit, Max.Y - Min.Y + 4 * unit));
    const { found, point } = view;
    if (found) box("#13a04b", found);
    for (const rect of view.missed ?? []) box("#e61428", rect);
    if (point) mark("#e61428", () => ink.arc(point.X + 0.5, point.Y + 0.5, 4 * unit, 0, 2 * Math.PI));
  }
}
