// The app shell. It keeps Python running while the pages are loaded in an iframe.
// Their scripts reach it as `parent.site`; their links, forms and images arrive through the service worker.

import { gettext, ngettext } from "./assets/i18n.js";
import { pending, photos, unstoredLists } from "./assets/storage.js";
import { wasClosedByCamera, watchCamera } from "./camera.js";
import { findCrashes } from "./crashes.js";
import { showDownload } from "./download_bar.js";
import { takeFirstPhotos } from "./first_photos.js";
import { notePosted, PAGES, showPages } from "./frame.js";
import { offline } from "./offline.js";
import { cancelRequest, handle, sendRequest } from "./requests.js";
import { handOver, save } from "./save.js";
import { activity, pages, storageTrouble, warmUpReader } from "./workers.js";

const BUSY_AFTER_MS = 400;
const STALLED_MS = 15_000; // the browser fetches the service worker itself, and not even a reload makes it try again
const STALLED = gettext("The download has stalled. Check the connection. If nothing moves, close the browser and open it again.");
const CLOSED_BY_CAMERA = gettext("The phone closed this app while the camera was open, so that photo did not arrive. Take it again, or take it with the camera app and use Choose photos.");
const [welcome, busy, errorBox, restart, closeError] = ["welcome", "busy", "error", "restart", "close-error"].map((id) => document.getElementById(id));
let isAboutTheLastPage = false;

// An installed app has no button of the browser's to reload with.
function showError(text, { offersRestart = false, isAboutPage = false } = {}) {
  errorBox.firstChild.textContent = text;
  errorBox.hidden = false;
  restart.hidden = !offersRestart;
  isAboutTheLastPage = isAboutPage;
}

function costOfRestarting() {
  const count = photos.unstoredCount;
  return count ? ngettext("{count} photo is not stored, and would have to be taken again.", "{count} photos are not stored, and would have to be taken again.", count) : "";
}

// Answers a link, a form or an image. After a download or an error, 204 leaves the frame on its page.
async function serve({ request, isPage }, fail) {
  const stay = { status: 204, headers: [] };
  const slow = isPage && !welcome.isConnected && setTimeout(() => activity.begin(request, gettext("Working…")), BUSY_AFTER_MS);
  try {
    const reply = await handle(request);
    const headers = new Headers(reply.headers);
    if (isPage) notePosted(request.method === "POST" && !headers.has("Location") && request.url);
    if (!headers.get("Content-Disposition")?.startsWith("attachment")) return reply;
    // Its address was opened by itself, so no page has waited for the outbox, and there is none to stay on.
    if (welcome.isConnected && pending.read().length) showError(gettext("Some changes are still being saved, and the file would lack them. Download it again in a moment."));
    else save(reply.body, headers);
    if (welcome.isConnected) return { status: 303, headers: [["Location", PAGES]] };
  } catch (error) {
    if (welcome.isConnected) fail(error);
    else if (isPage && errorBox.hidden) showError(error.message, { isAboutPage: true });
  } finally {
    clearTimeout(slow);
    activity.end(request);
  }
  return stay;
}

function onPage(page) {
  welcome.remove();
  showDownload();
  if (isAboutTheLastPage) errorBox.hidden = true;
  watchCamera(page);
  page.addEventListener("click", ({ target }) => target.closest("a[download]")?.removeAttribute("download")); // with it, the service worker is not asked
}

function setLanguage(tag) {
  localStorage.setItem("language", tag);
  location.reload();
}

export async function start(fail) {
  window.site = { sendRequest, cancelRequest, offline, photos, unstoredLists, setLanguage, handOver };
  restart.textContent = gettext("Restart the app");
  closeError.textContent = gettext("OK");
  restart.addEventListener("click", () => location.reload());
  closeError.addEventListener("click", () => (errorBox.hidden = true));
  activity.addEventListener("change", () => {
    busy.textContent = activity.text;
    busy.hidden = !activity.text || welcome.isConnected;
  });
  storageTrouble.addEventListener("change", () => {
    if (storageTrouble.text && !welcome.isConnected) showError(`${storageTrouble.text} ${costOfRestarting()}`, { offersRestart: true });
    else if (!restart.hidden) errorBox.hidden = true;
  });
  watchCamera(document);
  takeFirstPhotos(showError);
  await findCrashes();
  if (wasClosedByCamera()) showError(CLOSED_BY_CAMERA);

  navigator.serviceWorker.onmessage = async ({ data, ports: [port] }) => port.postMessage(data.request && (await serve(data, fail)));
  offline.addEventListener("change", showDownload);
  const stalled = setTimeout(() => showError(STALLED), STALLED_MS);
  await offline.activate().finally(() => clearTimeout(stalled));
  if (errorBox.firstChild.textContent === STALLED) errorBox.hidden = true;
  warmUpReader();
  await offline.until("pages");
  await pages.send({});
  showPages(onPage);
  // Its language's sheets must print offline too.
  if (/^(zh|ja|ko)/.test(document.documentElement.lang)) offline.until("rest").then(() => fetch("parts/font.pack", { method: "HEAD" })).catch(() => {});
}
