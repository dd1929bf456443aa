// The one page that stays. It keeps Python running, while the product's own pages come and go in a frame.
// Their scripts reach it as `parent.site`; their links and pictures come by way of the service worker.

import { notePosted, PAGES, showPages } from "./frame.js";
import { Offline } from "./offline.js";
import { answer, ask, doing, startPages, Trouble, warmUpTheReader } from "./requests.js";

const BUSY_AFTER_MS = 400;
const NEEDS_HTTPS = "This needs an address that begins with https://, and in some browsers a window that is not private.";
const [welcome, loading, again, busy, trouble] = ["welcome", "loading", "again", "busy", "trouble"].map((id) =>
  document.getElementById(id),
);
const offline = new Offline();

function complain(words) {
  trouble.firstChild.textContent = words;
  trouble.hidden = false;
}

// A browser would fetch a download from the host, which has no such file.
function save({ body, headers }) {
  const disposition = headers.get("Content-Disposition");
  const [, encoded] = disposition.match(/filename\*=UTF-8''([^;]+)/) ?? [];
  const link = document.createElement("a");
  link.download = encoded ? decodeURIComponent(encoded) : disposition.match(/filename="?([^"]+)/)[1];
  link.href = URL.createObjectURL(new Blob([body], { type: headers.get("Content-Type") }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A link, a form or a picture. Where no page comes of it, the frame stays as it is.
async function serve({ request, isPage }) {
  const stay = { status: 204, headers: [] };
  const slow = isPage && !welcome.isConnected && setTimeout(() => doing.begin(request, "Working…"), BUSY_AFTER_MS);
  try {
    const reply = await answer(request);
    const headers = new Headers(reply.headers);
    if (isPage) notePosted(request.method === "POST" && !headers.has("Location") && request.url);
    if (!headers.get("Content-Disposition")?.startsWith("attachment")) return reply;
    save({ body: reply.body, headers });
    if (welcome.isConnected) return { status: 303, headers: [["Location", PAGES]] }; // there is no page to stay on
  } catch (error) {
    if (welcome.isConnected) fail(error);
    else if (isPage) complain(error.message);
  } finally {
    clearTimeout(slow);
    doing.end(request);
  }
  return stay;
}

function fail(error) {
  console.error(error);
  loading.textContent = error instanceof Trouble ? error.message : `It could not start (${error.message}). Check the connection.`;
  welcome.querySelector("progress").hidden = true;
  again.hidden = false;
}

function onPage(page) {
  welcome.remove();
  trouble.hidden = true;
  offline.download();
  page.addEventListener("click", ({ target }) => {
    if (target.matches('input[type="file"][accept*="image"]')) warmUpTheReader(); // while the camera is open
    target.closest("a[download]")?.removeAttribute("download"); // with it, the service worker is not asked
  });
}

async function start() {
  if (!navigator.serviceWorker) throw new Trouble(NEEDS_HTTPS);
  navigator.serviceWorker.onmessage = async ({ data, ports: [port] }) => port.postMessage(data.request && (await serve(data)));
  await offline.takeCharge();
  await startPages();
  showPages(onPage);
}

window.site = { ask, offline };
doing.addEventListener("change", () => {
  if (welcome.isConnected && doing.words && again.hidden) loading.textContent = doing.words;
  busy.textContent = doing.words;
  busy.hidden = !doing.words || welcome.isConnected;
});
trouble.lastChild.addEventListener("click", () => (trouble.hidden = true));
again.addEventListener("click", () => location.reload());
start().catch(fail);
