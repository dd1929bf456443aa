// Every change waits here, on the phone, until the computer has confirmed or refused it. Any of our pages carries
// on sending. Each change has a key, so one whose reply was lost is sent again and still applies once.

import { KeptList, photos } from "./kept.js";
import { Alarm, ask, connection, newKey, root } from "./net.js";

const RETRY_MS = [500, 1000, 2000, 4000];
const TYPING_PAUSE_MS = 600;
const IDLE_MS = 5000;
const READING_MS = 20_000; // a photo's reply takes this much longer
const MOST_UNDOS = 200;
const MOST_NOTICES = 20;
const LOST_PHOTO = { data: { error: "The phone did not keep it when the page was left. Choose it again." } };

export const waiting = new KeptList("outbox");
export const undos = new KeptList("undos");
export const notices = new KeptList("notices");

// "change" follows anything that a page shows, and "answer" the end of one item.
export const outbox = Object.assign(new EventTarget(), { answers: 0, trouble: "", progress: new Map() });

const lanes = { edits: new Alarm(), photos: new Alarm() }; // a tap need not wait behind an upload
const laneOf = (item) => (item.edits ? "edits" : "photos");
const announce = () => outbox.dispatchEvent(new Event("change"));

export function post(item) {
  const id = item.id ?? newKey();
  waiting.add({ ...item, id });
  lanes[laneOf(item)].ring();
  announce();
  return id;
}

// Typing in one field is one change, for as long as it has not been sent.
export function postTyping(item) {
  const last = waiting.read().findLast((other) => other.edits);
  const isUnsent = last && last.visit === item.visit && !last.isSent;
  if (isUnsent) waiting.drop(last.id);
  const edits = isUnsent ? [{ ...item.edits[0], was: last.edits[0].was }] : item.edits;
  post({ ...item, edits, notBefore: Date.now() + TYPING_PAUSE_MS });
}

export function notify(text, id = newKey()) {
  if (!notices.read().some((notice) => notice.text === text)) notices.add({ id, text }, MOST_NOTICES);
  announce();
}

async function sendAll(lane) {
  let failures = 0;
  for (;;) {
    const [item, next] = waiting.read().filter((other) => laneOf(other) === lane);
    const earlyMs = next ? 0 : (item?.notBefore ?? 0) - Date.now();
    if (!item || (earlyMs > 0 && earlyMs < IDLE_MS)) {
      await lanes[lane].sleep(item ? earlyMs : IDLE_MS);
      continue;
    }
    waiting.update((items) => items.map((other) => (other.id === item.id ? { ...other, isSent: true } : other)));
    const reply = await (item.edits ? sendEdits(item) : sendPhoto(item));
    const mayWorkLater = !reply || reply.data.retry || reply.status === 403 || reply.status > 500;
    outbox.trouble = mayWorkLater ? (reply?.data.error ?? "") : "";
    outbox.progress.delete(item.id);
    if (!mayWorkLater) finish(item, reply);
    announce();
    failures = mayWorkLater ? failures + 1 : 0;
    if (failures) await lanes[lane].sleep(RETRY_MS[Math.min(failures, RETRY_MS.length) - 1]);
  }
}

function sendEdits({ game, edits, id }) {
  return ask("POST", `${root}games/${game}/edits`, { body: JSON.stringify(edits), key: id });
}

async function sendPhoto({ game, purpose, id }) {
  const photo = await photos.get(id);
  if (!photo) return LOST_PHOTO;
  const body = new FormData();
  body.append("photo", photo, "photo");
  for (const [name, value] of Object.entries({ ...purpose, retakes: "replace" })) if (value) body.append(name, value);
  const onProgress = (share) => {
    outbox.progress.set(id, share);
    announce();
  };
  const address = game ? `${root}games/${game}/photos` : `${root}photos`; // a ticket finds its own game
  return ask("POST", address, { body, key: id, workMs: READING_MS, onProgress });
}

function finish(item, reply) {
  outbox.answers += 1;
  if (!waiting.read().some((other) => other.id === item.id)) return; // another tab was quicker
  waiting.drop(item.id);
  if (!item.edits) photos.drop(item.id);
  if (item.undoes) undos.drop(item.undoes);
  else if (reply.isOk && reply.data.did && reply.data.undo.length) remember(item, reply.data);
  const count = countOf(item);
  if (count) notices.drop(count);
  const answer = new CustomEvent("answer", { detail: { item, reply }, cancelable: true });
  const needsNotice = outbox.dispatchEvent(answer) && !reply.isOk; // unless the page shows it in its own way
  if (needsNotice) notify(`${item.undoes ? "Not undone" : "Not saved"}: ${item.label}. ${reply.data.error}`, count);
}

function remember({ id, game, visit }, { did, undo }) {
  const last = undos.read().findLast((entry) => entry.game === game);
  const isSameTyping = visit && last?.visit === visit && last.undo[0].was === undo[0].name;
  if (isSameTyping) undos.drop(last.id);
  const steps = isSameTyping ? [{ ...undo[0], name: last.undo[0].name }] : undo;
  const before = visit && steps[0].name ? `, in place of “${steps[0].name}”` : "";
  undos.add({ id, game, visit, did: did + before, undo: steps }, MOST_UNDOS);
}

// Of several taps on one count, only the last one's fate is news.
function countOf({ edits, undoes }) {
  return edits?.[0].op === "count" && !undoes ? `${edits[0].sheet} ${edits[0].name}` : undefined;
}

function wake() {
  for (const alarm of Object.values(lanes)) alarm.ring();
}

function catchUp() {
  outbox.answers += 1; // another tab or page may have had one
  wake();
  announce();
}

connection.addEventListener("change", () => connection.isOffline || wake());
addEventListener("online", wake);
addEventListener("storage", catchUp);
addEventListener("pageshow", (event) => event.persisted && catchUp());
addEventListener("beforeunload", (event) => {
  if (photos.onlyInMemory.size || (!waiting.isLasting && waiting.read().length)) event.preventDefault();
});
Object.keys(lanes).forEach(sendAll);
