import { el, fill } from "./dom.js";

/** @import {Mistake} from "./types.js" */

const token = /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))|(?<string>"(?:[^"\\\n]|\\.)*"?|`[^`]*`?)|(?<number>\d[\w.]*)|(?<word>[\p{L}_][\p{L}\d_]*)|[^]/gu;
// A longer script is shown plain, so that typing stays quick.
const longest = 100_000;

/**
 * Draws a script in colours, to lie under the text area that edits it, and underlines where each mistake starts.
 * @param {HTMLElement} holder @param {string} source @param {Set<string>} keywords in lower case @param {Mistake[]} mistakes
 */
export function highlight(holder, source, keywords, mistakes) {
  if (source.length > longest) return fill(holder, source, "\n");
  const starts = mistakes.map((mistake) => offsetOf(source, mistake));
  const parts = [...source.matchAll(token)].map(({ 0: text, index, groups = {} }) => {
    const kind = ["comment", "string", "number"].find((name) => groups[name]) ?? (groups.word && keywords.has(text.toLowerCase()) ? "keyword" : "");
    const wrong = starts.some((start) => start >= index && start < index + text.length);
    return kind || wrong ? el("span", wrong ? `${kind} mistake` : kind, text) : text;
  });
  fill(holder, ...parts, "\n");
  holder.normalize();
}

/** @param {string} source @param {Mistake} mistake its column counts characters */
export function offsetOf(source, { line, column }) {
  const lines = source.split("\n", line);
  const last = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
  return [...lines, last].join("\n").length;
}
