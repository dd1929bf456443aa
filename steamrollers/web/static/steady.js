// Nothing slides under a finger. When the page changes, what was last touched keeps its place on the screen, and a
// control that has moved or appeared takes no tap until a person could have seen it.

const SHIELD_MS = 500; // longer than a double tap
const SLACK_PX = 8;
const LONGEST_PRESS_MS = 1500;
const CONTROLS = "a[href], button, label, summary, .named input, #map";
const timers = new WeakMap();
let touched = null;
let pressedAt = -Infinity;

export function shield(element, ms = SHIELD_MS) {
  element.toggleAttribute("data-shielded", true);
  clearTimeout(timers.get(element));
  timers.set(element, setTimeout(() => element.removeAttribute("data-shielded"), ms));
}

export function isOnScreen(element) {
  const box = element.getBoundingClientRect();
  return box.height > 0 && box.bottom > 0 && box.top < innerHeight;
}

export async function fingerLifted() {
  while (performance.now() - pressedAt < LONGEST_PRESS_MS) await new Promise((resolve) => setTimeout(resolve, 50));
}

function places() {
  return new Map([...document.querySelectorAll(CONTROLS)].map((control) => [control, control.getBoundingClientRect()]));
}

function anchor() {
  if (touched?.isConnected && isOnScreen(touched)) return touched;
  const cards = scrollY ? [...document.querySelectorAll("main .card[id], #map")] : [];
  return cards.find(isOnScreen);
}

export function steadily(change) {
  const [before, held] = [places(), anchor()];
  const top = held?.getBoundingClientRect().top;
  change();
  const shift = held?.isConnected ? held.getBoundingClientRect().top - top : 0;
  if (shift) scrollBy(0, shift);
  for (const [control, now] of places()) {
    const then = before.get(control);
    const hasMoved = !then || Math.hypot(now.x - then.x, now.y - then.y) > SLACK_PX;
    if (hasMoved && isOnScreen(control)) shield(control);
  }
}

addEventListener("pointerdown", ({ target }) => {
  pressedAt = performance.now();
  if (target.closest("main .card")) touched = target.closest("[data-stays]") ?? target.closest(CONTROLS);
});
for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (pressedAt = -Infinity));

// The second half of a double tap on a link would land on this page.
if (performance.now() < SHIELD_MS) shield(document.querySelector("main"), SHIELD_MS - performance.now());
