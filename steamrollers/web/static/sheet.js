// The sheet's editor: the piece picker, the kinds of tap on the map, and the keyboard.

import { send } from "./edits.js";
import { gettext } from "./i18n.js";
import { shield } from "./layout_shift.js";
import { startPolling } from "./live.js";
import "./routes.js";
import "./tray.js";
import "./uploads.js";

const main = document.querySelector("main");
const picker = document.getElementById("picker");
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let remainingPlaces = [];

function setMode(mode) {
  document.querySelector(`#mode [value="${mode}"]`).checked = true;
  main.classList.toggle("by-sides", mode === "barriers");
  main.classList.toggle("by-cities", mode === "routes");
}

function openPicker(hex) {
  picker.dataset.at = hex.dataset.place;
  picker.dataset.was = hex.dataset.piece;
  picker.querySelector("h2").textContent = gettext("Track in {hex}", { hex: hex.dataset.place });
  picker.querySelector(".close-up").setAttribute("viewBox", hex.dataset.view);
  picker.querySelector(".close-up polygon").setAttribute("points", hex.getAttribute("points"));
  for (const button of picker.querySelectorAll(".pieces button")) {
    button.setAttribute("aria-current", button.value === (hex.dataset.piece || "empty"));
  }
  picker.returnValue = ""; // Escape would leave the previous value
  shield(picker);
  picker.showModal();
  picker.querySelector('[aria-current="true"]').focus();
}

// A doubt may name several places. Picking one hex's piece leads on to the next.
function goThrough(places) {
  const [first, ...others] = places;
  goTo(first);
  remainingPlaces = picker.open ? others : [];
}

function goTo(where) {
  const place = [...document.querySelectorAll("[data-place]")].find((node) => node.dataset.place === where);
  if (!place) return document.getElementById("editor").scrollIntoView();
  setMode(place.closest(".sides") ? "barriers" : "track");
  place.scrollIntoView({ block: "center" });
  (place.querySelector("button") ?? place).focus();
  if (place.closest(".hexes")) openPicker(place);
}

function centreOf(node) {
  const box = node.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

function moveFocus(from, [dx, dy]) {
  const [x0, y0] = centreOf(from);
  const ahead = [...from.parentNode.children]
    .map((node) => {
      const [x, y] = centreOf(node);
      const [along, aside] = [(x - x0) * dx + (y - y0) * dy, Math.abs((x - x0) * dy - (y - y0) * dx)];
      return { node, along, cost: along + 2 * aside };
    })
    .filter(({ along }) => along > 2);
  ahead.sort((a, b) => a.cost - b.cost)[0]?.node.focus();
}

picker.addEventListener("submit", ({ submitter: { value } }) => {
  shield(document.body); // a second tap would land on what the picker covered
  if (value === "cancel") return;
  const { at, was } = picker.dataset;
  const piece = value === "empty" ? "" : value;
  const label = piece ? gettext("{hex} to {piece}", { hex: at, piece }) : gettext("{hex} to empty", { hex: at });
  send({ op: "track", sheet: main.dataset.sheet, at, was, piece }, label);
});

picker.addEventListener("close", () => {
  const ahead = remainingPlaces.splice(0);
  if (ahead.length && picker.returnValue && picker.returnValue !== "cancel") goThrough(ahead);
});

document.addEventListener("click", ({ target }) => {
  if (target === picker && !picker.hasAttribute("data-shielded")) picker.querySelector('[value="cancel"]').click();
  if (target.matches("[data-piece]")) openPicker(target);
  if (target.dataset.go) goThrough(target.dataset.go.split(","));
});

document.addEventListener("change", ({ target }) => target.name === "mode" && setMode(target.value));

document.addEventListener("keydown", (event) => {
  if (!event.target.matches("#map [tabindex]")) return;
  if (event.key in ARROWS) moveFocus(event.target, ARROWS[event.key]);
  else if (["Enter", " "].includes(event.key)) event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  else return;
  event.preventDefault();
});

const modeChosen = document.querySelector("#mode :checked").value; // perhaps before this script loaded
setMode(new URLSearchParams(location.search).has("from") ? "routes" : modeChosen);
if (location.hash) {
  goThrough(decodeURIComponent(location.hash.slice(1)).split(","));
  history.replaceState(null, "", location.pathname);
}
startPolling();
