import { make } from "./dom.js";
import { blobPicture, brief, isProblem } from "./run.js";

/** @param {import("./run.js").Test} test */
export function testRow(test) {
  const sign = { passed: "✓", skipped: "–", failed: "✕" }[test.verdict] ?? "!";
  const row = make("div", "", make("b", test.verdict, sign), make("span", "words", test.name), make("span", "faint", brief(test.end - test.start)));
  row.title = `${test.name} (${test.verdict})`;
  return row;
}

/**
 * @param {import("./run.js").Step} step
 * @param {boolean} withNode
 */
export function stepRow(step, withNode) {
  const lead = { handler: "When ", dropped: "dropped: ", signal: "video: ", metric: "metric: " }[step.kind] ?? "";
  const words = make("span", `words ${step.failed ? "failed" : step.kind}`, lead + step.text);
  const row = make("div", step.nested ? "nested" : "", words, make("span", "faint", step.end > step.at ? brief(step.end - step.at) : ""));
  if (step.inTeardown) row.prepend(make("span", "faint", "Teardown"));
  if (withNode) row.prepend(make("span", "faint", step.node));
  row.title = step.text;
  return row;
}

/**
 * @param {string} title
 * @param {string} src
 */
function figure(title, src) {
  const picture = Object.assign(make("img", ""), { src, alt: title });
  // Small patterns are enlarged, so that single pixels show.
  picture.onload = () => (picture.height = picture.naturalHeight * Math.max(1, Math.min(4, Math.floor(80 / picture.naturalHeight))));
  return make("figure", "", make("figcaption", "", title), picture);
}

/**
 * The top of the page: how a test ended, and why.
 * @param {import("./run.js").Test} test
 */
export function verdictPanel(test) {
  const facts = [test.script, ...(test.nodes ?? []), brief(test.end - test.start)];
  if (test.verification) facts.push(test.verification);
  for (const { name, value, unit } of test.metrics ?? []) facts.push(`${name} = ${Number(value.toPrecision(6))} ${unit ?? ""}`);
  /** @type {HTMLElement[]} */
  const parts = [make("h2", "", make("span", test.verdict, test.verdict.toUpperCase()), " ", test.name), make("div", "faint", facts.join(" · "))];
  const where = isProblem(test) && test.stack ? `${test.stack[0].file}:${test.stack[0].line}: ` : "";
  const on = isProblem(test) && test.node && (test.nodes ?? []).length > 1 ? `on ${test.node}: ` : "";
  if (test.message) parts.push(make("p", `message ${test.verdict}`, where + on + test.message));
  const callers = where ? (test.stack ?? []).slice(1).map(({ file, line }) => `Called from ${file}:${line}`) : [];
  const notes = [...callers, ...(test.notes ?? [])];
  if (test.flaky) notes.unshift("It passed only on a retry.");
  if (test.tags) notes.push(`Tags: ${test.tags.join(", ")}`);
  if (test.miss) notes.unshift(`Nearest: ${test.miss.cause}`);
  if (test.eventsLeftOut) notes.push(`${test.eventsLeftOut} events of this test are left out to keep this page small: see loot report --test`);
  parts.push(...notes.map((note) => make("p", "message", note)));
  if (test.attachments) parts.push(make("p", "message", "Attached:", ...test.attachments.flatMap((file) => [" ", attachmentLink(file)])));
  const blobs = test.stills ?? {};
  const stills = ["expected", "found", "difference"].filter((name) => blobs[name]);
  if (stills.length > 0) parts.push(make("div", "pictures", ...stills.map((name) => figure(name, blobPicture(blobs[name])))));
  return parts;
}

/**
 * The line beside the screen: what a step found, and where it clicked.
 * @param {import("./run.js").Run} run
 * @param {import("./run.js").Step | undefined} step
 */
export function caption(run, step) {
  /** @type {(HTMLElement | string)[]} */
  const parts = [];
  const { found, acted } = step ?? {};
  if (found?.pattern && Object.hasOwn(run.patterns, found.pattern)) {
    const picture = Object.assign(make("img", ""), { src: "data:image/png;base64," + run.patterns[found.pattern], alt: found.pattern });
    picture.style.cssText = "max-height: 26px; max-width: 160px; vertical-align: middle; margin-right: 6px";
    parts.push(picture);
  }
  if (found?.rect) parts.push(`found at ${found.rect.Min.X}, ${found.rect.Min.Y}${found.engine ? ` by ${found.engine}` : ""} `);
  if (acted?.point) parts.push(`${acted.kind} at ${acted.point.X}, ${acted.point.Y}`);
  return parts;
}

/**
 * An attachment stays a file in the report's folder.
 * @param {string} file
 */
function attachmentLink(file) {
  const link = make("a", "", file.replace(/.*\/\d+-/, ""));
  link.setAttribute("href", `./${file.split("/").map(encodeURIComponent).join("/")}`);
  return link;
}
