// Requests that never hang, and whether the computer is answering.

export const OFFLINE = "The computer cannot be reached. Check the Wi-Fi, and that steamrollers serve is running.";
export const root = document.body.dataset.root;
export const connection = Object.assign(new EventTarget(), { isOffline: false });

const LEAST_PATIENCE_MS = 6000;
const MOST_PATIENCE_MS = 15_000;
const PATIENCE_IN_REPLIES = 3; // a slow connection must not be taken for a lost one
const CHECK_MS = 500;
let lastReplyMs = 0;

const patienceMs = () => Math.min(MOST_PATIENCE_MS, Math.max(LEAST_PATIENCE_MS, PATIENCE_IN_REPLIES * lastReplyMs));

function setOffline(isOffline) {
  if (connection.isOffline === isOffline) return;
  connection.isOffline = isOffline;
  connection.dispatchEvent(new Event("change"));
}

// Gives the reply, or null if none came. In the phone app, the page round this one answers.
export function ask(method, address, options) {
  return parent.site ? parent.site.ask(method, address, options).then(replyOf) : askTheComputer(method, address, options);
}

// fetch cannot report an upload's progress, so this uses XMLHttpRequest.
function askTheComputer(method, address, { body, key, workMs = 0, onProgress } = {}) {
  const request = new XMLHttpRequest();
  let heardAt = performance.now();
  // Asked anew each time, so that a stalled request is given up as soon as others are quick again.
  const timer = setInterval(() => performance.now() - heardAt > patienceMs() + workMs && request.abort(), CHECK_MS);
  return new Promise((resolve) => {
    request.open(method, address);
    if (key) request.setRequestHeader("Idempotency-Key", key);
    if (typeof body === "string") request.setRequestHeader("Content-Type", "application/json");
    if (onProgress) {
      request.upload.onprogress = (event) => {
        heardAt = performance.now();
        onProgress(event.loaded / event.total);
      };
    }
    request.onloadend = () => {
      clearInterval(timer);
      if (!workMs) lastReplyMs = performance.now() - heardAt;
      setOffline(!request.status);
      resolve(request.status ? replyOf(request) : null);
    };
    request.send(body);
  });
}

function replyOf({ status, responseText: text, responseURL: address }) {
  let data;
  try {
    data = JSON.parse(text);
  } catch {
    data = { error: status === 403 ? "The address has changed. Scan the code again." : `It answered ${status}.` };
  }
  return { isOk: status === 200, status, text, address, data };
}

export function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
}

// A pause that something may cut short.
export class Alarm {
  #wake = () => {};

  sleep(ms) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#wake = () => resolve(clearTimeout(timer));
    });
  }

  ring() {
    this.#wake();
  }
}
