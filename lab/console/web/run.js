import { call, get, repeat } from "./api.js";
import { badge, button, card, duration, el, facts, faint, fill, link, outLink, patch, row, table, when } from "./dom.js";
import { filters, nothing, onPage, pageSize, paged, pager } from "./list.js";
import { metricPlots } from "./plot.js";
import { details, evidence, report, verdict } from "./result.js";
import { bar, runBadge, runLength, tally, verdicts } from "./runs.js";
import { draftPath } from "./studio.js";

/** @import {Feed, FullRun, Result, Visit} from "./types.js" */

/** @param {FullRun} run */
function heading(run) {
  /** @param {boolean} failed */
  const rerun = async (failed) => (location.hash = `#/runs/${(await call("POST", `runs/${run.id}/rerun`, { failed })).id}`);
  const done = run.stage === "done";
  const draft = run.spec.suite.match(/^draft (.+)/)?.[1];
  return row(
    el("h1", {}, `Run ${run.id} `, link(`#/runs?${new URLSearchParams({ suite: run.spec.suite })}`, run.spec.suite)), runBadge(run),
    el("span", "push row",
      draft && el("a", { href: `#/${draftPath(draft)}`, className: "button" }, "Open the draft"),
      done && el("a", { href: `api/runs/${run.id}/junit.xml`, download: `run-${run.id}.xml`, className: "button" }, "JUnit"),
      done && run.counts.failed > 0 && el("a", { href: `#/repairs/${run.id}`, className: "button control" }, "Repair patterns"),
      !done && button("Cancel", () => confirm(`Cancel run ${run.id}?`) && call("POST", `runs/${run.id}/cancel`), "control"),
      done && run.project && !["passed", "flaky"].includes(run.verdict ?? "") && button("Run failures again", () => rerun(true), "control"),
      done && run.project && button("Run again", () => rerun(false), "control")));
}

/** @param {FullRun} run @param {Feed} feed */
function summary(run, feed) {
  const params = Object.entries(run.spec.params ?? {}).map(([name, value]) => `${name}=${value}`).join(" ");
  return el("div", "card", el("div", "body",
    facts({
      Tests: tally(run), "New failures": run.new_failures || "", Fixed: run.fixed || "", By: run.by, Submitted: when(run.submitted), Took: runLength(run),
      Commit: run.commit?.slice(0, 12), Parameters: params,
    }),
    run.tests > 0 && bar(run),
    run.message && el("pre", {}, run.message),
    ...feed.running.map((test) => row(badge("running"), test.name, ...(test.nodes ?? []).map((name) => link(`#/nodes/${encodeURIComponent(name)}`, name)))),
    feed.waiting && faint(`Waiting: ${feed.waiting}`)));
}

/** @param {FullRun} run */
function scripts(run) {
  // Those that need attention come first, since a run may have thousands.
  const jobs = (run.jobs ?? []).toSorted((a, b) => Number(!a.fault && a.stage !== "running") - Number(!b.fault && b.stage !== "running"));
  const rows = jobs.slice(0, pageSize).map((job) => [
    el("div", {}, job.file, job.each && faint(` on ${job.each}`), job.message && el("pre", {}, job.message)), badge(job.fault ?? job.stage), job.tests,
    el("div", {}, ...run.attempts.filter((attempt) => attempt.job === job.index).map((attempt) => row(
      outLink(evidence(attempt.id, "report.html"), "Report"),
      el("a", { href: `api/attempts/${attempt.id}/evidence.zip`, download: `attempt-${attempt.id}.zip` }, "Download"),
      faint(attempt.nodes?.join(", "))))),
  ]);
  return card("Scripts", [jobs.length > pageSize && faint(`${pageSize} of ${jobs.length}`)], table(["Script", "State", "Tests", "Evidence"], rows, "None."));
}

/** @param {FullRun} run @param {Result[]} results @param {URLSearchParams} query */
function resultsCard(run, results, query) {
  /** @type {Record<string, Record<string, string>>} */
  const choices = { All: {} };
  if (run.new_failures) choices[`New failures ${run.new_failures}`] = { standing: "new-failure" };
  if (run.fixed) choices[`Fixed ${run.fixed}`] = { standing: "fixed" };
  for (const word of verdicts.filter((counted) => run.counts[counted])) choices[`${word[0].toUpperCase()}${word.slice(1)} ${run.counts[word]}`] = { verdict: word };
  const rows = onPage(results).map((result) => [
    verdict(result), el("div", {}, link(`#/tests/${result.test_id}`, result.name), faint(` ${result.file}`), ...details(result)),
    result.nodes?.join(", "), duration(result.seconds), report(result),
  ]);
  return card("Results", [filters(query, choices)], table(["Verdict", "Test", "Nodes", "Took", ""], rows, nothing(query, "None so far.")), pager(query, results, (result) => result.id));
}

/** @param {Visit} visit */
export function runPage({ signal, id, query }) {
  const path = `runs/${encodeURIComponent(id)}`;
  const [above, plots, below] = [el("div", "stack"), el("div", "plots"), el("div", "stack")];
  const lines = el("pre", "output");
  const partial = faint();
  const output = Object.assign(card("Output", [partial], lines), { hidden: true });
  // Of a long run that is over, a few pages of news are enough for its output and plots.
  const [feedSize, mostKept] = [1000, 5000];
  /** @type {Result[]} */
  const measured = [];
  let [from, after, read, shown] = [0, 0, 0, ""];

  repeat(signal, 500, async () => {
    /** @type {Feed} */
    const feed = await get(`${path}/feed?from=${from}&after=${after}&limit=${feedSize}`, signal);
    from = feed.items.at(-1)?.id ?? from;
    after = feed.items.length < feedSize ? feed.seq : 0;
    const atEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 4;
    lines.append(...feed.items.flatMap(({ line }) => (line === undefined ? [] : `${line}\n`)));
    for (let over = lines.childNodes.length - mostKept; over > 0; over--) lines.firstChild?.remove();
    output.hidden = !lines.firstChild;
    if (atEnd && feed.run.stage !== "done") lines.scrollTop = lines.scrollHeight;
    const fresh = feed.items.flatMap(({ result }) => (result?.metrics ? result : []));
    measured.push(...fresh);
    measured.splice(0, measured.length - mostKept);
    const news = JSON.stringify([feed.run, feed.running, feed.waiting]);
    if (news !== shown) {
      const [run, results] = await Promise.all([get(path, signal), get(`${path}/results?${paged(query)}`, signal)]);
      shown = news;
      patch(above, heading(run), summary(run, feed), resultsCard(run, results, query));
      patch(below, scripts(run));
    }
    // After the heading, so that the page does not come in two jumps.
    if (fresh.length > 0) fill(plots, ...metricPlots(measured, (result) => new Date(result.started).toLocaleTimeString()));
    read += feed.items.length;
    const more = feed.run.stage !== "done" || (after === 0 && read < mostKept);
    if (lines.childNodes.length === mostKept || (!more && after === 0)) fill(partial, "Only a part of it; each script's report has all of its own.");
    return more;
  });
  return [above, plots, output, below];
}
