// Sends each tap to the server in order, and remembers how this phone would undo it.

import { explain, refresh, toast } from "./live.js";

export const game = document.querySelector("main").dataset.game;
const undoButton = document.getElementById("undo");
let queue = Promise.resolve();
let waiting = 0;

const history = () => JSON.parse(sessionStorage.getItem(game) ?? "[]");

function keep(steps) {
  sessionStorage.setItem(game, JSON.stringify(steps.slice(-200)));
  undoButton.disabled = !steps.length;
}

export function remember(undo) {
  keep([...history(), undo]);
}

async function post(edits) {
  const response = await fetch(`${game}/edits`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(edits),
  });
  const answer = await response.json().catch(() => ({ error: "The server refused it. Scan its code again." }));
  if (!response.ok) throw new Error(answer.error);
  return answer.undo;
}

function inTurn(step) {
  waiting += 1;
  queue = queue
    .then(step)
    .catch((error) => toast(`Not saved. ${explain(error)}`))
    .then(() => refresh().catch(() => {}))
    .finally(() => (waiting -= 1));
}

export function send(edit) {
  inTurn(async () => remember(await post([edit])));
}

undoButton.addEventListener("click", () =>
  inTurn(async () => {
    const last = history().at(-1);
    if (!last) return;
    try {
      await post(last);
      toast("Undone.");
    } catch (error) {
      if (!(error instanceof TypeError)) keep(history().slice(0, -1)); // refused, so it would never work
      throw error;
    }
    keep(history().slice(0, -1));
  }),
);

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-edit]");
  if (control) {
    const edit = JSON.parse(control.dataset.edit);
    // A second tap may come before the page is redrawn.
    if ("on" in edit) control.dataset.edit = JSON.stringify({ ...edit, on: !edit.on });
    send(edit);
  }
  const link = event.target.closest("a[href]");
  if (link && waiting) {
    event.preventDefault(); // leaving now would drop the taps that still wait
    queue.then(() => location.assign(link.href));
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.player) send({ op: "player", sheet: target.dataset.player, name: target.value });
});

keep(history());
addEventListener("pageshow", () => keep(history()));
