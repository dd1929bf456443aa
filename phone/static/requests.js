// Hands each request to Python. One worker makes the pages; a second takes what needs the large libraries,
// so that taps are answered while a photo is read.

import { gettext } from "./assets/i18n.js";
import { decode } from "./decode.js";
import { rpc } from "./rpc.js";

const MAX_REDIRECTS = 5;
const IDLE_MS = 5 * 60_000; // then the background worker is terminated, to free its memory
const MAX_ATTEMPTS = 3; // a photo that keeps crashing the tab must not be retried for ever
const LOW_MEMORY = gettext("The phone may have too little memory for this. Close other tabs, or use a smaller picture.");

export class AppError extends Error {
  constructor(message, canRetry = false) {
    super(message);
    this.canRetry = canRetry;
  }
}

// The text of the busy indicator, which is the latest running task's. Emits "change".
export const activity = Object.assign(new EventTarget(), {
  text: "",
  tasks: new Map(),
  begin(task, text) {
    this.tasks.set(task, text);
    this.emitChange();
  },
  end(task) {
    this.tasks.delete(task);
    this.emitChange();
  },
  emitChange() {
    this.text = [...this.tasks.values()].at(-1) ?? "";
    this.dispatchEvent(new Event("change"));
  },
});

class Python {
  #worker;
  #lost;
  #idle;
  #queue = Promise.resolve();

  constructor(name) {
    this.name = name;
  }

  // Messages are sent one at a time, so that the worker can be terminated between two.
  send(message) {
    const outcome = this.#queue.then(() => this.#send(message));
    this.#queue = outcome.catch(() => {});
    return outcome;
  }

  async #send(message) {
    clearTimeout(this.#idle);
    if (!this.#worker) this.#start();
    const outcome = await Promise.race([rpc(this.#worker, message, message.transfer), this.#lost.promise]);
    this.#lost = deferred(); // a long-lived promise would retain the outcome of every race that it was in
    activity.end(this);
    if (outcome.needsRestart) this.#end();
    else if (this === background) this.#idle = setTimeout(() => this.#end(), IDLE_MS);
    if (outcome.isOutdated) return this.#send({ request: outcome.request });
    if (outcome.crash) throw new AppError(gettext("It broke down ({error}). {advice}", { error: outcome.crash, advice: LOW_MEMORY }));
    if (outcome.errorText) throw new AppError(outcome.errorText, true);
    return outcome;
  }

  #end() {
    this.#worker.terminate();
    this.#worker = null;
  }

  #start() {
    this.#lost = deferred();
    this.#worker = new Worker("worker.js", { type: "module", name: this.name });
    this.#worker.onerror = ({ message }) => this.#lost.resolve({ needsRestart: true, crash: message ?? gettext("it did not load") });
    this.#worker.onmessage = async ({ data, target }) => {
      if (!data.photo) return data.activity ? activity.begin(this, data.activity) : activity.end(this);
      const picture = await decode(data.photo);
      target.postMessage({ picture }, picture.rgb ? [picture.rgb.buffer] : []); // a port would copy it
    };
  }
}

function deferred() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

const [pages, background] = [new Python("pages"), new Python("background")];
const inFlight = new Map(); // by idempotency key: a page that is reopened sends its photo again
let hasRequestedPersistence = false;

addEventListener("pagehide", () => [...inFlight.keys()].forEach((key) => sessionStorage.removeItem(key))); // leaving is no crash

export const startPages = () => pages.send({});
export const warmUpReader = () => background.send({ warmUp: true }).catch(() => {}); // reading the photo reports any error

export async function handle(request) {
  if (request.method !== "GET" && !hasRequestedPersistence) {
    hasRequestedPersistence = true;
    navigator.storage?.persist?.();
  }
  if (request.url.endsWith("/photos")) return (await background.send({ request, transfer: [request.body] })).reply;
  return (await pages.send({ request })).reply ?? (await background.send({ request })).reply;
}

// Replaces the network for `sendRequest` in the pages' net.js.
export function sendRequest(method, address, { body, key, onProgress } = {}) {
  onProgress?.(1);
  if (!key) return replyTo(method, address, body);
  if (!inFlight.has(key)) inFlight.set(key, replyTo(method, address, body, key).finally(() => inFlight.delete(key)));
  return inFlight.get(key);
}

async function replyTo(method, address, body, key) {
  const isPhoto = key && address.endsWith("/photos");
  try {
    if (isPhoto) countAttempt(key);
    let request = await serialize(method, address, body, key);
    for (let redirects = 0; ; redirects++) {
      const { status, headers, body: bytes } = await handle(request);
      const next = new Headers(headers).get("Location");
      if (!next || redirects > MAX_REDIRECTS) return { status, responseText: new TextDecoder().decode(bytes), responseURL: request.url };
      request = await serialize("GET", next);
    }
  } catch (error) {
    const responseText = JSON.stringify({ error: error.message, retry: Boolean(error.canRetry) });
    return { status: 500, responseText, responseURL: new URL(address, location).href };
  } finally {
    if (isPhoto) sessionStorage.removeItem(key);
  }
}

function countAttempt(key) {
  const attempts = Number(sessionStorage.getItem(key));
  if (attempts >= MAX_ATTEMPTS) throw new AppError(gettext("Reading it was cut short each time. {advice}", { advice: LOW_MEMORY }));
  sessionStorage.setItem(key, attempts + 1);
}

async function serialize(method, address, body, key) {
  const content = typeof body === "object" ? multipart(body) : new Blob([body ?? ""], { type: "application/json" });
  const headers = [["Content-Type", content.type], ...(key ? [["Idempotency-Key", key]] : [])];
  return { method, url: new URL(address, location).href, headers, body: await content.arrayBuffer() };
}

// Safari cannot give the bytes of a Request whose form holds a file.
function multipart(form) {
  const boundary = crypto.randomUUID();
  const parts = [...form].flatMap(([name, value]) => {
    const file = typeof value === "string" ? "" : `; filename="${encodeURIComponent(value.name)}"`;
    return [`--${boundary}\r\nContent-Disposition: form-data; name="${name}"${file}\r\n\r\n`, value, "\r\n"];
  });
  return new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
}
