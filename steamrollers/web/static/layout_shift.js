// Prevents mis-taps from layout shifts. When the page changes, the element last touched keeps its position on the
// screen, and a control that has moved or appeared is shielded: it ignores taps for a moment.

import { gettext } from "./i18n.js";

const SHIELD_MS = 500; // longer than a double tap
const TOLERANCE_PX = 8;
const MAX_PRESS_MS = 1500;
const CONTROLS = "a[href], button, label, summary, .named input, #map";
const timers = new WeakMap();
let touched = null;
let pressedAt = -Infinity;

export function shield(element, ms = SHIELD_MS) {
  element.toggleAttribute("data-shielded", true);
  clearTimeout(timers.get(element));
  timers.set(element, setTimeout(() => element.removeAttribute("data-shielded"), ms));
}

function isOnScreen(element) {
  const box = element.getBoundingClientRect();
  return box.height > 0 && box.bottom > 0 && box.top < innerHeight;
}

export async function pointerReleased() {
  while (performance.now() - pressedAt < MAX_PRESS_MS) await new Promise((resolve) => setTimeout(resolve, 50));
}

function controlPositions() {
  return new Map([...document.querySelectorAll(CONTROLS)].map((control) => [control, control.getBoundingClientRect()]));
}

function anchor() {
  if (touched?.isConnected && isOnScreen(touched)) return touched;
  const cards = scrollY ? [...document.querySelectorAll("main .card[id], #map")] : [];
  return cards.find(isOnScreen);
}

export function withoutLayoutShift(change) {
  const [before, pinned] = [controlPositions(), anchor()];
  const top = pinned?.getBoundingClientRect().top;
  change();
  const shift = pinned?.isConnected ? pinned.getBoundingClientRect().top - top : 0;
  if (shift) scrollBy(0, shift);
  for (const [control, now] of controlPositions()) {
    const then = before.get(control);
    const hasMoved = !then || Math.hypot(now.x - then.x, now.y - then.y) > TOLERANCE_PX;
    if (hasMoved && isOnScreen(control)) shield(control);
  }
}

// An answered question's card becomes a placeholder of the same size, until it scrolls out of view.
export function insertPlaceholders(freshPage) {
  const list = freshPage.getElementById("questions");
  let previous = null;
  for (const card of list ? document.querySelectorAll("[data-hold-space]") : []) {
    let copy = freshPage.getElementById(card.id);
    // A doubt's words follow each correction, and may get shorter.
    if (copy) card.style.minHeight = isOnScreen(card) ? `${card.getBoundingClientRect().height}px` : "";
    if (!copy && isOnScreen(card)) {
      card.style.height = `${card.getBoundingClientRect().height}px`;
      card.className = "card settled";
      card.textContent = gettext("✓ Dealt with");
      copy = Object.assign(freshPage.createElement("section"), { id: card.id });
      for (const node of [card, copy]) node.toggleAttribute("data-preserve", true);
      if (previous) previous.after(copy);
      else list.prepend(copy);
    }
    if (copy?.parentNode === list) previous = copy;
  }
}

addEventListener("pointerdown", ({ target }) => {
  pressedAt = performance.now();
  if (target.closest("main .card")) touched = target.closest("[data-hold-space]") ?? target.closest(CONTROLS);
});
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (pressedAt = -Infinity));

// The second half of a double tap on a link would land on this page.
if (performance.now() < SHIELD_MS) shield(document.querySelector("main"), SHIELD_MS - performance.now());
