// Photos on their way, each with its progress. A plain file input works without HTTPS.

import { game } from "./edits.js";
import { photos } from "./kept.js";
import { leaveFor } from "./live.js";
import { connection, newKey } from "./net.js";
import { notify, outbox, post, waiting } from "./outbox.js";
import { steadily } from "./steady.js";

const MAX_BYTES = 200_000_000;
const WAITING = parent.site ? "Waiting to read" : "Waiting to send";
const finished = new Map(); // on this page, since photos were last chosen
let keeping = Promise.resolve();

function rowFor(id) {
  const list = document.getElementById("uploads");
  const row = document.getElementById(`upload-${id}`) ?? list.appendChild(document.createElement("li"));
  row.id = `upload-${id}`;
  if (!row.firstChild) row.append(document.createElement("span"), document.createElement("progress"));
  return row;
}

function showWaiting({ id, label }) {
  const [text, bar] = rowFor(id).children;
  const share = connection.isOffline || outbox.trouble ? undefined : outbox.progress.get(id);
  const words = `${share === undefined ? WAITING : share < 1 ? "Sending" : "Reading"} ${label}…`;
  if (text.textContent !== words) text.textContent = words;
  bar.setAttribute("aria-label", `Upload of ${label}`);
  if (share === 1) bar.removeAttribute("value");
  else bar.value = share ?? 0;
}

function show() {
  const list = document.getElementById("uploads");
  if (!list) return;
  const items = waiting.read().filter((item) => item.game === game && !item.edits);
  const ids = [...finished.keys(), ...items.map(({ id }) => id)].map((id) => `upload-${id}`);
  for (const row of [...list.children]) if (!ids.includes(row.id)) row.remove();
  for (const [id, { words, isOk }] of finished) {
    const row = rowFor(id);
    row.className = isOk ? "" : "error";
    if (row.textContent !== words) row.textContent = words;
  }
  items.forEach(showWaiting);
}

function uploadChosen(input) {
  if (!input.matches("[data-upload]") || !input.files.length) return;
  finished.clear();
  const purpose = { replaces: input.dataset.replaces, answers: input.dataset.answers };
  for (const file of input.files) {
    if (file.size > MAX_BYTES) {
      notify(`Not saved: ${file.name}. It is over the limit of 200 MB. Save it smaller.`);
      continue;
    }
    const id = newKey();
    keeping = keeping.then(() => photos.keep(id, file)).then(() => post({ id, game, purpose, label: file.name }));
  }
  input.value = "";
}

outbox.addEventListener("answer", (event) => {
  const { item, reply } = event.detail;
  if (item.edits || item.game !== game) return;
  const { did, notes = [], error } = reply.data;
  const said = `${notes.length ? "" : "✓ "}${item.label}: ${[did, ...notes].filter(Boolean).join(". ")}`;
  const words = reply.isOk ? said : `${item.label} was not added. ${error}`;
  finished.set(item.id, { words, isOk: reply.isOk });
  const { sheet } = document.querySelector("main").dataset;
  if (did && sheet && item.purpose.replaces === sheet && reply.data.sheets.length === 1) {
    leaveFor(reply.data.sheets[0], true);
  }
  if (reply.data.is_shown && !sheet) event.preventDefault(); // the game's page has a card for it
});
outbox.addEventListener("change", () => steadily(show));
document.addEventListener("change", ({ target }) => uploadChosen(target));
document.querySelectorAll("[data-upload]").forEach(uploadChosen); // chosen before this script arrived
show();
