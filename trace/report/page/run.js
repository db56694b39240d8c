// The run, as summary.go packs it into the page.

/**
 * @typedef {{X: number, Y: number}} Point
 * @typedef {{Min: Point, Max: Point}} Rect
 * @typedef {{file: string, line: number, column?: number, source?: string}} Place
 * @typedef {{at: number, kind: string, node: string, text: string, place?: Place, point?: Point, rect?: Rect, pattern?: string, engine?: string}} Happening
 * @typedef {{rect: Rect, words: string, unsure?: boolean}} Item
 * @typedef {{from: number, blob: number}} Segment
 * @typedef {object} Test
 * @property {string} name
 * @property {string} script
 * @property {string} verdict
 * @property {number} start
 * @property {number} end
 * @property {number} [tornDown]
 * @property {boolean} [flaky]
 * @property {string[]} [tags]
 * @property {string[]} [attachments]
 * @property {string[]} [notes]
 * @property {Happening[]} [events]
 * @property {number} [eventsLeftOut]
 * @property {Record<string, number>} [stills]
 * @property {string[]} [nodes]
 * @property {string} [node]
 * @property {string} [message]
 * @property {string} [verification]
 * @property {Place[]} [stack]
 * @property {{pattern: string, nearest?: Rect, cause: string}} [miss]
 * @property {Rect[]} [marks]
 * @property {{name: string, value: number, unit?: string}[]} [metrics]
 * @typedef {{started: string, length: number, totals: string, tests: Test[], sources: Record<string, string>, patterns: Record<string, string>, segments: Record<string, Segment[]>,
 *   seen: Record<string, {from: number, until: number, items: Item[]}[]>}} Run
 */

/**
 * A row of the list of steps, with what its operation did.
 * @typedef {Happening & {end: number, nested: boolean, inTeardown?: boolean, failed?: boolean, acted?: Happening, found?: Happening}} Step
 */

/** @param {number} index */
function blobText(index) {
  const holder = /** @type {HTMLTemplateElement} */ (document.querySelectorAll("template.blob")[index]);
  return holder.content.textContent ?? "";
}

/** @param {number} index */
export function blobPicture(index) {
  return "data:image/png;base64," + blobText(index);
}

/** @param {number} index */
export function unpack(index) {
  const text = atob(blobText(index));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @param {Test} test */
export function isProblem(test) {
  return test.verdict !== "passed" && test.verdict !== "skipped";
}

export const inputKinds = new Set(["key", "type", "move", "click", "drag", "scroll", "power", "media"]);

/**
 * Lists a test's steps. Inputs and matches join the step that made them.
 * @param {Test} test
 */
export function stepsOf(test) {
  /** @type {Step[]} */
  const steps = [];
  /** @type {Map<string, {own?: Step, handler?: Step, inner?: Step}>} */
  const strands = new Map();
  for (const event of test.events ?? []) {
    const strand = strands.get(event.node) ?? {};
    strands.set(event.node, strand);
    const open = strand.handler ? strand.inner : strand.own;
    if (inputKinds.has(event.kind) || event.kind === "match") {
      if (open) open[event.kind === "match" ? "found" : "acted"] = event;
      continue;
    }
    if (event.kind === "done" || event.kind === "undone") {
      if (open) open.end = event.at;
      continue;
    }
    if (event.kind === "handled") {
      if (strand.handler) strand.handler.end = event.at;
      strand.handler = strand.inner = undefined;
      continue;
    }
    const lasts = event.kind === "step" || event.kind === "handler";
    /** @type {Step} */
    const step = { ...event, end: lasts ? test.end : event.at, nested: strand.handler !== undefined, inTeardown: event.at > (test.tornDown ?? Infinity) };
    if (event.kind === "handler") strand.handler = Object.assign(step, { found: event });
    if (event.kind === "step") strand[strand.handler ? "inner" : "own"] = step;
    steps.push(step);
  }
  markFailure(test, steps);
  return steps;
}

/**
 * The lines and gadgets of a node's screen at a time, if it was read.
 * @param {Run} run
 * @param {string} node
 * @param {number} time
 */
export function seenAt(run, node, time) {
  const all = run.seen[node] ?? [];
  const sighting = all[lastBefore(all, time, (each) => each.from)];
  return sighting && time < sighting.until ? sighting.items : undefined;
}

/** When a test's verdict was reached. @param {Test} test */
export function judgedAt(test) {
  return test.tornDown && !test.message?.startsWith("in Teardown: ") ? test.tornDown : test.end;
}

/**
 * A statement that calls no device, such as Expect, gets a row only if it fails.
 * @param {Test} test
 * @param {Step[]} steps
 */
function markFailure(test, steps) {
  const place = isProblem(test) ? test.stack?.[0] : undefined;
  if (!place) return;
  const [at, node] = [judgedAt(test), test.node || (test.nodes?.[0] ?? "")];
  const failed = steps.findLast((step) => step.at <= at && step.node === node && step.kind === "step" && step.place?.file === place.file && step.place.line === place.line);
  if (failed) failed.failed = true;
  else steps.splice(lastBefore(steps, at, (step) => step.at) + 1, 0, { at, end: at, kind: "step", node, text: place.source?.trim() ?? "", place, nested: false, failed: true });
}

/**
 * The index of the last item at or before a time, or -1.
 * @template T
 * @param {T[]} items
 * @param {number} time
 * @param {(item: T) => number} timeOf
 */
export function lastBefore(items, time, timeOf) {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle]) <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @param {number} ms */
export function brief(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 120_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  return minutes < 120 ? `${minutes}m ${Math.floor(ms / 1000) % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}
