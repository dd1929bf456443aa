// Keeps the page as the server would draw it now, changing only what differs so that focus and typing survive.

const POLL_MS = 2000;
const OFFLINE = "The computer cannot be reached. Check the Wi-Fi, and that steamrollers serve is running.";
let latest = 0;
let shown = "";
let toastTimer;

export function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 7000);
}

export function explain(error) {
  return error instanceof TypeError ? OFFLINE : error.message;
}

export async function refresh() {
  const mine = ++latest;
  const response = await fetch(location.pathname);
  const html = await response.text();
  if (mine !== latest) return;
  if (response.redirected) return location.replace(response.url);
  if (!response.ok || html === shown) return;
  shown = html;
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const id of ["bar", "live"]) morph(document.getElementById(id), fresh.getElementById(id));
}

export function stayLive() {
  const look = () => document.hidden || refresh().catch(() => {});
  setInterval(look, POLL_MS);
  addEventListener("pageshow", (event) => event.persisted && look());
}

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.hasAttribute("data-kept") && old.id === fresh.id) return;
  if (old.tagName === "INPUT" && old.defaultValue !== fresh.defaultValue && old !== document.activeElement) {
    old.value = fresh.value;
  }
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);

  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id).filter(Boolean));
  let cursor = old.firstChild;
  const dropCursor = () => {
    const next = cursor.nextSibling;
    cursor.remove();
    cursor = next;
  };
  for (const node of wanted) {
    const twin = node.id && [...old.children].find((child) => child.id === node.id);
    while (twin && cursor && cursor !== twin && !ids.has(cursor.id)) dropCursor();
    if (twin && twin !== cursor) cursor = old.insertBefore(twin, cursor);
    if (cursor && cursor.nodeName === node.nodeName && cursor.id === node.id) {
      morph(cursor, node);
      cursor = cursor.nextSibling;
    } else {
      old.insertBefore(node, cursor);
    }
  }
  while (cursor) dropCursor();
}
