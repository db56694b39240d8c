// The parts of a result's row, in a run's table and in a test's.
import { badge, el, faint, outLink, row } from "./dom.js";

/** @import {Result} from "./types.js" */

/** @param {number} attempt @param {string} file */
export const evidence = (attempt, file) => `api/attempts/${attempt}/evidence/${file.split("/").map(encodeURIComponent).join("/")}`;

/** @param {Result} result */
export function verdict(result) {
  const news = !result.superseded && (result.standing === "new-failure" || result.standing === "fixed") && result.standing;
  return row(badge(result.verdict), news && badge(news, news === "fixed" ? news : "new"), result.superseded && faint("tried again"));
}

/** @param {Result} result */
export function details({ message, stack, miss, pictures, attachments, tags, row: tableRow, attempt, verdict: word }) {
  const place = stack?.[0];
  const lines = [message, place && `${place.file}:${place.line}  ${place.source?.trim() ?? ""}`, miss && `nearest: ${miss.cause}`, message && tableRow && `row: ${tableRow}`].filter(Boolean);
  const shown = (word === "passed" ? [] : (pictures ?? [])).slice(0, 4).map((picture) => {
    const image = el("img", { src: evidence(attempt, picture), alt: picture, loading: "lazy" });
    // The quota may have taken it.
    image.onerror = () => image.remove();
    return outLink(image.src, image);
  });
  const extras = [...(tags ?? []).map((tag) => faint(`#${tag}`)), ...(attachments ?? []).map((file) => outLink(evidence(attempt, file), file.replace(/.*\/\d+-/, "")))];
  return [lines.length > 0 && el("pre", {}, lines.join("\n")), shown.length > 0 && el("div", "row pictures", ...shown), extras.length > 0 && row(...extras)];
}

/** The tries of a test share its name, which alone means the last. @param {Result} result */
export function report({ attempt, name, superseded, try: number }) {
  const address = new URLSearchParams(superseded ? { test: name, number: String(number) } : { test: name });
  return outLink(`${evidence(attempt, "report.html")}#${address}`, "Report");
}
