import { pen } from "./dom.js";
import { lastBefore, unpack } from "./run.js";

// A patch is its time as a float64, six uint16s (the screen's size, then its own area), and RGBA.
const headSize = 20;

/** Rebuilds one node's screen at any time, from the segment that holds it. */
export class Film {
  /** @param {import("./run.js").Segment[]} segments */
  constructor(segments) {
    this.segments = segments;
    this.canvas = document.createElement("canvas");
    this.blob = 0;
    this.data = new ArrayBuffer(0);
    this.offset = 0;
    this.shownAt = 0;
    this.signal = false;
  }

  /**
   * Brings the canvas to a time. Calls must not overlap.
   * @param {number} time
   * @returns {Promise<string>} why there is no picture, or "" if there is one
   */
  async seek(time) {
    const blob = this.segments[Math.max(0, lastBefore(this.segments, time, (segment) => segment.from))]?.blob;
    if (blob === undefined) return "No video";
    if (blob === 0) return "Left out to keep this page small: see loot report --test";
    if (blob !== this.blob) {
      this.data = await unpack(blob).arrayBuffer();
      this.blob = blob;
      this.shownAt = Infinity;
    }
    if (time < this.shownAt) this.offset = 0;
    const view = new DataView(this.data);
    while (this.offset < this.data.byteLength && (this.offset === 0 || view.getFloat64(this.offset, true) <= time)) {
      this.shownAt = view.getFloat64(this.offset, true);
      const [width, height, x, y, w, h] = [0, 1, 2, 3, 4, 5].map((i) => view.getUint16(this.offset + 8 + 2 * i, true));
      this.signal = width > 0;
      if (this.signal) {
        if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
        pen(this.canvas).putImageData(new ImageData(new Uint8ClampedArray(this.data, this.offset + headSize, 4 * w * h), w), x, y);
      }
      this.offset += headSize + 4 * w * h;
    }
    return this.signal ? "" : "No signal";
  }
}
