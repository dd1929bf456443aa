// Shows whether the app works offline and whether its storage is persistent. Also handles updates and imports.

import { gettext } from "./i18n.js";
import { sendRequest } from "./net.js";

const { offline } = parent.site;
const OFFLINE_TEXTS = {
  unknown: "",
  downloading: gettext("Fetching the reader, so that it works offline…"),
  ready: gettext("✓ It works offline now."),
  incomplete: gettext("It does not work offline yet. Go online with some free space, and open it again."),
};
const PERSISTENT = gettext("✓ This browser has agreed to keep your games, until you clear the site’s data.");
const NOT_PERSISTENT = gettext("This browser may clear your games when space runs short, or after a week without a visit. Add the app to your home screen, and export a copy.");
const [state, update, persistence, used, importing] = ["offline", "update", "persistence", "used", "import"].map((id) => document.getElementById(id));

function showOffline() {
  state.textContent = OFFLINE_TEXTS[offline.state];
  update.hidden = !offline.hasUpdate;
}

async function showStorage() {
  const isPersistent = await navigator.storage?.persisted?.();
  persistence.textContent = isPersistent ? PERSISTENT : NOT_PERSISTENT;
  persistence.className = isPersistent || !used ? "quiet" : "notice";
  const { usage } = (used && (await navigator.storage?.estimate?.())) ?? {};
  if (usage) used.textContent = gettext("The app and its games take {size} MB.", { size: Math.ceil(usage / 1e6) });
}

async function importChosen(input) {
  if (!input?.files.length) return;
  const [body, outcome] = [new FormData(importing), importing.querySelector("[role=status]")];
  Object.assign(outcome, { hidden: false, className: "notice", textContent: gettext("Importing…") });
  const { isOk, data } = await sendRequest("POST", importing.action, { body });
  Object.assign(outcome, { className: isOk ? "notice" : "error", textContent: isOk ? data.did : data.error });
  input.value = "";
}

importing?.addEventListener("change", ({ target }) => importChosen(target));
importChosen(importing?.querySelector("input")); // chosen before this script loaded
update.querySelector("button").addEventListener("click", () => offline.update());
offline.addEventListener("change", showOffline);
addEventListener("pagehide", () => offline.removeEventListener("change", showOffline));
showOffline();
showStorage();
