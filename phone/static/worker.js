// Answers requests with the product's own Flask app. Python cannot wait for the browser, so it says what it
// lacks, and is asked again once that is there.

import { release } from "./assets/release.js";
import { browser, loadPart, NotDownloadedError, startPython } from "./python.js";
import { ClearedError, OvertakenError, Store } from "./store.js";

const FULL = "This phone’s storage is full. Free some space on it, or delete removed games under Games on this phone.";
const MOST_PAGES_REMEMBERED = 3;
const MOST_KEPT_BYTES = 300e6; // WebAssembly never gives memory back, so a worker that grew past this is ended
const ALARMING_BYTES = 128e6;
const isWorkshop = self.name === "workshop";
const pixels = new Map();
const remembered = new Map(); // by address, as a browser's cache would: open pages ask again every few seconds
let server, store, receivePicture;

class StorageError extends Error {}

// Once only, so that a picture is not held twice while it is read.
browser.takeDecoded = (key) => {
  const picture = pixels.get(key);
  pixels.delete(key);
  return picture;
};
browser.release = release;

const SUPPLY = {
  part: loadPart,
  files: async (paths) => server.put(await stored(store.files(paths))),
  async pixels({ key, bytes, type, ...photo }) {
    const blob = new Blob([bytes], { type });
    release(bytes.buffer);
    postMessage({ photo: { ...photo, blob } });
    pixels.set(key, await new Promise((resolve) => (receivePicture = resolve)));
  },
};

async function stored(work) {
  try {
    return await work;
  } catch (error) {
    if (error instanceof OvertakenError || error instanceof ClearedError) throw error;
    const refused = `This browser would not store the games (${error.message}). Reload, outside a private window.`;
    throw new StorageError(error.name === "QuotaExceededError" ? FULL : refused);
  }
}

function tryOnce(request) {
  const outcome = server.answer(request);
  try {
    return outcome.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
  } finally {
    outcome.destroy();
  }
}

// False if another tab or worker was quicker, or if the try was cut short. Its files are then put back.
async function isKept({ changes, lack }) {
  if (!changes.length) return !lack;
  let isStored = false;
  try {
    if (!lack) isStored = await stored(store.keep(changes)).then(() => true);
  } catch (error) {
    if (!(error instanceof OvertakenError)) throw error;
  } finally {
    if (!isStored) server.put(await store.files(changes.map(({ path }) => path)));
  }
  return isStored;
}

// Nothing, if it is work for the other worker.
async function replyTo(request) {
  for (;;) {
    server.put(await stored(store.news()));
    const outcome = tryOnce(request);
    if (await isKept(outcome)) return { status: outcome.status, headers: outcome.headers, body: outcome.body };
    if (outcome.lack === "part" && !isWorkshop) return undefined;
    if (outcome.lack) await SUPPLY[outcome.lack](outcome.what);
  }
}

const tagOf = (reply) => new Headers(reply?.headers).get("ETag");

async function replyOrRemembered(request) {
  if (request.method !== "GET" || isWorkshop) return replyTo(request);
  const earlier = remembered.get(request.url);
  const headers = earlier ? [...request.headers, ["If-None-Match", tagOf(earlier)]] : request.headers;
  const reply = await replyTo({ ...request, headers });
  if (reply?.status === 304) return earlier;
  if (reply?.status === 200 && tagOf(reply) && new Headers(reply.headers).get("Content-Type").includes("html")) {
    remembered.set(request.url, reply);
    if (remembered.size > MOST_PAGES_REMEMBERED) remembered.delete(remembered.keys().next().value);
  }
  return reply;
}

async function outcomeOf({ request, warmsUp }) {
  if (!server) {
    server = await startPython(isWorkshop ? "Starting the reader…" : "Loading the scorer…");
    store = new Store([...server.bulky]);
  }
  if (warmsUp) {
    await loadPart("reader");
    server.warm_up();
  }
  if (!request) return {};
  try {
    return { reply: await replyOrRemembered(request) };
  } finally {
    pixels.clear();
    server.finish();
  }
}

function outcomeOfError(error) {
  if (error instanceof ClearedError) return { isSpent: true, isOutdated: true };
  if (error instanceof StorageError) return { trouble: error.message };
  if (error instanceof NotDownloadedError) return { trouble: error.message, isSpent: true };
  console.error(error);
  return { isSpent: true, crash: String(error.message ?? error).trim().split("\n").at(-1) };
}

// Left alone, Chromium lets some thirty photos' garbage pile up. A large buffer makes it collect now, and takes
// no memory as long as nothing is written to it.
function askForCollection() {
  try {
    new ArrayBuffer(ALARMING_BYTES);
  } catch {
    // a browser that refuses it is short of memory, and collects anyway
  }
}

onmessage = async ({ data, ports: [port] }) => {
  if (data.picture) return receivePicture(data.picture);
  const outcome = await outcomeOf(data).catch(outcomeOfError);
  if (outcome.isOutdated) outcome.request = data.request; // for the worker that takes this one's place
  else if (data.request) release(data.request.body);
  port.postMessage({ isSpent: browser.memoryBytes() > MOST_KEPT_BYTES, ...outcome });
  if (isWorkshop || data.request?.method === "POST") askForCollection();
};
