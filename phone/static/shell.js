// The app shell. It keeps Python running while the pages are loaded in an iframe.
// Their scripts reach it as `parent.site`; their links, forms and images arrive through the service worker.

import { gettext } from "./assets/i18n.js";
import { notePosted, PAGES, showPages } from "./frame.js";
import { Offline } from "./offline.js";
import { activity, AppError, handle, sendRequest, startPages, warmUpReader } from "./requests.js";

const BUSY_AFTER_MS = 400;
const NEEDS_HTTPS = gettext("This needs an address that begins with https://, and in some browsers a window that is not private.");
const [welcome, loading, again, busy, errorBox] = ["welcome", "loading", "again", "busy", "error"].map((id) => document.getElementById(id));
const offline = new Offline();

function showError(text) {
  errorBox.firstChild.textContent = text;
  errorBox.hidden = false;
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

// Answers a link, a form or an image. After a download or an error, 204 leaves the frame on its page.
async function serve({ request, isPage }) {
  const stay = { status: 204, headers: [] };
  const slow = isPage && !welcome.isConnected && setTimeout(() => activity.begin(request, gettext("Working…")), BUSY_AFTER_MS);
  try {
    const reply = await handle(request);
    const headers = new Headers(reply.headers);
    if (isPage) notePosted(request.method === "POST" && !headers.has("Location") && request.url);
    if (!headers.get("Content-Disposition")?.startsWith("attachment")) return reply;
    save({ body: reply.body, headers });
    if (welcome.isConnected) return { status: 303, headers: [["Location", PAGES]] }; // there is no page to stay on
  } catch (error) {
    if (welcome.isConnected) fail(error);
    else if (isPage) showError(error.message);
  } finally {
    clearTimeout(slow);
    activity.end(request);
  }
  return stay;
}

function fail(error) {
  console.error(error);
  loading.textContent = error instanceof AppError ? error.message : gettext("It could not start ({error}). Check the connection.", { error: error.message });
  welcome.querySelector("progress").hidden = true;
  again.hidden = false;
}

function onPage(page) {
  welcome.remove();
  errorBox.hidden = true;
  offline.download();
  page.addEventListener("click", ({ target }) => {
    if (target.matches('input[type="file"][accept*="image"]')) warmUpReader(); // while the camera is open
    target.closest("a[download]")?.removeAttribute("download"); // with it, the service worker is not asked
  });
}

async function start() {
  if (!navigator.serviceWorker) throw new AppError(NEEDS_HTTPS);
  navigator.serviceWorker.onmessage = async ({ data, ports: [port] }) => port.postMessage(data.request && (await serve(data)));
  await offline.activate();
  await startPages();
  showPages(onPage);
}

// index.html is static, and has these in English for the time until this script runs.
document.getElementById("tagline").textContent = gettext("Photograph the finished sheets, and see who won.");
document.getElementById("privacy").textContent = gettext("It all runs on this phone, and no photo leaves it.");
loading.textContent = gettext("Loading the scorer…");
again.textContent = gettext("Try again");
errorBox.lastChild.textContent = gettext("OK");

window.site = { sendRequest, offline };
activity.addEventListener("change", () => {
  if (welcome.isConnected && activity.text && again.hidden) loading.textContent = activity.text;
  busy.textContent = activity.text;
  busy.hidden = !activity.text || welcome.isConnected;
});
errorBox.lastChild.addEventListener("click", () => (errorBox.hidden = true));
again.addEventListener("click", () => location.reload());
start().catch(fail);
