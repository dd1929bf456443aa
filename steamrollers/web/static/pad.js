// Shows the first page of the pad as its options change.

import { ask, OFFLINE } from "./net.js";
import "./tray.js";

const RETRY_MS = 2000;
const PRINTING_MS = 30_000; // inventing barriers for many games takes a while
const [form, preview, refusal, advice] = ["pad", "preview", "refusal", "advice"].map((id) => document.getElementById(id));
let retry;

const options = () => String(new URLSearchParams(new FormData(form)));

function settle(problem, words = "") {
  refusal.textContent = problem;
  refusal.hidden = !problem;
  advice.textContent = words;
  preview.hidden = form.querySelector("button").disabled = Boolean(problem);
}

function tryAgainSoon(why) {
  settle(`${why} Trying again…`);
  clearTimeout(retry);
  retry = setTimeout(update, RETRY_MS);
}

async function update() {
  clearTimeout(retry);
  const asked = options();
  if (!form.checkValidity()) return settle(`Give a whole number of games, from 1 to ${form.games.max}.`);
  preview.classList.add("outdated");
  const reply = await ask("GET", `${form.dataset.advice}?${asked}`, { workMs: PRINTING_MS });
  if (asked !== options()) return;
  if (!reply || reply.data.retry) return tryAgainSoon(reply?.data.error ?? OFFLINE);
  if (!reply.isOk) return settle(reply.data.error);
  settle("", [`${reply.data.summary}.`, ...reply.data.notes].join(" "));
  preview.src = `${form.dataset.preview}?${asked}`;
}

preview.addEventListener("load", () => preview.classList.remove("outdated"));
preview.addEventListener("error", () => tryAgainSoon("The preview did not arrive."));
form.addEventListener("input", update);
// After Back, the browser fills the form in again without a word, and only then shows the page.
addEventListener("pageshow", () => setTimeout(update));
