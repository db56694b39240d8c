import { make, pen } from "./dom.js";
import { Film } from "./film.js";
import { inputKinds, isProblem } from "./run.js";

const stripHeight = 62;
const ticksHeight = 12;

/** @param {import("./run.js").Happening} event */
function tickColour(event) {
  if (inputKinds.has(event.kind)) return "#2f7df0";
  return { match: "#13a04b", handler: "#e09a00", dropped: "#e61428" }[event.kind];
}

/**
 * Shows a film strip for each node of a test, over a tick for each input, match and handler.
 * @param {HTMLElement} holder
 * @param {import("./run.js").Run} run
 * @param {import("./run.js").Test} test
 * @param {(node: string, time: number) => void} seek
 */
export async function showLanes(holder, run, test, seek) {
  const length = test.end - test.start;
  const lanes = (test.nodes ?? []).map((node) => {
    const canvas = make("canvas", "");
    const strip = make("div", "strip", canvas, make("div", "needle"));
    strip.onpointerdown = strip.onpointermove = (event) => {
      const box = strip.getBoundingClientRect();
      if (event.buttons & 1) seek(node, test.start + (length * (event.clientX - box.left)) / box.width);
    };
    return { node, canvas, row: make("div", "lane", make("span", "", node), strip) };
  });
  holder.replaceChildren(...lanes.map((lane) => lane.row));
  for (const { node, canvas } of lanes) {
    const width = canvas.clientWidth;
    Object.assign(canvas, { width: width * devicePixelRatio, height: stripHeight * devicePixelRatio });
    const ink = pen(canvas);
    ink.scale(devicePixelRatio, devicePixelRatio);
    ink.imageSmoothingQuality = "high";
    const height = stripHeight - ticksHeight;
    for (const event of test.events ?? []) {
      const colour = event.node === node && tickColour(event);
      if (colour) Object.assign(ink, { fillStyle: colour }).fillRect(((event.at - test.start) / length) * (width - 2), height + 2, 2, ticksHeight);
    }
    if (isProblem(test) && test.node === node) Object.assign(ink, { fillStyle: "#e61428" }).fillRect(width - 6, height + 2, 6, ticksHeight);
    const film = new Film(run.segments[node] ?? []);
    const count = Math.max(1, Math.round(width / (height * 1.5)));
    for (let i = 0; i < count && canvas.isConnected; i++) {
      const lack = await film.seek(test.start + (length * (i + 1)) / count);
      const left = (i * width) / count;
      if (lack) Object.assign(ink, { fillStyle: "#0c0e12" }).fillRect(left, 0, width / count - 2, height);
      else ink.drawImage(film.canvas, left, 0, width / count - 2, height);
    }
  }
}
