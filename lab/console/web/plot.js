import { card, el, faint } from "./dom.js";

/** @import {Result} from "./types.js" */
/** @typedef {{value: number, result: Result}} Sample */

const [width, height, left, right, top, bottom] = [480, 190, 52, 18, 16, 28];

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

const standard = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 4 });
const compact = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 4, notation: "compact" });

/** @param {number} value */
const figure = (value) => (Math.abs(value) >= 1e5 ? compact : standard).format(value);

/** Round values that enclose a range. @param {number} low @param {number} high */
function ticks(low, high) {
  const rough = Math.max(high - low, Math.abs(high) / 50, 1e-9) / 3;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, i) => (first + i) * step);
}

/** @param {string} title @param {string} unit @param {Sample[]} samples @param {(result: Result) => string} caption */
function plot(title, unit, samples, caption) {
  const sorted = samples.map((sample) => sample.value).sort((a, b) => a - b);
  const lines = ticks(sorted[0], sorted[sorted.length - 1]);
  const x = (/** @type {number} */ i) => left + ((width - left - right) * i) / (samples.length - 1);
  const y = (/** @type {number} */ value) => height - bottom - ((height - top - bottom) * (value - lines[0])) / (lines[lines.length - 1] - lines[0]);
  const latest = samples[samples.length - 1];
  const chart = svg("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": title },
    ...lines.flatMap((value) => [
      svg("line", { x1: left, x2: width - right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 8, y: y(value) + 4, "text-anchor": "end" }, figure(value)),
    ]),
    svg("text", { x: left, y: height - 9 }, caption(samples[0].result)),
    svg("text", { x: width - right, y: height - 9, "text-anchor": "end" }, caption(latest.result)),
    svg("polyline", { points: samples.map((sample, i) => `${x(i)},${y(sample.value)}`).join(" ") }),
    ...samples.map(({ value, result }, i) =>
      // The table has the same links, without hundreds of stops for the Tab key.
      svg("a", { href: `#/runs/${result.run}`, tabindex: -1 },
        svg("circle", { class: `tone ${result.verdict}`, cx: x(i), cy: y(value), r: samples.length > 60 ? 2.2 : 3.2 },
          svg("title", {}, `${figure(value)} ${unit}: ${result.name}, run ${result.run}, ${result.verdict}`)))));
  const median = (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
  return card(title, [el("span", "push", faint(`latest ${figure(latest.value)} ${unit} · median ${figure(median)} ${unit}`))], chart);
}

/**
 * A plot of each metric that a test, with its rows and rounds, has more than once. The results come oldest first.
 * @param {Result[]} results @param {(result: Result) => string} caption
 */
export function metricPlots(results, caption) {
  /** @type {Map<string, {name: string, test: string, unit: string, samples: Sample[]}>} */
  const series = new Map();
  for (const result of results) {
    const test = result.name.replace(result.row ? / \(.*\)$/ : / \(round \d+\)$/, "");
    for (const { name, value, unit = "" } of result.metrics ?? []) {
      const key = JSON.stringify([result.file, test, name, unit]);
      if (!series.has(key)) series.set(key, { name, test, unit, samples: [] });
      series.get(key)?.samples.push({ value, result });
    }
  }
  const plotted = [...series.values()].filter(({ samples }) => samples.length > 1).slice(0, 12);
  const oneTest = plotted.every(({ test }) => test === plotted[0].test);
  return plotted.map(({ name, test, unit, samples }) => plot(oneTest ? name : `${name}: ${test}`, unit, samples.slice(-500), caption));
}

/** @param {Result[]} results @param {(result: Result) => string} caption */
export const durationPlot = (results, caption) =>
  results.length > 1 && plot("Duration", "s", results.map((result) => ({ value: result.seconds, result })), caption);
