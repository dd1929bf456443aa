// Turns taps and typing into edits, each with what it expects to find, and shows them while they wait.

import { leaveFor, live } from "./live.js";
import { newKey } from "./net.js";
import { outbox, post, postTyping, waiting } from "./outbox.js";
import { shield } from "./steady.js";

const SWITCHES = { engine: "aria-pressed", barrier: "aria-checked" };
const IDENTITY = ["op", "sheet", "other", "id", "where", "why", "edge", "die", "by", "seat"]; // what tells controls apart

export const game = document.querySelector("main").dataset.game;
let visit = newKey(); // all that is typed in one visit to a field is undone together
let newSheet; // the change whose sheet this page will open

export function send(edit, label) {
  return post({ game, edits: [edit], label });
}

const all = (selector) => [...document.querySelectorAll(selector)];
const countBeside = (control) => control.parentNode.querySelector("output");
const playerCount = () => Number(document.querySelector('#players [aria-pressed="true"]')?.textContent ?? 0);

function tap(control) {
  const edit = JSON.parse(control.dataset.edit);
  const { label } = control.dataset;
  if (edit.op in SWITCHES) {
    const was = control.getAttribute(SWITCHES[edit.op]) === "true";
    send({ ...edit, was, on: !was }, `${label} ${was ? "off" : "on"}`);
  } else if (edit.op === "count") {
    const was = Number(countBeside(control).value);
    send({ ...edit, was }, `${label} to ${Math.max(0, was + edit.by)}`);
  } else if (edit.op === "players") {
    send({ ...edit, was: playerCount() }, label);
  } else {
    shield(control);
    const id = send({ ...edit, ...(control.form && Object.fromEntries(new FormData(control.form))) }, label);
    if (edit.op === "add") newSheet = id;
  }
}

function type(input) {
  const name = input.value.trim();
  const edits = [{ ...JSON.parse(input.dataset.types), name, was: input.defaultValue }];
  if (name !== input.defaultValue) postTyping({ game, edits, field: input.id, visit, label: `The name “${name}”` });
}

function controlsFor(edit) {
  return all("[data-edit]").filter((control) => {
    const own = JSON.parse(control.dataset.edit);
    const keys = edit.op === "count" ? [...IDENTITY, "name"] : IDENTITY;
    return keys.every((key) => own[key] === edit[key]);
  });
}

// The page shows a waiting edit as made, and marked as waiting. The next tap builds on it.
function drawAhead(edit, field) {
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
      countBeside(control).value = Math.max(0, edit.was + edit.by);
      marked.push(countBeside(control));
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

function drawWaiting() {
  for (const { game: its, edits, field, undoes } of waiting.read()) {
    if (its !== game) continue;
    if (edits && !undoes) drawAhead(edits[0], field);
    // A name changes no score. Anything else may change the winner.
    if (!field) for (const verb of all("[data-for-now]")) verb.textContent = verb.dataset.forNow;
  }
  // Even in a field that has the focus: what was typed there is waiting or saved, so any difference is news.
  for (const input of all("[data-types]")) if (input.value.trim() !== input.defaultValue) input.value = input.defaultValue;
}

document.addEventListener("click", (event) => {
  if (event.target.closest('a[href^="#"], [data-go]')) shield(document.querySelector("main")); // it jumps
  const control = event.target.closest("[data-edit]");
  if (!control) return;
  event.preventDefault();
  tap(control);
});
document.addEventListener("input", ({ target }) => target.dataset.types && type(target));
document.addEventListener("focusin", () => (visit = newKey()));
document.addEventListener("keydown", ({ target, key }) => key === "Enter" && target.dataset.types && target.blur());

outbox.addEventListener("answer", ({ detail: { item, reply } }) => {
  if (item.id === newSheet && reply.isOk) leaveFor(reply.data.sheets[0]);
});

for (const input of all("[data-types]")) type(input); // typed before this script arrived
outbox.addEventListener("change", drawWaiting);
live.addEventListener("drawn", drawWaiting);
drawWaiting();
