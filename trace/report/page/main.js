import { readAddress, writeAddress } from "./address.js";
import { byId, make, showTabs } from "./dom.js";
import { List } from "./list.js";
import { caption, stepRow, testRow, verdictPanel } from "./panels.js";
import { blobPicture, brief, isProblem, judgedAt, lastBefore, seenAt, stepsOf, unpack } from "./run.js";
import { Screen } from "./screen.js";
import { showLanes } from "./timeline.js";

/** @type {import("./run.js").Run} */
const run = await unpack(0).json();

// How many milliseconds a match or a click stays marked.
const markTime = 600;
const unread = ["This screen was not read.", "loot report --seen reads those of all steps."];

// What is being looked at.
let { test } = readAddress(run.tests);
/** @type {import("./run.js").Step[]} */
let steps = [];
let node = "";
let time = 0;
let playing = false;
let showAgain = () => {};

const sources = new Map(Object.entries(run.sources).map(([file, text]) => [file, text.split(/\r?\n/)]));
const screen = new Screen(/** @type {HTMLCanvasElement} */ (byId("screen").firstElementChild), run.segments);
const testList = new List(byId("tests"), testRow, (chosen) => go({ test: chosen }));
/** @type {List<import("./run.js").Step>} */
const stepList = new List(byId("steps"), (step) => stepRow(step, (test.nodes ?? []).length > 1), (step) => go({ test, step: steps.indexOf(step) }));
/** @type {List<string>} */
const sourceList = new List(byId("source"), (line, i) => {
  const failed = isProblem(test) && test.stack?.some((place) => sources.get(place.file) === sourceList.items && place.line === i + 1);
  return make("div", failed ? "failed" : "", make("span", "faint", String(i + 1)), make("span", "words", line));
});

function showTests() {
  const wanted = byId("search").value.toLowerCase();
  const shown = run.tests.filter((each) => each.name.toLowerCase().includes(wanted) && (isProblem(each) || !byId("only-problems").checked));
  testList.show(shown, shown.indexOf(test));
}

/** @param {import("./address.js").Address} address */
function go(address) {
  writeAddress(run.tests, address);
  followAddress();
}

let followed = "";

function followAddress() {
  followed = location.hash;
  const address = readAddress(run.tests);
  if (address.test !== test || steps.length === 0) chooseTest(address.test);
  play(false);
  const step = steps[address.step ?? -1];
  const failed = steps.find((each) => each.failed);
  if (step) chooseStep(step, address.moment ?? "");
  else if (failed) chooseFailure(failed);
  else seek(test.end);
}

/** @param {import("./run.js").Step} step */
function chooseFailure(step) {
  node = step.node;
  show(judgedAt(test), step, "");
}

/** @param {import("./run.js").Test} chosen */
function chooseTest(chosen) {
  test = chosen;
  steps = stepsOf(test);
  node = test.node || (test.nodes?.[0] ?? "");
  showTests();
  byId("verdict").replaceChildren(...verdictPanel(test));
  Object.assign(byId("scrub"), { min: test.start, max: test.end });
  showLanes(byId("lanes"), run, test, (lane, at) => {
    node = lane;
    seek(at);
  });
  sourceList.items = [];
}

/**
 * @param {import("./run.js").Step} step
 * @param {string} moment
 */
function chooseStep(step, moment) {
  node = step.node || node;
  const action = step.acted?.at ?? step.found?.at ?? step.end;
  show({ Before: step.at, Action: action }[moment] ?? step.end, step, moment);
}

/** @param {number} at */
function seek(at) {
  const last = lastBefore(steps, at, (step) => step.at);
  const current = steps.findLast((step, i) => i <= last && step.node === node && step.kind === "step" && (!step.nested || step.end >= at));
  show(at, current, "");
}

/**
 * @param {number} at
 * @param {import("./run.js").Step | undefined} step
 * @param {string} moment the tab that was chosen, or "" while moving through time
 */
function show(at, step, moment) {
  time = Math.min(Math.max(at, test.start), test.end);
  byId("scrub").value = String(time);
  byId("clock").textContent = brief(time - test.start);
  byId("lanes").style.setProperty("--now", `${(100 * (time - test.start)) / (test.end - test.start)}%`);
  showTabs(byId("moments"), step ? ["Before", "Action", "After"] : [], moment, (name) => step && go({ test, step: steps.indexOf(step), moment: name }));
  showTabs(byId("nodes"), (test.nodes ?? []).length > 1 ? (test.nodes ?? []) : [], node, (name) => {
    node = name;
    seek(time);
  });
  stepList.show(steps, step ? steps.indexOf(step) : -1);
  byId("caption").replaceChildren(...caption(run, step));

  const atFailure = isProblem(test) && time === judgedAt(test) && node === (test.node ?? "");
  const place = (atFailure ? test.stack?.[0] : undefined) ?? step?.place ?? { file: test.script, line: 0 };
  const seeing = byId("seen").ariaPressed === "true";
  const items = seeing ? seenAt(run, node, time) : undefined;
  byId("source-name").textContent = seeing ? "Lines and gadgets" : place.file;
  if (seeing) sourceList.show(items?.map((item) => item.words) ?? unread, -1);
  else sourceList.show(sources.get(place.file) ?? [], place.line - 1);
  showAgain = () => show(at, step, moment);

  // In the film a mark outlasts its step, which is mostly over too soon to be seen.
  const since = time - markTime * (playing ? Number(byId("speed").value) : 1);
  /** @param {"found" | "acted"} kind */
  const marked = (kind) => {
    if (moment !== "") return moment === "Action" ? step?.[kind] : undefined;
    if (atFailure) return undefined;
    return steps.findLast((each) => each.node === node && (each[kind]?.rect ?? each[kind]?.point) && each[kind] && each[kind].at <= time && each[kind].at > since)?.[kind];
  };
  screen.show({
    node,
    time,
    items,
    still: atFailure && test.stills?.screen ? blobPicture(test.stills.screen) : undefined,
    missed: atFailure ? [...(test.marks ?? []), ...(test.miss?.nearest ? [test.miss.nearest] : [])] : [],
    found: marked("found")?.rect,
    point: marked("acted")?.point,
  });
}

let nextFrame = 0;

/** @param {boolean} on */
function play(on) {
  playing = on;
  byId("play").textContent = on ? "Pause" : "Play";
  cancelAnimationFrame(nextFrame);
  if (!on) return;
  if (time >= test.end) time = test.start;
  let last = performance.now();
  const advance = () => {
    const now = performance.now();
    seek(time + (now - last) * Number(byId("speed").value));
    last = now;
    if (time < test.end) nextFrame = requestAnimationFrame(advance);
    else play(false);
  };
  advance();
}

document.title = `${run.totals} · Lootrig report`;
byId("totals").textContent = run.totals;
byId("totals").className = run.tests.some(isProblem) ? "failed" : "passed";
byId("when").textContent = `${new Date(run.started).toLocaleString()} · ${brief(run.length)}`;
if (test) {
  byId("search").oninput = byId("only-problems").onchange = showTests;
  byId("scrub").oninput = () => seek(Number(byId("scrub").value));
  byId("zoom").onclick = () => (byId("zoom").ariaPressed = String(screen.toggleZoom()));
  byId("seen").onclick = () => {
    byId("seen").ariaPressed = String(byId("seen").ariaPressed === "false");
    showAgain();
  };
  byId("play").onclick = () => play(!playing);
  addEventListener("hashchange", () => location.hash === followed || followAddress());
  followAddress();
}
