import { follow } from "./api.js";
import { badge, card, duration, el, facts, faint, fill, link, patch, prompt, row, table, when } from "./dom.js";
import { filters, narrowed, nothing, onPage, paged, pager, withQuery } from "./list.js";
import { durationPlot, metricPlots } from "./plot.js";
import { details, report, verdict } from "./result.js";

/** @import {Result, Test, Visit} from "./types.js" */

/** @param {Test} test */
const strip = (test) => el("div", "strip", ...test.recent.map((word) => el("i", { className: `tone ${word}`, title: word })));

/** @param {Test} test */
const standing = (test) => row(test.standing && !(test.flaky && test.standing === "passing") && badge(test.standing), test.flaky && badge("flaky"));

/** @param {Test} test */
const place = (test) => test.file + (test.each ? ` on ${test.each}` : "");

/** @param {Visit} visit */
export function testsPage({ signal, query }) {
  const list = el("div");
  follow(signal, `tests?${paged(query)}`, (/** @type {Test[]} */ tests) => {
    const rows = onPage(tests).map((test) => [
      el("div", {}, link(`#/tests/${test.id}`, test.name), faint(["", place(test), ...(test.tags ?? []).map((tag) => `#${tag}`)].join(" "))), link(withQuery({ suite: test.suite }), test.suite),
      standing(test), strip(test), duration(test.seconds), link(`#/runs/${test.run}`, `#${test.run}`),
    ]);
    const key = (/** @type {Test} */ test) => (query.has("search") ? test.id : test.result);
    patch(list, table(["Test", "Suite", "Standing", "Latest runs", "Usually takes", "Last run"], rows, nothing(query, "No tests yet.")), pager(query, tests, key));
  });
  const search = prompt({ type: "search", placeholder: "Test or file name", minLength: 3 }, "Search", (text) => (location.hash = withQuery({ search: text })));
  const choices = { All: {}, "New failures": { standing: "new-failure" }, "Still failing": { standing: "failing" }, Fixed: { standing: "fixed" }, Known: { standing: "known" }, Flaky: { flaky: "true" } };
  return [
    row(el("h1", {}, "Tests"), narrowed(query, "suite"), narrowed(query, "search"), el("span", "push", search)),
    card("Latest first", [filters(query, choices)], list),
  ];
}

/** @param {Visit} visit */
export function testPage({ signal, id, query }) {
  const path = `tests/${encodeURIComponent(id)}`;
  const [about, plots, list] = [el("div", "stack"), el("div", "plots"), el("div")];
  follow(signal, path, (/** @type {Test} */ test) => {
    const known = facts({ Suite: test.suite, Script: place(test), Tags: test.tags?.join(", "), "Usually takes": duration(test.seconds), "Latest runs": strip(test) });
    fill(about, row(el("h1", {}, test.name), standing(test)), el("div", "card", el("div", "body", known)));
  });
  follow(signal, `${path}/results?${paged(query)}`, (/** @type {Result[]} */ results) => {
    const caption = (/** @type {Result} */ result) => `run ${result.run}`;
    fill(plots, durationPlot(onPage(results).toReversed(), caption), ...metricPlots(onPage(results).toReversed(), caption));
    const rows = onPage(results).map((result) => [
      verdict(result), el("div", {}, link(`#/runs/${result.run}`, `#${result.run}`), ...details(result)),
      when(result.started), result.nodes?.join(", "), duration(result.seconds), report(result),
    ]);
    patch(list, table(["Verdict", "Run", "Started", "Nodes", "Took", ""], rows, "None."), pager(query, results, (result) => result.id));
  });
  return [about, plots, card("Results", [], list)];
}
