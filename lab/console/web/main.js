import { Refusal, call, complain, get } from "./api.js";
import { button, card, el, faint, fill, prompt } from "./dom.js";
import { draftPage, draftsPage } from "./drafts.js";
import { auditPage, labPage } from "./lab.js";
import { nodePage } from "./node.js";
import { repairsPage } from "./repairs.js";
import { runPage } from "./run.js";
import { runsPage } from "./runs.js";
import { testPage, testsPage } from "./tests.js";
import { wallPage } from "./wall.js";

/** @import {User, Visit} from "./types.js" */

/** Each section's list, and its page for one item. @type {Map<string, ((visit: Visit) => HTMLElement[])[]>} */
const sections = new Map([
  ["nodes", [wallPage, nodePage]],
  ["runs", [runsPage, runPage]],
  ["tests", [testsPage, testPage]],
  ["drafts", [draftsPage, draftPage]],
  ["repairs", [runsPage, repairsPage]],
  ["lab", [labPage]],
  ["audit", [auditPage]],
]);

const [main, nav, account] = ["main", "nav", "#user"].map((selector) => /** @type {HTMLElement} */ (document.querySelector(selector)));
let leaving = new AbortController();
/** @type {(() => Promise<unknown>)[]} */
const farewells = [];

/** Leaves the page, and settles once it has saved and freed what it had. */
function leave() {
  leaving.abort();
  leaving = new AbortController();
  return Promise.all(farewells.splice(0).map((farewell) => farewell().catch(complain)));
}

/** @param {string} part */
function decoded(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** @param {User} user */
function route(user) {
  leave();
  complain();
  const [path, query] = location.hash.slice(2).split("?");
  const [section, id = ""] = (path || "nodes").split("/").map(decoded);
  for (const tab of nav.querySelectorAll("a")) tab.ariaCurrent = tab.hash === `#/${section === "repairs" ? "runs" : section}` ? "page" : null;
  document.title = [id, section, "Lootrig"].filter(Boolean).join(" · ");
  const page = sections.get(section)?.[id ? 1 : 0];
  const parts = page?.({ signal: leaving.signal, onLeave: (farewell) => farewells.push(farewell), id, query: new URLSearchParams(query), user }) ?? [el("h1", {}, "There is no such page")];
  fill(main, el("div", "stack", ...parts));
}

/** @param {User} user */
function enter(user) {
  // A link to a report or a picture leads here when its reader is not signed in.
  const next = new URLSearchParams(location.search).get("next");
  if (next?.startsWith("api/")) {
    location.replace(next + location.hash);
    return;
  }
  nav.hidden = false;
  document.body.classList.toggle("viewer", user.role === "view");
  const signOut = button("Sign out", () => leave().then(() => call("DELETE", "session")).then(() => location.reload()));
  fill(account, el("span", {}, user.role === "view" ? `${user.name} (viewing only)` : user.name), signOut);
  addEventListener("hashchange", () => route(user));
  route(user);
}

function askForToken() {
  const form = prompt({ type: "password", placeholder: "Token", autocomplete: "current-password", autofocus: true }, "Sign in", async (token) => {
    const wrong = new Error("That is not one of this daemon's tokens.");
    if (/[^!-~]/.test(token.trim())) throw wrong; // a header could not carry it
    enter(await call("POST", "session", undefined, { headers: { Authorization: `Bearer ${token.trim()}` } }).catch((error) => {
      throw error.status === 401 ? wrong : error;
    }));
  });
  const help = faint("The daemon keeps one in the file ", el("code", {}, "token"), " of its data folder. ", el("code", {}, "loot tokens add"), " makes more.");
  fill(main, el("div", "sign-in", el("h1", "unseen", "Lootrig"), card("Sign in to the lab", [], el("div", "body", form, help))));
}

get("session").then(enter, (error) => (error instanceof Refusal && error.status === 401 ? askForToken() : complain(error)));
