// Says whether the app works offline and whether the browser keeps its games, offers an update, and imports.

import { ask } from "./net.js";

const { offline } = parent.site;
const OFFLINE_WORDS = {
  unknown: "",
  downloading: "Fetching the reader, so that it works offline…",
  ready: "✓ It works offline now.",
  incomplete: "It does not work offline yet. Go online with some free space, and open it again.",
};
const KEPT = "✓ This browser has agreed to keep your games, until you clear the site’s data.";
const NOT_KEPT =
  "This browser may clear your games when space runs short, or after a week without a visit. Add the app to your home screen, and export a copy.";
const [state, update, kept, used, importing] = ["offline", "update", "kept", "used", "import"].map((id) => document.getElementById(id));

function showOffline() {
  state.textContent = OFFLINE_WORDS[offline.state];
  update.hidden = !offline.hasUpdate;
}

async function showStorage() {
  const isKept = await navigator.storage?.persisted?.();
  kept.textContent = isKept ? KEPT : NOT_KEPT;
  kept.className = isKept || !used ? "quiet" : "notice";
  const { usage } = (used && (await navigator.storage?.estimate?.())) ?? {};
  if (usage) used.textContent = `The app and its games take ${Math.ceil(usage / 1e6)} MB.`;
}

async function importChosen(input) {
  if (!input?.files.length) return;
  const [body, outcome] = [new FormData(importing), importing.querySelector("[role=status]")];
  Object.assign(outcome, { hidden: false, className: "notice", textContent: "Importing…" });
  const { isOk, data } = await ask("POST", importing.action, { body });
  Object.assign(outcome, { className: isOk ? "notice" : "error", textContent: isOk ? data.did : data.error });
  input.value = "";
}

importing?.addEventListener("change", ({ target }) => importChosen(target));
importChosen(importing?.querySelector("input")); // chosen before this script arrived
update.querySelector("button").addEventListener("click", () => offline.update());
offline.addEventListener("change", showOffline);
addEventListener("pagehide", () => offline.removeEventListener("change", showOffline));
showOffline();
showStorage();
