// The test and the step that are shown live in the page's address, so that they can be sent to someone.
import { isProblem } from "./run.js";

/** @typedef {{test: import("./run.js").Test, step?: number, moment?: string}} Address */

/**
 * A test is named, with its number among those of that name unless it is the last. Without one, the first failure is meant.
 * @param {import("./run.js").Test[]} tests
 * @returns {Address}
 */
export function readAddress(tests) {
  const parts = new URLSearchParams(location.hash.slice(1));
  const named = tests.filter((test) => test.name === parts.get("test")).at(Number(parts.get("number")) - 1);
  if (!named) return { test: tests.find(isProblem) ?? tests[0] };
  return { test: named, step: Number(parts.get("step")) - 1, moment: parts.get("moment") ?? "Action" };
}

/**
 * @param {import("./run.js").Test[]} tests
 * @param {Address} address
 */
export function writeAddress(tests, { test, step, moment }) {
  const [parts, namesakes] = [new URLSearchParams({ test: test.name }), tests.filter((other) => other.name === test.name)];
  if (namesakes.at(-1) !== test) parts.set("number", String(namesakes.indexOf(test) + 1));
  if (step !== undefined) parts.set("step", String(step + 1));
  if (moment) parts.set("moment", moment);
  location.hash = String(parts);
}
