// The strip at the foot of the screen: what is saved, waiting or offline, what was refused, and Undo.

import { KeptList } from "./kept.js";
import { live } from "./live.js";
import { connection } from "./net.js";
import { notices, outbox, post, undos, waiting } from "./outbox.js";
import { shield, steadily } from "./steady.js";

const UNDONE_MS = 30_000;
const game = document.querySelector("main").dataset.game;
const [tray, list, state, undoable, undo] = ["tray", "notices", "state", "undoable", "undo"].map((id) =>
  document.getElementById(id),
);
const undone = new KeptList("undone"); // an undo may lead to another page, which must still tell of it
let offered;

function stateNow(items) {
  const some = items.length === 1 ? "1 change" : `${items.length} changes`;
  if (connection.isOffline) {
    return ["offline", items.length ? `Offline: ${some} kept on this phone, to send` : "Offline: this page may be out of date"];
  }
  if (items.length && outbox.trouble) return ["offline", `${some} not saved yet. ${outbox.trouble}`];
  if (items.length) return ["waiting", `Saving ${some}…`];
  if (live.problem) return ["offline", live.problem];
  return notices.read().length ? ["offline", "See the message above"] : ["saved", lastWord()];
}

function lastWord() {
  const [last] = undone.read();
  return last && last.game === game && Date.now() - last.at < UNDONE_MS ? `✓ Undone: ${last.label}` : "✓ Saved";
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // a screen reader would say it again
}

function showNotices() {
  const wanted = notices.read();
  for (const row of [...list.children]) if (!wanted.some(({ text }) => text === row.firstChild.textContent)) row.remove();
  for (const { id, text } of wanted) {
    if ([...list.children].some((row) => row.dataset.id === id)) continue;
    const row = list.appendChild(document.createElement("li"));
    row.dataset.id = id;
    row.appendChild(document.createElement("span")).textContent = text;
    row.appendChild(document.createElement("button")).textContent = "OK";
  }
}

function showUndo(items) {
  const last = undos.read().findLast((entry) => entry.game === game);
  const isBusy = items.some((item) => item.game === game && item.edits);
  if (last?.id !== offered?.id) shield(undo);
  offered = last;
  undo.disabled = !last || isBusy;
  setText(undoable, isBusy ? items.findLast((item) => item.edits).label : last ? `Undo takes back: ${last.did}` : "");
}

function show() {
  const items = waiting.read();
  const [kind, words] = stateNow(items);
  tray.dataset.state = kind;
  tray.hidden = !undo && kind === "saved";
  setText(state, words);
  showNotices();
  if (undo) showUndo(items);
}

undo?.addEventListener("click", () => post({ game, edits: offered.undo, undoes: offered.id, label: offered.did }));

list.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  notices.drop(target.parentNode.dataset.id);
  shield(document.querySelector("main")); // which the notice has covered
  steadily(show);
});

outbox.addEventListener("answer", ({ detail: { item, reply } }) => {
  undone.update(() => (reply.isOk && item.undoes ? [{ game: item.game, label: item.label, at: Date.now() }] : []));
});
outbox.addEventListener("change", () => steadily(show));
connection.addEventListener("change", show);
live.addEventListener("looked", show);
show();
