// Starting a game once, however often it is asked for, and searching as one types.

import { KeptList } from "./kept.js";
import { leaveFor, refresh, stayLive } from "./live.js";
import { ask, newKey, OFFLINE } from "./net.js";
import "./tray.js";

const RETRY_MS = 1500;
const start = document.getElementById("start");
const [button, problem] = [start.querySelector("button"), start.querySelector(".error")];
const search = document.getElementById("search");
const title = start.querySelector('[name="title"]');
const draft = new KeptList("title"); // of the game that is not yet started
let key = newKey();

function complain(words) {
  problem.textContent = words;
  problem.hidden = !words;
}

start.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  const body = new FormData(start);
  let reply;
  while (!(reply = await ask("POST", start.action, { body, key }))) {
    complain(`${OFFLINE} Trying again…`);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  complain(reply.isOk ? "" : reply.data.error);
  button.disabled = reply.isOk;
  if (!reply.isOk) return;
  draft.update(() => []);
  leaveFor(reply.address);
});
title.addEventListener("input", () => draft.update(() => [title.value]));
title.value ||= draft.read()[0] ?? "";

addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  button.disabled = false;
  key = newKey();
  if (!draft.read().length) start.reset();
});

search.addEventListener("submit", (event) => event.preventDefault());
search.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(search))}`);
  refresh();
});

stayLive();
