// Turns taps and typing into edits, and shows them optimistically. `was` lets the server detect a conflict.

import { gettext } from "./i18n.js";
import { shield } from "./layout_shift.js";
import { live, navigate } from "./live.js";
import { enqueue, enqueueTyping, outbox } from "./outbox.js";
import { newKey, pending } from "./storage.js";

const SWITCHES = { engine: "aria-pressed", barrier: "aria-checked" };
const IDENTITY = ["op", "sheet", "other", "id", "where", "edge", "die", "by", "seat"]; // what tells controls apart

export const game = document.querySelector("main").dataset.game;
let visit = newKey(); // all that is typed in one visit to a field is undone together
let newSheet; // the id of a pending "add", whose sheet opens when it is saved

export function send(edit, label) {
  return enqueue({ game, edits: [edit], label });
}

const all = (selector) => [...document.querySelectorAll(selector)];
const counterOf = (control) => control.closest("[role=group]").querySelector("output");
const playerCount = () => Number(document.querySelector('#players [aria-pressed="true"]')?.textContent ?? 0);

function tap(control) {
  const edit = JSON.parse(control.dataset.edit);
  const { label } = control.dataset;
  if (edit.op in SWITCHES) {
    shield(control); // a double tap would switch it back
    const was = control.getAttribute(SWITCHES[edit.op]) === "true";
    send({ ...edit, was, on: !was }, was ? gettext("{control} off", { control: label }) : gettext("{control} on", { control: label }));
  } else if (edit.op === "count") {
    const was = Number(counterOf(control).value);
    send({ ...edit, was }, gettext("{counter} to {value}", { counter: label, value: Math.max(0, was + edit.by) }));
  } else if (edit.op === "players") {
    send({ ...edit, was: playerCount() }, label);
  } else if (control.form?.reportValidity() ?? true) {
    shield(control);
    const id = send({ ...edit, ...(control.form && Object.fromEntries(new FormData(control.form))) }, label);
    if (edit.op === "add") newSheet = id;
  }
}

function sendTyping(input) {
  const name = input.value.trim();
  const edits = [{ ...JSON.parse(input.dataset.textEdit), name, was: input.defaultValue }];
  if (name !== input.defaultValue) enqueueTyping({ game, edits, field: input.id, visit, label: gettext("The name “{name}”", { name }) });
}

function controlsFor(edit) {
  return all("[data-edit]").filter((control) => {
    const own = JSON.parse(control.dataset.edit);
    const keys = ["count", "player"].includes(edit.op) ? [...IDENTITY, "name"] : IDENTITY;
    return keys.every((key) => own[key] === edit[key]);
  });
}

// Shows a pending edit as if it were saved, with the class "waiting", so that the next tap builds on it.
function renderOptimistically(edit, field) {
  const marked = [];
  const input = field && document.getElementById(field);
  if (input) {
    input.defaultValue = edit.name;
    marked.push(input);
  }
  if (edit.op === "track" && edit.sheet === document.querySelector("main").dataset.sheet) {
    const hex = document.querySelector(`#map [data-place="${edit.at}"]`);
    hex.dataset.piece = edit.piece;
    marked.push(hex);
  }
  for (const control of controlsFor(edit)) {
    if (edit.op in SWITCHES) {
      control.setAttribute(SWITCHES[edit.op], edit.on);
      marked.push(control);
    } else if (edit.op === "count") {
      counterOf(control).value = Math.max(0, edit.was + edit.by);
      marked.push(counterOf(control));
    } else if (edit.op === "players") {
      control.setAttribute("aria-pressed", Number(control.textContent) === edit.count);
      marked.push(control);
    } else {
      for (const button of control.parentNode.querySelectorAll("button")) button.disabled = true;
      marked.push(control);
    }
  }
  for (const element of marked) element.classList.add("waiting");
}

function renderPending() {
  for (const { game: itemGame, edits, field, undoes } of pending.read()) {
    if (itemGame !== game) continue;
    if (edits && !undoes) renderOptimistically(edits[0], field);
    // A name changes no score. Anything else may change the winner.
    if (!field) for (const winner of all("[data-provisional]")) winner.textContent = winner.dataset.provisional;
  }
  // This includes the focused field: what was typed there is in its defaultValue, so a difference is someone else's edit.
  for (const input of all("[data-text-edit]")) if (input.value.trim() !== input.defaultValue) input.value = input.defaultValue;
}

document.addEventListener("click", (event) => {
  if (event.target.closest('a[href^="#"], [data-go]')) shield(document.querySelector("main")); // the page is about to scroll
  const control = event.target.closest("[data-edit]");
  if (!control) return;
  event.preventDefault();
  tap(control);
});
document.addEventListener("input", ({ target }) => target.dataset.textEdit && sendTyping(target));
document.addEventListener("focusin", () => (visit = newKey()));
document.addEventListener("keydown", ({ target, key }) => key === "Enter" && target.dataset.textEdit && target.blur());

outbox.addEventListener("reply", ({ detail: { item, reply } }) => {
  if (item.id === newSheet && reply.isOk) navigate(reply.data.sheets[0]);
});

for (const input of all("[data-text-edit]")) sendTyping(input); // typed before this script loaded
outbox.addEventListener("change", renderPending);
live.addEventListener("rendered", renderPending);
renderPending();
