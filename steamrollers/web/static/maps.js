// Sends a blank, a pad file or a map file as soon as it is chosen, and opens its editor.

import { ask, OFFLINE } from "./net.js";

const LEARNING_MS = 90_000;
const form = document.getElementById("teach");
const [progress, problem] = [form.querySelector(".notice"), form.querySelector(".error")];

function say(line, words) {
  line.textContent = words;
  line.hidden = !words;
}

async function sendChosen(target) {
  if (!target.files?.length) return;
  const body = new FormData(form);
  body.set("file", target.files[0]);
  say(problem, "");
  const onProgress = (share) => say(progress, share < 1 ? `Sending, ${Math.round(100 * share)}%…` : "Looking at it…");
  onProgress(0);
  const reply = await ask("POST", form.action, { body, workMs: LEARNING_MS, onProgress });
  target.value = "";
  say(progress, "");
  if (reply?.isOk) location.assign(reply.address);
  else say(problem, reply ? reply.data.error : OFFLINE);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => sendChosen(target));
form.querySelectorAll("input").forEach(sendChosen); // chosen before this script arrived
