// Serves the site's files from the phone, and passes requests for pages on to an open tab, where Python runs.

const FILES = {}; // `make site` fills in each file's checksum, so any change makes this a new version
const FIRST_SCREEN = /^(index\.html|app\.webmanifest|[\w-]+\.(js|css|png)|assets\/.*)$/;
const ROOT = registration.scope;
const PAGES = `${ROOT}app/`;
const CACHE = `steamrollers ${ROOT}`;
const POLICY = "default-src 'self' 'unsafe-eval' 'wasm-unsafe-eval' blob:"; // nothing can reach another origin
const ANSWER_MS = 1500;
const inFlight = new Map();

const keyOf = (path) => `${ROOT}${path}?${encodeURIComponent(FILES[path])}`;

async function file(path) {
  const cache = await caches.open(CACHE);
  const cached = await cache.match(keyOf(path));
  if (cached) return cached;
  if (!inFlight.has(path)) inFlight.set(path, download(path, cache).finally(() => inFlight.delete(path)));
  return (await inFlight.get(path)) ?? cache.match(keyOf(path));
}

// Resolves with nothing once the file is cached. If the cache is full, it resolves with the response instead.
async function download(path, cache) {
  const isPage = path === "index.html"; // some hosts inject into it, or redirect it to the folder's address
  const fetched = async () => {
    const response = await fetch(isPage ? ROOT : ROOT + path, { cache: "no-cache", integrity: isPage ? "" : FILES[path] });
    if (!response.ok) throw new Error(`${path}: ${response.status}`);
    const type = TYPES[path.split(".").pop()] ?? response.headers.get("Content-Type");
    return new Response(await response.blob(), { headers: { "Content-Type": type, "Content-Security-Policy": POLICY } });
  };
  const response = await fetched();
  return cache.put(keyOf(path), response.clone()).catch(() => response);
}

const TYPES = { js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm" }; // not every host knows them

async function cacheAll(paths) {
  const cache = await caches.open(CACHE);
  for (const path of paths) {
    await file(path);
    if (!(await cache.match(keyOf(path)))) throw new Error(`there is no room for ${path}`);
  }
}

async function deleteOtherVersions() {
  const [cache, keys] = [await caches.open(CACHE), new Set(Object.keys(FILES).map(keyOf))];
  for (const request of await cache.keys()) if (!keys.has(request.url)) await cache.delete(request);
}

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

// The first visit need not wait for the large files. An update has them all before it takes over.
addEventListener("install", (event) => {
  const paths = Object.keys(FILES);
  event.waitUntil(registration.active ? cacheAll(paths) : Promise.all(paths.filter((path) => FIRST_SCREEN.test(path)).map(file)));
});
addEventListener("activate", (event) => event.waitUntil(deleteOtherVersions()));

// Pages of earlier releases send these too, so the names and the key `wish` must not change.
const COMMANDS = {
  claim: () => clients.claim(),
  "take over": () => skipWaiting(),
  "count tabs": async () => (await tabs()).length,
  download: () => cacheAll(Object.keys(FILES)).then(() => true, () => false),
};
addEventListener("message", (event) => {
  const result = Promise.resolve(COMMANDS[event.data.wish]());
  event.waitUntil(result.then((answer) => event.ports[0]?.postMessage(answer)));
});
