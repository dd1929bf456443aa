// Queues the chosen photos, and shows each upload's progress. A plain file input works without HTTPS.

import { game } from "./edits.js";
import { gettext } from "./i18n.js";
import { withoutLayoutShift } from "./layout_shift.js";
import { isTyping, navigate } from "./live.js";
import { connection, newKey } from "./net.js";
import { enqueue, notify, outbox, pending } from "./outbox.js";
import { photos } from "./storage.js";

const MAX_BYTES = 200_000_000;
const finished = new Map(); // on this page, since photos were last chosen
let storing = Promise.resolve();

function rowFor(id) {
  const list = document.getElementById("uploads");
  const row = document.getElementById(`upload-${id}`) ?? list.appendChild(document.createElement("li"));
  row.id = `upload-${id}`;
  if (!row.firstChild) row.append(document.createElement("span"), document.createElement("progress"));
  return row;
}

function progressText(file, fraction) {
  if (fraction !== undefined) return fraction < 1 ? gettext("Sending {file}…", { file }) : gettext("Reading {file}…", { file });
  return parent.site ? gettext("Waiting to read {file}…", { file }) : gettext("Waiting to send {file}…", { file });
}

function showPending({ id, label }) {
  const [caption, bar] = rowFor(id).children;
  const fraction = connection.isOffline || outbox.error ? undefined : outbox.progress.get(id);
  const text = progressText(label, fraction);
  if (caption.textContent !== text) caption.textContent = text;
  bar.setAttribute("aria-label", gettext("Upload of {file}", { file: label }));
  if (fraction === 1) bar.removeAttribute("value");
  else bar.value = fraction ?? 0;
}

function show() {
  const list = document.getElementById("uploads");
  if (!list) return;
  const items = pending.read().filter((item) => item.game === game && !item.edits);
  const ids = [...finished.keys(), ...items.map(({ id }) => id)].map((id) => `upload-${id}`);
  for (const row of [...list.children]) if (!ids.includes(row.id)) row.remove();
  for (const [id, { text, isOk }] of finished) {
    const row = rowFor(id);
    row.className = isOk ? "" : "error";
    if (row.textContent !== text) row.textContent = text;
  }
  items.forEach(showPending);
}

function uploadChosen(input) {
  if (!input.matches("[data-upload]") || !input.files.length) return;
  finished.clear();
  const purpose = { replaces: input.dataset.replaces, answers: input.dataset.answers };
  for (const file of input.files) {
    if (file.size > MAX_BYTES) {
      notify(`too-large ${file.name}`, gettext("Not saved: {file}. It is over the limit of 200 MB. Save it smaller.", { file: file.name }));
      continue;
    }
    const id = newKey();
    storing = storing.then(() => photos.put(id, file)).then(() => enqueue({ id, game, purpose, label: file.name }));
  }
  input.value = "";
}

outbox.addEventListener("reply", (event) => {
  const { item, reply } = event.detail;
  if (item.edits || item.game !== game) return;
  const { did, notes = [], error } = reply.data;
  const summary = `${notes.length ? "" : "✓ "}${item.label}: ${[did, ...notes].filter(Boolean).join(". ")}`;
  const { sheet } = document.querySelector("main").dataset;
  const hasCard = reply.data.is_shown && !sheet; // on the game's page
  const text = reply.isOk ? summary : gettext("{file} was not added. {error}", { file: item.label, error: hasCard ? "" : error });
  finished.set(item.id, { text, isOk: reply.isOk });
  if (did && sheet && item.purpose.replaces === sheet && reply.data.sheets.length === 1 && !isTyping()) {
    navigate(reply.data.sheets[0], true);
  }
  if (hasCard) event.preventDefault();
});
outbox.addEventListener("change", () => withoutLayoutShift(show));
document.addEventListener("change", ({ target }) => uploadChosen(target));
document.querySelectorAll("[data-upload]").forEach(uploadChosen); // chosen before this script loaded
show();
