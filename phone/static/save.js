// Hands a download to the user. The browser would fetch it from the host, which has no such file.
// A phone's share sheet comes first, since an installed iPhone app may drop a download without a word.

import { download as downloadFile, hasShareSheet } from "./assets/files.js";
import { gettext } from "./assets/i18n.js";

const [panel, shareButton, saveButton, closeButton] = ["file", "share", "save", "close-file"].map((id) => document.getElementById(id));
let offered;

export function save(bytes, headers) {
  const disposition = headers.get("Content-Disposition");
  const [, encoded] = disposition.match(/filename\*=UTF-8''([^;]+)/) ?? [];
  const name = encoded ? decodeURIComponent(encoded) : disposition.match(/filename="?([^"]+)/)[1];
  handOver(new File([bytes], name, { type: headers.get("Content-Type").split(";")[0] }));
}

export function handOver(file) {
  if (hasShareSheet(file)) share(file);
  else download(file);
}

// The sheet opens only just after a tap, and making the file may have taken longer.
async function share(file) {
  const isAfterTap = navigator.userActivation?.isActive;
  offer(null);
  try {
    await navigator.share({ files: [file] });
  } catch (error) {
    const isRefusedKind = error.name === "NotAllowedError" && isAfterTap && !navigator.standalone; // Chrome shares no ZIP
    if (isRefusedKind) download(file);
    else offer(file);
  }
}

function download(file) {
  downloadFile(file);
  offer(null);
}

function offer(file) {
  offered = file;
  panel.hidden = !file;
  if (file) panel.firstChild.textContent = gettext("{file} is ready, and not saved yet.", { file: file.name });
}

shareButton.textContent = gettext("Share or save");
saveButton.textContent = gettext("Download");
closeButton.textContent = gettext("Cancel");
saveButton.hidden = Boolean(navigator.standalone);
shareButton.addEventListener("click", () => share(offered));
saveButton.addEventListener("click", () => download(offered));
closeButton.addEventListener("click", () => offer(null));
