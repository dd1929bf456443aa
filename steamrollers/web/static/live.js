// Keeps the page as the server would draw it now. One request at a time, so that slow replies still arrive.

import { holdPlaces, morph } from "./morph.js";
import { Alarm, ask } from "./net.js";
import { outbox } from "./outbox.js";
import { fingerLifted, steadily } from "./steady.js";

const POLL_MS = 2000;
const alarm = new Alarm();
let shown = "";
let isLeaving = false;

// "looked" follows each reply, and "drawn" each drawing. `problem` says why the page cannot be drawn.
export const live = Object.assign(new EventTarget(), { problem: "" });

export function refresh() {
  shown = ""; // what was drawn ahead of the server may have been refused
  alarm.ring();
}

export function leaveFor(address, isInPlace) {
  isLeaving = true;
  if (isInPlace) location.replace(address);
  else location.assign(address);
}

const here = () => location.origin + location.pathname + location.search;

// False if the reply is out of date already.
async function look() {
  const [address, answers] = [here(), outbox.answers];
  const reply = await ask("GET", address);
  await fingerLifted();
  if (!reply || isLeaving) return true;
  if (answers !== outbox.answers || address !== here()) return false;
  live.problem = reply.isOk ? "" : reply.data.error;
  const hasMoved = new URL(reply.address).pathname !== location.pathname;
  if (reply.isOk && hasMoved && !document.querySelector("dialog[open]")) leaveFor(reply.address, true);
  if (reply.isOk && !hasMoved && reply.text !== shown) draw(reply.text);
  live.dispatchEvent(new Event("looked"));
  return true;
}

function draw(html) {
  shown = html;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  document.title = fresh.title;
  steadily(() => {
    holdPlaces(fresh);
    for (const id of ["bar", "live"]) morph(document.getElementById(id), fresh.getElementById(id));
    live.dispatchEvent(new Event("drawn"));
  });
}

export async function stayLive() {
  document.body.classList.add("ready");
  outbox.addEventListener("answer", refresh);
  addEventListener("storage", refresh);
  document.addEventListener("visibilitychange", () => alarm.ring());
  addEventListener("pageshow", () => {
    isLeaving = false;
    refresh();
  });
  for (;;) {
    if (document.hidden || isLeaving || (await look())) await alarm.sleep(POLL_MS);
  }
}
