import { follow } from "./api.js";
import { badge, card, duration, el, faint, link, patch, row, table, when } from "./dom.js";
import { filters, narrowed, nothing, onPage, paged, pager } from "./list.js";

/** @import {Run, Visit} from "./types.js" */

export const verdicts = ["passed", "skipped", "known", "flaky", "failed", "wrong", "interrupted", "broken", "cancelled", "timed-out"];

/** @param {Run} run */
const left = (run) => Object.values(run.counts).reduce((rest, count) => rest - count, run.tests);

/** @param {Run} run */
export function bar(run) {
  const parts = [...verdicts, "rest"].map((verdict) => {
    const count = verdict === "rest" ? left(run) : run.counts[verdict];
    const part = el("i", `tone ${verdict}`);
    part.style.flexGrow = String(count);
    return count > 0 && part;
  });
  return el("div", "bar", ...parts);
}

/** @param {Run} run */
export function tally(run) {
  const parts = verdicts.filter((verdict) => run.counts[verdict]).map((verdict) => `${run.counts[verdict]} ${verdict}`);
  if (left(run) > 0) parts.push(`${left(run)} ${run.stage === "done" ? "not run" : "to go"}`);
  if (run.left_out) parts.push(`scripts left out by the budget: ${run.left_out}`);
  return parts.join(", ");
}

/** @param {Run} run */
export const runBadge = (run) => (run.stage !== "done" && run.verdict ? badge("running", "stopping") : badge(run.verdict ?? run.stage));

/** @param {Run} run */
export const runLength = (run) => run.started && run.ended && duration((Date.parse(run.ended) - Date.parse(run.started)) / 1000);

/** @param {Visit} visit */
export function runsPage({ signal, query }) {
  const list = el("div");
  follow(signal, `runs?${paged(query)}`, (/** @type {Run[]} */ runs) => {
    const rows = onPage(runs).map((run) => [
      link(`#/runs/${run.id}`, `#${run.id} ${run.spec.suite}`), runBadge(run), bar(run), faint(tally(run) || run.message?.slice(0, 80)),
      run.by, when(run.submitted), runLength(run),
    ]);
    patch(list, table(["Run", "State", "Tests", "Results", "By", "Submitted", "Took"], rows, nothing(query, "No runs yet. Send one with loot submit.")), pager(query, runs, (run) => run.id));
  });
  const choices = {
    All: {}, Queued: { standing: "queued" }, Running: { standing: "running" }, Failed: { standing: verdicts.slice(verdicts.indexOf("failed")).join() },
    Broken: { standing: "broken" }, Flaky: { standing: "flaky" }, Passed: { standing: "passed" },
  };
  return [row(el("h1", {}, "Runs"), narrowed(query, "suite")), card("Newest first", [filters(query, choices)], list)];
}
