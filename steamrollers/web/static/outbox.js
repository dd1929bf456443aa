// A persistent queue of changes, each retried by whichever page is open until the server accepts or refuses it.
// Each has an idempotency key, so one whose reply was lost applies only once. Every page loads this.

import { gettext } from "./i18n.js";
import { cancelRequest, connection, root, sendRequest, Sleeper } from "./net.js";
import { newKey, pending, photos, StoredList } from "./storage.js";

const RETRY_MS = [500, 1000, 2000, 4000];
const TYPING_PAUSE_MS = 600;
const IDLE_MS = 5000;
const READING_MS = 20_000; // a photo's reply takes this much longer
const LEARNING_MS = 90_000;
const MAX_UNDOS = 200;
const MAX_NOTICES = 20;
const LOST_PHOTO = { data: { error: gettext("The page was closed before the phone had stored it. Choose it again.") } };
const UNREACHABLE_PHOTO = { data: { retry: true, error: gettext("The browser’s storage does not answer. Trying again…") } };

export const undos = new StoredList("undos");
export const notices = new StoredList("notices");

// Emits "change" when anything that a page shows has changed, "reply" when an item is accepted or refused, and
// "started" when a game has been started for a photo.
export const outbox = Object.assign(new EventTarget(), { replyCount: 0, error: "", progress: new Map() });

const queues = { edits: new Sleeper(), photos: new Sleeper() }; // a tap need not wait behind an upload
const queueOf = (item) => (item.edits ? "edits" : "photos");
const emitChange = () => outbox.dispatchEvent(new Event("change"));

export function enqueue(item) {
  const id = item.id ?? newKey();
  pending.add({ ...item, id });
  queues[queueOf(item)].wake();
  emitChange();
  if (!item.edits) photos.settled().then(emitChange);
  return id;
}

// Typing in one field is one change, for as long as it has not been sent.
export function enqueueTyping(item) {
  const last = pending.read().findLast((other) => other.edits);
  const isUnsent = last && last.visit === item.visit && !last.isSent;
  if (isUnsent) pending.remove(last.id);
  const edits = isUnsent ? [{ ...item.edits[0], was: last.edits[0].was }] : item.edits;
  enqueue({ ...item, edits, notBefore: Date.now() + TYPING_PAUSE_MS });
}

export function cancel(id) {
  pending.remove(id);
  photos.remove(id);
  cancelRequest(id);
  outbox.error = "";
  wake();
  emitChange();
}

// A notice replaces an earlier one with the same id. `undoIn` is the game whose Undo was refused.
export function notify(id, text, undoIn) {
  notices.remove(id);
  notices.add({ id, text, undoIn }, MAX_NOTICES);
  emitChange();
}

async function sendAll(queue) {
  let failures = 0;
  for (;;) {
    const [item, next] = pending.read().filter((other) => queueOf(other) === queue);
    const delayMs = next ? 0 : (item?.notBefore ?? 0) - Date.now();
    if (!item || (delayMs > 0 && delayMs < IDLE_MS)) {
      await queues[queue].sleep(item ? delayMs : IDLE_MS);
      continue;
    }
    if (item.notBefore && !item.isSent) pending.amend(item.id, { isSent: true });
    const reply = await (item.edits ? sendEdits(item) : sendPhoto(item));
    const isWanted = pending.has(item.id); // not cancelled, nor finished by another tab
    const shouldRetry = isWanted && (!reply || reply.data.retry || reply.status === 403 || reply.status > 500);
    outbox.error = shouldRetry ? (reply?.data.error ?? "") : "";
    outbox.progress.delete(item.id);
    if (!shouldRetry) outbox.replyCount += 1;
    if (!shouldRetry && isWanted) finish(item, reply);
    emitChange();
    failures = shouldRetry ? failures + 1 : 0;
    if (failures) await queues[queue].sleep(RETRY_MS[Math.min(failures, RETRY_MS.length) - 1]);
  }
}

function sendEdits({ game, edits, id }) {
  return sendRequest("POST", `${root}games/${game}/edits`, { body: JSON.stringify(edits), key: id });
}

// The phone app's first screen takes photos before there is a game. Those with one `newGame` key share one,
// which is the game `resume` if that is still there.
async function startGameFor(item) {
  const [key, body] = [item.newGame, new FormData()];
  body.append("resume", item.resume ?? "");
  const reply = await sendRequest("POST", `${root}games`, { body, key });
  if (!reply?.isOk) return reply;
  const started = { game: reply.address.split("/").at(-1), newGame: undefined };
  for (const other of pending.read()) if (other.newGame === key) pending.amend(other.id, started);
  outbox.dispatchEvent(new CustomEvent("started", { detail: reply.address }));
  return sendPhoto(Object.assign(item, started));
}

async function sendPhoto(item) {
  if (item.newGame) return startGameFor(item);
  const { game, purpose, id, isPad, label } = item;
  const photo = await photos.get(id).catch(() => undefined);
  if (!photo) return photo === null ? LOST_PHOTO : UNREACHABLE_PHOTO;
  if (!pending.has(id)) return null;
  const body = new FormData();
  body.append(isPad ? "file" : "photo", photo, isPad ? label : "photo");
  for (const [name, value] of Object.entries({ ...purpose, retakes: "replace" })) if (value) body.append(name, value);
  const onProgress = async (fraction) => {
    await photos.settled(); // until then it must not look safe to leave
    outbox.progress.set(id, fraction);
    emitChange();
  };
  const place = isPad ? "maps/files" : game ? `games/${game}/photos` : "photos"; // a tournament sheet names its own game
  return sendRequest("POST", root + place, { body, key: id, workMs: isPad ? LEARNING_MS : READING_MS, onProgress });
}

function finish(item, reply) {
  pending.remove(item.id);
  if (!item.edits) photos.remove(item.id);
  if (item.undoes) undos.remove(item.undoes);
  else if (reply.isOk && reply.data.did && reply.data.undo.length) recordUndo(item, reply.data);
  const count = counterKey(item);
  if (count) notices.remove(count);
  const answer = new CustomEvent("reply", { detail: { item, reply }, cancelable: true });
  if (!outbox.dispatchEvent(answer)) return; // the page shows it in its own way
  if (reply.isOk) return void (item.edits || noticeRemarks(item, reply.data));
  const params = { change: item.label, error: reply.data.error };
  const text = item.undoes ? gettext("Not undone: {change}. {error}", params) : gettext("Not saved: {change}. {error}", params);
  notify(count ?? JSON.stringify([item.game, item.edits ?? item.id]), text, item.undoes && item.game);
}

// A photo was read under a page that does not list it.
function noticeRemarks({ id, label, isPad }, { notes = [] }) {
  if (isPad) notify(id, gettext("{file} was learnt. Check what was understood, under Pads and maps.", { file: label }));
  else if (notes.length) notify(id, gettext("{where}: {cause}", { where: label, cause: notes.join(" ") }));
}

function recordUndo({ id, game, visit }, { did, undo }) {
  const last = undos.read().findLast((entry) => entry.game === game);
  const isSameTyping = visit && last?.visit === visit && last.undo[0].was === undo[0].name;
  if (isSameTyping) undos.remove(last.id);
  const steps = isSameTyping ? [{ ...undo[0], name: last.undo[0].name }] : undo;
  const label = visit && steps[0].name ? gettext("{change}, in place of “{name}”", { change: did, name: steps[0].name }) : did;
  undos.add({ id, game, visit, did: label, undo: steps }, MAX_UNDOS);
}

// Taps on one counter share a notice, so that only the last one's outcome is shown.
function counterKey({ edits, undoes }) {
  return edits?.[0].op === "count" && !undoes ? `${edits[0].sheet} ${edits[0].name}` : undefined;
}

function wake() {
  for (const sleeper of Object.values(queues)) sleeper.wake();
}

function catchUp() {
  outbox.replyCount += 1; // another tab or page may have had a reply
  wake();
  emitChange();
}

connection.addEventListener("change", () => connection.isOffline || wake());
addEventListener("online", wake);
addEventListener("storage", ({ key }) => (pending.owns(key) || [undos.name, notices.name].includes(key)) && catchUp());
addEventListener("pageshow", (event) => event.persisted && catchUp());
Object.keys(queues).forEach(sendAll);
