// Sends a blank, a pad file or a map file as soon as it is chosen, and opens its editor.

import { gettext } from "./i18n.js";
import { OFFLINE_ERROR, sendRequest } from "./net.js";

const LEARNING_MS = 90_000;
const form = document.getElementById("teach");
const [progress, problem] = [form.querySelector(".notice"), form.querySelector(".error")];

function showText(line, text) {
  line.textContent = text;
  line.hidden = !text;
}

async function sendChosen(target) {
  if (!target.files?.length) return;
  const body = new FormData(form);
  body.set("file", target.files[0]);
  showText(problem, "");
  const onProgress = (fraction) => showText(progress, fraction < 1 ? gettext("Sending, {percent}%…", { percent: Math.round(100 * fraction) }) : gettext("Looking at it…"));
  onProgress(0);
  const reply = await sendRequest("POST", form.action, { body, workMs: LEARNING_MS, onProgress });
  target.value = "";
  showText(progress, "");
  if (reply?.isOk) location.assign(reply.address);
  else showText(problem, reply ? reply.data.error : OFFLINE_ERROR);
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", ({ target }) => sendChosen(target));
form.querySelectorAll("input").forEach(sendChosen); // chosen before this script loaded
