// Shows the first page of the pad as its options change.

import { rememberForm } from "./form_memory.js";
import { gettext } from "./i18n.js";
import { OFFLINE_ERROR, sendRequest } from "./net.js";
import "./tray.js";

const RETRY_MS = 2000;
const PRINTING_MS = 30_000; // inventing barriers for many games takes a while
const [form, preview, refusal, advice] = ["pad", "preview", "refusal", "advice"].map((id) => document.getElementById(id));
let retry;

const options = () => String(new URLSearchParams(new FormData(form)));

function showOutcome(problem, text = "") {
  refusal.textContent = problem;
  refusal.hidden = !problem;
  advice.textContent = text;
  preview.hidden = form.querySelector("button").disabled = Boolean(problem);
}

function tryAgainSoon(error) {
  showOutcome(gettext("{error} Trying again…", { error: error }));
  clearTimeout(retry);
  retry = setTimeout(update, RETRY_MS);
}

async function update() {
  clearTimeout(retry);
  const requested = options();
  if (!form.checkValidity()) return showOutcome(gettext("Give a whole number of games, from 1 to {max}.", { max: form.games.max }));
  preview.classList.add("outdated");
  const reply = await sendRequest("GET", `${form.dataset.advice}?${requested}`, { workMs: PRINTING_MS });
  if (requested !== options()) return;
  if (!reply || reply.data.retry) return tryAgainSoon(reply?.data.error ?? OFFLINE_ERROR);
  if (!reply.isOk) return showOutcome(reply.data.error);
  showOutcome("", [`${reply.data.summary}.`, ...reply.data.notes].join(" "));
  preview.src = `${form.dataset.preview}?${requested}`;
}

preview.addEventListener("load", () => preview.classList.remove("outdated"));
preview.addEventListener("error", () => tryAgainSoon(gettext("The preview did not arrive.")));
form.addEventListener("input", update);
rememberForm(form);
update();
