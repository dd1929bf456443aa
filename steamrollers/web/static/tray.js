// The status bar at the bottom of the screen: saved, saving or offline, notices of refused changes, and Undo.

import { gettext, ngettext } from "./i18n.js";
import { shield, withoutLayoutShift } from "./layout_shift.js";
import { live, navigate } from "./live.js";
import { connection, OFFLINE_ERROR } from "./net.js";
import { enqueue, notices, outbox, undos } from "./outbox.js";
import { isAllStored, pending, StoredList } from "./storage.js";

const UNDONE_MS = 30_000;
const game = document.querySelector("main").dataset.game;
const [tray, list, state, undoable, undo] = ["tray", "notices", "state", "undoable", "undo"].map((id) => document.getElementById(id));
const undone = new StoredList("undone"); // an undo may lead to another page, which must still report it
let offered, awaitedDownload;

function currentState(count) {
  if (connection.isOffline && !count) return ["offline", gettext("Offline: this page may be out of date")];
  if (connection.isOffline && isAllStored()) {
    return ["offline", ngettext("Offline: {count} change kept on this phone, to send", "Offline: {count} changes kept on this phone, to send", count)];
  }
  const error = connection.isOffline ? OFFLINE_ERROR : outbox.error;
  if (count && error) return ["offline", ngettext("{count} change not saved yet. {error}", "{count} changes not saved yet. {error}", count, { error })];
  if (count) return ["waiting", ngettext("Saving {count} change…", "Saving {count} changes…", count)];
  if (live.problem) return ["offline", live.problem];
  if (notices.read().length) return ["offline", gettext("See the message above")];
  return live.isStale ? ["stale", gettext("Updating…")] : ["saved", savedText()];
}

function savedText() {
  const [last] = undone.read();
  const isRecent = last && last.game === game && Date.now() - last.at < UNDONE_MS;
  return isRecent ? gettext("✓ Undone: {change}", { change: last.label }) : gettext("✓ Saved");
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text; // a screen reader would say it again
}

function showNotices() {
  const current = notices.read();
  for (const row of [...list.children]) if (!current.some(({ id }) => id === row.dataset.id)) row.remove();
  for (const { id, text } of current) {
    const row = [...list.children].find((other) => other.dataset.id === id) ?? list.appendChild(document.createElement("li"));
    row.dataset.id = id;
    if (!row.firstChild) row.append(document.createElement("span"), document.createElement("button"));
    setText(row.firstChild, text);
    setText(row.lastChild, gettext("OK"));
  }
}

function showUndo(items) {
  const last = undos.read().findLast((entry) => entry.game === game);
  const isBusy = items.some((item) => item.game === game && item.edits);
  // After a refusal, a second tap is meant as a retry, but would take back an older change.
  const isRefused = notices.read().some((notice) => notice.undoIn === game);
  if (last?.id !== offered?.id) shield(undo);
  offered = last;
  undo.disabled = !last || isBusy || isRefused;
  setText(undoable, isBusy ? items.findLast((item) => item.edits).label : last && !isRefused ? gettext("Undo takes back: {change}", { change: last.did }) : "");
}

function show() {
  const items = pending.read();
  const [kind, text] = currentState(items.length);
  tray.dataset.state = kind;
  tray.hidden = !undo && ["saved", "stale"].includes(kind);
  setText(state, text);
  showNotices();
  if (undo) showUndo(items);
}

undo?.addEventListener("click", () => enqueue({ game, edits: offered.undo, undoes: offered.id, label: offered.did }));

list.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  notices.remove(target.parentNode.dataset.id);
  shield(document.querySelector("main")); // a second tap would land on what the notice covered
  withoutLayoutShift(show);
});

function stopWaiting() {
  awaitedDownload = null;
  document.querySelector("a.waiting")?.classList.remove("waiting");
}

// A download holds what is saved, so it waits for the changes that are on their way.
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-after-saving]") && event.target.closest("a");
  if (event.target.closest("a") && !link) stopWaiting();
  if (!link || !pending.read().length) return;
  event.preventDefault();
  awaitedDownload = link.href;
  link.classList.add("waiting");
});
outbox.addEventListener("change", () => {
  if (!awaitedDownload || pending.read().length) return;
  location.assign(awaitedDownload);
  stopWaiting();
});

outbox.addEventListener("started", ({ detail }) => detail.endsWith(`/${game}`) || navigate(detail));
outbox.addEventListener("reply", ({ detail: { item, reply } }) => {
  undone.update(() => (reply.isOk && item.undoes ? [{ game: item.game, label: item.label, at: Date.now() }] : []));
});
outbox.addEventListener("change", () => withoutLayoutShift(show));
connection.addEventListener("change", show);
live.addEventListener("polled", show);
show();
