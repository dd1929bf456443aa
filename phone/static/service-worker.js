// Serves the site's files from the phone, and passes requests for pages on to an open tab, where Python runs.

// `make site` fills these in. Each file has its checksum, so any change makes this a new version.
const [STAGES, FILES] = [[], {}];
const ROOT = registration.scope;
const PAGES = `${ROOT}app/`;
const ANSWER_MS = 1500;

// `make site` puts the xz decoder and downloads.js here, since `importScripts` could stall for good.

function rpc(tab, message) {
  const { port1, port2 } = new MessageChannel();
  tab.postMessage(message, [port2]);
  return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
}

async function tabs() {
  const all = await clients.matchAll();
  return all.filter(({ url }) => [ROOT, `${ROOT}index.html`].includes(url.split(/[?#]/)[0]));
}

// Any tab will do, since all share the games. One in the background may be frozen, so it must answer first.
async function liveTab() {
  const all = await tabs();
  if (all.length <= 1) return all[0];
  const visible = all.filter((tab) => tab.visibilityState === "visible");
  const likeliest = all.find((tab) => tab.focused) ?? visible[0] ?? all[0];
  const ping = (tab) => rpc(tab, {}).then(() => tab);
  const later = new Promise((resolve) => setTimeout(resolve, ANSWER_MS));
  return Promise.race([ping(likeliest), later.then(() => Promise.any(all.map(ping)))]);
}

async function page(request) {
  const place = request.url.slice(PAGES.length);
  const tab = request.destination !== "document" && (await liveTab());
  if (!tab) return Response.redirect(`${ROOT}#${place}`); // a link that was opened in a tab of its own
  const { method, url, headers, mode } = request;
  const serialized = { method, url, headers: [...headers], body: await request.arrayBuffer() };
  const reply = await rpc(tab, { request: serialized, isPage: mode === "navigate" });
  const next = new Headers(reply.headers).get("Location");
  if (next) return Response.redirect(new URL(next, url), reply.status);
  return new Response(reply.body?.length ? reply.body : null, reply);
}

// Another site may link here, but not post.
const isForeign = ({ method, referrer }) => method !== "GET" && !referrer.startsWith(location.origin + "/");

addEventListener("fetch", (event) => {
  const { request } = event;
  if (!request.url.startsWith(ROOT)) return;
  const asked = request.url.slice(ROOT.length).split(/[?#]/)[0] || "index.html";
  const path = asked.replace(/^app\/assets\/\w+\//, "assets/");
  if (Object.hasOwn(FILES, path)) event.respondWith(request.method === "HEAD" ? file(path).then(() => new Response()) : file(path));
  else if (request.url.startsWith(PAGES) && !isForeign(request)) event.respondWith(page(request));
});

// The first visit need not wait for any file. An update has them all before it takes over.
addEventListener("install", (event) => registration.active && event.waitUntil(downloadAll()));
// This must not wait. Quitting Firefox starts a waiting update, and one that is cut short leaves no worker at all.
addEventListener("activate", deleteOtherVersions);

// Pages of earlier releases send these too, so the names and the key `wish` must not change.
const COMMANDS = {
  claim: () => clients.claim(),
  "take over": () => skipWaiting(),
  "count tabs": async () => (await tabs()).length,
  "stay awake": () => {},
  download: progress,
};
addEventListener("message", (event) => {
  const result = Promise.resolve(COMMANDS[event.data.wish]?.());
  event.waitUntil(result.then((answer) => event.ports[0]?.postMessage(answer)));
});
