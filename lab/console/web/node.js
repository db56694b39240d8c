import { call, follow, nodePath } from "./api.js";
import { badge, button, card, el, facts, faint, link, outLink, patch, prompt, row, when } from "./dom.js";
import { drive } from "./drive.js";
import { locatorCard } from "./locator.js";
import { liveScreen } from "./screen.js";
import { studio } from "./studio.js";

/** @import {LabNode, Lease, Visit} from "./types.js" */

/** What only a node's holder may do. @param {(what: string, body: object) => Promise<unknown>} operate */
function controls(operate) {
  const chords = ["Ctrl+Alt+Del", "Alt+Tab", "Alt+F4", "Meta"].map((chord) => button(chord, () => operate("input", { press: [chord] })));
  const actions = ["On", "Off", "Reset", "Shutdown"].map((action) =>
    button(action, () => (action === "On" || confirm(`${action}: are you sure?`)) && operate("power", { action: action.toLowerCase() })));
  return [
    card("Keyboard", [], el("div", "body", row(...chords), prompt({ placeholder: "Text to type", type: "password" }, "Type", (type) => operate("input", { type })))),
    card("Power and media", [], el("div", "body",
      row(...actions),
      prompt({ placeholder: "Image in the lab file" }, "Insert", (image) => operate("media", { image })),
      row(button("Eject", () => operate("media", {}))))),
  ];
}

/** @param {Visit} visit */
export function nodePage({ signal, onLeave, id: name, user }) {
  const path = nodePath(name);
  const { frame, canvas, holdAs } = liveScreen(name, signal);
  const heading = row();
  const about = el("div", "stack");
  const setAside = prompt({ placeholder: "Reason", required: false }, "Set aside", (reason) => call("PUT", `${path}/aside`, { reason }).then(refresh));
  setAside.classList.add("control");
  /** @type {{lease: Lease, stop: () => void, own: boolean} | undefined} */
  let seat;
  /** @type {LabNode | undefined} */
  let node;
  const held = el("fieldset", { className: "stack control", disabled: true },
    locatorCard(name, canvas, signal, () => seat?.lease.id),
    ...controls((what, body) => call("POST", `${path}/${what}?lease=${seat?.lease.id}`, body)));

  /** @param {number} seconds @param {string} note @returns {Promise<Lease>} */
  const reserve = (seconds, note) => call("POST", "leases", { nodes: [name], seconds, note });
  const mine = () => (node?.lease && !node.lease.run && node.lease.holder === user.name ? node.lease : undefined);

  async function takeOver() {
    const reserved = mine();
    const lease = reserved ?? (await reserve(60, "in the console"));
    seat = { lease, own: !reserved, stop: drive(name, lease.id, canvas, (unseated) => leave(unseated)) };
    holdAs(lease.id);
    await refresh();
    show();
    return lease.id;
  }
  const maker = studio(name, canvas, user.name, signal, () => seat?.lease.id, takeOver);

  // A reservation that was made only for driving ends with it, unless another window drives on.
  async function leave(handedOn = false, closing = false) {
    const left = seat;
    seat = undefined;
    left?.stop();
    if (left) holdAs();
    const saving = handedOn || maker.left();
    show();
    // A page that is closing cannot wait, and the end of the lease saves a recording too.
    if (!closing) await saving;
    if (left?.own && !handedOn) await call("DELETE", `leases/${left.lease.id}`, undefined, { keepalive: true }).catch(() => {});
  }

  /** @param {string} text @param {() => Promise<unknown>} action */
  const change = (text, action, className = "") => button(text, () => action().then(refresh), className);

  function show() {
    if (!node) return;
    const { lease, aside } = node;
    held.disabled = !seat;
    setAside.hidden = Boolean(aside);
    const hand = seat ? change("Hand back", () => leave(), "primary") : button("Take over", takeOver, "primary");
    hand.disabled = !seat && (node.standing === "offline" || (Boolean(lease) && !mine()));
    patch(heading,
      el("h1", {}, name), badge(node.standing), ...node.labels.map((label) => el("span", "label", label)),
      faint(seat ? "Keys go to the machine while its screen is outlined. Ctrl+Shift+F6 leaves the screen." : node.detail),
      el("span", "push control", hand));
    patch(about,
      facts({
        Host: node.host, "Held by": lease?.holder, Until: lease?.until && !seat?.own && when(lease.until),
        Run: lease?.run && link(`#/runs/${lease.run}`, `#${lease.run}`), "Set aside": aside,
      }),
      el("div", "row control",
        !lease && change("Reserve for an hour", () => reserve(3600, "")),
        lease && !lease.run && !seat && change("Release", async () => (mine() || confirm(`Take ${name} from ${lease.holder}?`)) && call("DELETE", `leases/${lease.id}`)),
        aside && change("Put back in service", () => call("DELETE", `${path}/aside`))));
  }

  const refresh = follow(signal, path, (/** @type {LabNode} */ answer) => {
    node = answer;
    show();
  });
  onLeave(leave);
  addEventListener("pagehide", () => leave(false, true), { signal });
  const links = el("span", "push row", outLink(`api/${path}/screen.png`, "Screenshot"), link(`#/audit?${new URLSearchParams({ node: name })}`, "Who drove it"));
  return [heading, el("div", "desk", el("div", "card", frame), el("div", "stack", card("Node", [links], el("div", "body", about, setAside)), maker.element, held))];
}
