// The city, the cube and the cards go into the page's address. The routes come back with the page.

import { live, refresh } from "./live.js";

const form = () => document.getElementById("cube");

let isAwaited = false;

function requestRoutes() {
  isAwaited = true;
  document.querySelector("#routes ol").replaceChildren(); // they are another cube's
  document.getElementById("routes-found").textContent = "";
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form()))}`);
  refresh();
}

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.city) return;
  form().elements.from.value = target.dataset.city;
  for (const city of target.parentNode.children) city.setAttribute("aria-pressed", city === target);
  requestRoutes();
});
live.addEventListener("rendered", () => {
  const answer = document.querySelector("#routes li") ?? document.getElementById("routes-found");
  if (isAwaited && answer.textContent) requestAnimationFrame(() => answer.scrollIntoView({ block: "nearest" }));
  isAwaited = false;
});
document.addEventListener("change", ({ target }) => target.form === form() && requestRoutes());
