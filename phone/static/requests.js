// Hands each request to Python. One worker makes the pages; a second takes what needs the large libraries,
// so that taps are answered while a photo is read.

import { decode } from "./decode.js";
import { talk } from "./talk.js";

const MOST_REDIRECTS = 5;
const IDLE_MS = 5 * 60_000; // then the second worker gives its memory back
const MOST_UNFINISHED = 3; // a photo that keeps ending the tab must not be tried for ever
const BROKE_DOWN = "The phone may have too little memory for this. Close other tabs, or use a smaller picture.";

export class Trouble extends Error {
  constructor(message, mayPass = false) {
    super(message);
    this.mayPass = mayPass;
  }
}

// What is being waited for, in words. "change" follows each change.
export const doing = Object.assign(new EventTarget(), {
  words: "",
  tasks: new Map(),
  begin(task, words) {
    this.tasks.set(task, words);
    this.tell();
  },
  end(task) {
    this.tasks.delete(task);
    this.tell();
  },
  tell() {
    this.words = [...this.tasks.values()].at(-1) ?? "";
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

  // One at a time, so that a worker can be ended between two.
  send(message) {
    const outcome = this.#queue.then(() => this.#send(message));
    this.#queue = outcome.catch(() => {});
    return outcome;
  }

  async #send(message) {
    clearTimeout(this.#idle);
    if (!this.#worker) this.#start();
    const outcome = await Promise.race([talk(this.#worker, message, message.handedOver), this.#lost.promise]);
    this.#lost = deferred(); // or each race's outcome would be held for as long as the worker lives
    doing.end(this);
    if (outcome.isSpent) this.#end();
    else if (this === workshop) this.#idle = setTimeout(() => this.#end(), IDLE_MS);
    if (outcome.isOutdated) return this.#send({ request: outcome.request });
    if (outcome.crash) throw new Trouble(`It broke down (${outcome.crash}). ${BROKE_DOWN}`);
    if (outcome.trouble) throw new Trouble(outcome.trouble, true);
    return outcome;
  }

  #end() {
    this.#worker.terminate();
    this.#worker = null;
  }

  #start() {
    this.#lost = deferred();
    this.#worker = new Worker("worker.js", { type: "module", name: this.name });
    this.#worker.onerror = ({ message }) => this.#lost.resolve({ isSpent: true, crash: message ?? "it did not load" });
    this.#worker.onmessage = async ({ data, target }) => {
      if (!data.photo) return data.doing ? doing.begin(this, data.doing) : doing.end(this);
      const picture = await decode(data.photo);
      target.postMessage({ picture }, picture.rgb ? [picture.rgb.buffer] : []); // a port would copy it
    };
  }
}

function deferred() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

const [pages, workshop] = [new Python("pages"), new Python("workshop")];
const underWay = new Map(); // by key: a page that is left and entered again sends its photo again
let hasAskedToKeep = false;

addEventListener("pagehide", () => [...underWay.keys()].forEach((key) => sessionStorage.removeItem(key))); // no crash

export const startPages = () => pages.send({});
export const warmUpTheReader = () => workshop.send({ warmsUp: true }).catch(() => {}); // the photo will tell

export async function answer(request) {
  if (request.method !== "GET" && !hasAskedToKeep) {
    hasAskedToKeep = true;
    navigator.storage?.persist?.();
  }
  if (request.url.endsWith("/photos")) return (await workshop.send({ request, handedOver: [request.body] })).reply;
  return (await pages.send({ request })).reply ?? (await workshop.send({ request })).reply;
}

// Stands in for `ask` in the pages' net.js.
export function ask(method, address, { body, key, onProgress } = {}) {
  onProgress?.(1);
  if (!key) return replyTo(method, address, body);
  if (!underWay.has(key)) underWay.set(key, replyTo(method, address, body, key).finally(() => underWay.delete(key)));
  return underWay.get(key);
}

async function replyTo(method, address, body, key) {
  const isPhoto = key && address.endsWith("/photos");
  try {
    if (isPhoto) countTry(key);
    let request = await described(method, address, body, key);
    for (let redirects = 0; ; redirects++) {
      const { status, headers, body: bytes } = await answer(request);
      const next = new Headers(headers).get("Location");
      if (!next || redirects > MOST_REDIRECTS) return { status, responseText: new TextDecoder().decode(bytes), responseURL: request.url };
      request = await described("GET", next);
    }
  } catch (error) {
    const responseText = JSON.stringify({ error: error.message, retry: Boolean(error.mayPass) });
    return { status: 500, responseText, responseURL: new URL(address, location).href };
  } finally {
    if (isPhoto) sessionStorage.removeItem(key);
  }
}

function countTry(key) {
  const unfinished = Number(sessionStorage.getItem(key));
  if (unfinished >= MOST_UNFINISHED) throw new Trouble(`Reading it was cut short each time. ${BROKE_DOWN}`);
  sessionStorage.setItem(key, unfinished + 1);
}

async function described(method, address, body, key) {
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
