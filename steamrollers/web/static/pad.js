// Shows the first page of the pad as its options change.

import { explain } from "./live.js";

const form = document.getElementById("pad");
const preview = document.getElementById("preview");
const refusal = document.getElementById("refusal");

function settle(problem) {
  refusal.textContent = problem;
  refusal.hidden = !problem;
  preview.hidden = form.querySelector("button").disabled = Boolean(problem);
}

function update() {
  preview.src = `${form.dataset.preview}?${new URLSearchParams(new FormData(form))}`;
}

preview.addEventListener("load", () => settle(""));
preview.addEventListener("error", () =>
  fetch(preview.src)
    .then((response) => response.json())
    .then((answer) => settle(answer.error))
    .catch((error) => settle(explain(error))),
);
form.addEventListener("change", update);
update();
