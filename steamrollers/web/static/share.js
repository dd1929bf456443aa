// Shares a game's result. The server draws it as SVG, and the browser, which has every script's font, makes the PNG.

import { download, hasShareSheet } from "./files.js";
import { gettext } from "./i18n.js";
import { live } from "./live.js";
import { notify } from "./outbox.js";
import { newKey, pending } from "./storage.js";

const isUpToDate = () => !pending.read().length && !live.isStale;

async function pictureFile({ picture, file }) {
  const image = Object.assign(new Image(), { src: `${picture}?${newKey()}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: image.naturalWidth, height: image.naturalHeight });
  canvas.getContext("2d").drawImage(image, 0, 0);
  return new File([await new Promise((resolve) => canvas.toBlob(resolve))], file, { type: "image/png" });
}

async function hand(file) {
  if (parent.site) parent.site.handOver(file);
  else if (hasShareSheet(file)) await navigator.share({ files: [file] }).catch(({ name }) => name === "AbortError" || download(file));
  else download(file);
}

// What is shared cannot be taken back, so it waits for the changes that are on their way.
async function whenUpToDate(control, act) {
  control.classList.add("waiting");
  while (!isUpToDate()) await new Promise((resolve) => live.addEventListener("polled", resolve, { once: true }));
  const current = document.getElementById(control.id);
  await (current && act(current));
  control.classList.remove("waiting");
}

const share = (button) => pictureFile(button.dataset).then(hand, () => notify("share", gettext("The picture could not be made. Try again.")));
let latest = null; // a tap that is still being answered

document.addEventListener("click", async (event) => {
  const control = event.target.closest("#share, #bg-stats");
  if (!control || (control.href && isUpToDate())) return;
  event.preventDefault();
  latest ??= whenUpToDate(control, control.href ? (link) => link.click() : share).finally(() => (latest = null));
});
