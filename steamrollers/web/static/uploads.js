// Uploads photos, each with its own progress. A plain file input works without HTTPS.

import { game, remember } from "./edits.js";
import { explain, refresh } from "./live.js";

const MAX_BYTES = 200_000_000;
const TOO_LARGE = "It is over the limit of 200 MB. Save it smaller.";
const list = document.getElementById("uploads");

function transfer(form, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch cannot report an upload's progress
    request.open("POST", `${game}/photos`);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onerror = () => reject(new TypeError());
    request.onload = () => {
      if (request.status === 200) resolve(request.response);
      else if (request.status === 413) reject(new Error(TOO_LARGE));
      else reject(new Error(request.response?.error ?? "The server refused it. Scan its code again."));
    };
    request.send(form);
  });
}

async function upload(file, replaces) {
  const row = list.appendChild(document.createElement("li"));
  const text = row.appendChild(document.createElement("span"));
  const bar = row.appendChild(document.createElement("progress"));
  bar.setAttribute("aria-label", `Upload of ${file.name}`);
  text.textContent = `Sending ${file.name}…`;
  const form = new FormData();
  form.append("photo", file);
  if (replaces) form.append("replaces", replaces);
  try {
    if (file.size > MAX_BYTES) throw new Error(TOO_LARGE);
    const answer = await transfer(form, (share) => {
      bar.value = share;
      if (share < 1) return;
      bar.removeAttribute("value");
      text.textContent = `Reading ${file.name}…`;
    });
    remember(answer.undo);
    const count = answer.sheets.length;
    text.textContent = `✓ ${file.name}: ${count} sheet${count === 1 ? "" : "s"}`;
    if (document.querySelector("main").dataset.sheet) location.replace(answer.sheets[0]);
    else refresh().catch(() => {});
  } catch (error) {
    row.className = "error";
    text.textContent = `${file.name} was not added. ${explain(error)}`;
  }
  bar.remove();
}

function uploadChosen(input) {
  if (!input.matches("[data-upload]") || !input.files.length) return;
  for (const row of [...list.children]) if (!row.querySelector("progress")) row.remove();
  for (const file of input.files) upload(file, input.dataset.replaces);
  input.value = "";
  list.scrollIntoView({ block: "nearest" });
}

document.addEventListener("change", ({ target }) => uploadChosen(target));
document.querySelectorAll("[data-upload]").forEach(uploadChosen); // chosen before this script arrived
