import { call, follow } from "./api.js";
import { badge, button, card, el, faint, fill, link, patch, row, table, when } from "./dom.js";
import { narrowed, nothing, onPage, paged, pager, withQuery } from "./list.js";
import { runBadge } from "./runs.js";

/** @import {Host, Note, Schedule, Visit} from "./types.js" */

/** @param {number} bytes */
const size = (bytes) => (bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);

/** @param {Visit} visit */
export function labPage({ signal }) {
  const [hosts, schedules] = [el("div"), el("div")];
  const reloaded = faint();
  follow(signal, "hosts", (/** @type {Host[]} */ online) => {
    const rows = online.map((host) => [
      host.name, host.paused ? row(badge("paused"), host.paused) : badge("online"), host.quota && `${size(host.evidence ?? 0)} of ${size(host.quota)}`,
    ]);
    fill(hosts, table(["Host", "State", "Evidence"], rows, "None."));
  });
  const refresh = follow(signal, "schedules", (/** @type {Schedule[]} */ all) => {
    const rows = all.map(({ name, cron, zone, source, next, last, webhook_fault: fault }) => [
      link(`#/runs?${new URLSearchParams({ suite: name })}`, name), el("span", {}, el("code", "whole", cron), faint(` ${zone}`)), el("span", "path", source), when(next),
      last && row(link(`#/runs/${last.id}`, `#${last.id}`), runBadge(last), fault && badge("failed", "webhook failed"), faint(fault)),
      button("Run now", async () => (location.hash = `#/runs/${(await call("POST", `schedules/${encodeURIComponent(name)}/run`)).id}`), "control"),
    ]);
    patch(schedules, table(["Schedule", "When", "Project", "Next", "Last run", ""], rows, "This host's lab file has no schedules."));
  });
  const reload = button("Reload the lab file", async () => {
    reloaded.textContent = "";
    await call("POST", "reload");
    reloaded.textContent = "Reloaded.";
    await refresh();
  }, "control");
  return [row(el("h1", {}, "Lab"), el("span", "push row", reloaded, reload)), card("Schedules", [], schedules), card("Hosts", [], hosts)];
}

/** @param {Visit} visit */
export function auditPage({ signal, query }) {
  const list = el("div", "card");
  follow(signal, `audit?${paged(query)}`, (/** @type {Note[]} */ notes) => {
    const rows = onPage(notes).map((note) => [
      when(note.at), note.by, note.action, row(...(note.nodes ?? []).map((node) => link(withQuery({ node }), node))), faint(note.detail),
    ]);
    patch(list, table(["When", "Who", "What", "Nodes", "Details"], rows, nothing(query, "Nothing yet.")), pager(query, notes, (note) => note.id));
  });
  return [row(el("h1", {}, "Who did what"), narrowed(query, "node")), list];
}
