// Polls the server, and morphs the page to match. One request at a time, so that slow replies still arrive.

import { insertPlaceholders, pointerReleased, withoutLayoutShift } from "./layout_shift.js";
import { sendRequest, Sleeper } from "./net.js";
import { outbox } from "./outbox.js";

const POLL_MS = 2000;
const CLIENT_STATE = ["data-shielded", "open", "style", "checked", "selected"]; // the server knows nothing of these
const sleeper = new Sleeper();
let lastHtml = "";
let isLeaving = false;

// Emits "polled" after each reply, and "rendered" after each update. `problem` is the server's error, if any.
export const live = Object.assign(new EventTarget(), { problem: "" });

export function refresh() {
  lastHtml = ""; // forces a render, since an optimistic update may have been refused
  sleeper.wake();
}

export function navigate(address, replacesHistory) {
  isLeaving = true;
  if (replacesHistory) location.replace(address);
  else location.assign(address);
}

const currentAddress = () => location.origin + location.pathname + location.search;

// False if the reply is out of date already.
async function poll() {
  const [address, replyCount] = [currentAddress(), outbox.replyCount];
  const reply = await sendRequest("GET", address);
  await pointerReleased();
  if (!reply || isLeaving) return true;
  if (replyCount !== outbox.replyCount || address !== currentAddress()) return false;
  live.problem = reply.isOk ? "" : reply.data.error;
  const hasMoved = new URL(reply.address).pathname !== location.pathname;
  if (reply.isOk && hasMoved && !document.querySelector("dialog[open]")) navigate(reply.address, true);
  if (reply.isOk && !hasMoved && reply.text !== lastHtml) render(reply.text);
  live.dispatchEvent(new Event("polled"));
  return true;
}

// idiomorph is a classic script, which base.html loads before the modules.
const MORPH_CALLBACKS = {
  beforeNodeMorphed: (old, fresh) => !(old.hasAttribute?.("data-preserve") && fresh.hasAttribute("data-preserve")),
  beforeAttributeUpdated: (name, node) => !CLIENT_STATE.includes(name) && !(name === "value" && node.nodeName === "INPUT"),
  // An input takes the server's value only as its default. edits.js decides whether that replaces what was typed.
  afterNodeMorphed(old, fresh) {
    if (old.nodeName === "INPUT" && old.defaultValue !== fresh.defaultValue) old.defaultValue = fresh.defaultValue;
  },
};

function render(html) {
  lastHtml = html;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  document.title = fresh.title;
  withoutLayoutShift(() => {
    insertPlaceholders(fresh);
    for (const id of ["bar", "live"]) Idiomorph.morph(document.getElementById(id), fresh.getElementById(id), { callbacks: MORPH_CALLBACKS });
    live.dispatchEvent(new Event("rendered"));
  });
}

export async function startPolling() {
  document.body.classList.add("ready");
  outbox.addEventListener("reply", refresh);
  addEventListener("storage", refresh);
  document.addEventListener("visibilitychange", () => sleeper.wake());
  addEventListener("pageshow", () => {
    isLeaving = false;
    refresh();
  });
  for (;;) {
    if (document.hidden || isLeaving || (await poll())) await sleeper.sleep(POLL_MS);
  }
}
