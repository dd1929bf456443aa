// Shows how the roster is understood, as it is typed, chosen or ticked. The server does all the reading.

import { rememberForm } from "./form_memory.js";
import { pointerReleased, withoutLayoutShift } from "./layout_shift.js";
import { OFFLINE_ERROR, sendRequest } from "./net.js";

const TYPING_PAUSE_MS = 400;
const READING_MS = 30_000; // a phone must first load the library for workbooks
const [form, table, problem] = ["event", "roster-table", "roster-problem"].map((id) => document.getElementById(id));
const { roster, file } = form.elements;
let [timer, latest] = [];

async function update(body = new FormData(form)) {
  clearTimeout(timer);
  latest = body;
  const isFromFile = file.files.length > 0;
  if (!isFromFile) body.delete("file");
  table.classList.add("outdated");
  const reply = await sendRequest("POST", form.dataset.table, { body, workMs: READING_MS });
  await pointerReleased();
  if (body !== latest) return;
  file.value = ""; // its text stands for it from now on
  withoutLayoutShift(() => {
    problem.textContent = reply?.isOk ? "" : (reply?.data.error ?? OFFLINE_ERROR);
    problem.hidden = Boolean(reply?.isOk);
    if (!reply?.isOk) return;
    if (isFromFile) roster.value = reply.data.text;
    Idiomorph.morph(table, reply.data.html, { morphStyle: "innerHTML" });
    table.classList.remove("outdated");
    remember();
  });
}

// Ticks belong to the text that they were made for.
function forgetTicks() {
  latest = null;
  table.classList.add("outdated");
  for (const input of table.querySelectorAll("input")) input.disabled = true;
}

form.addEventListener("input", ({ target }) => {
  if (target === roster || target === file) forgetTicks();
  clearTimeout(timer);
  if (target === roster) timer = setTimeout(update, TYPING_PAUSE_MS);
  else if (target === file || table.contains(target)) update();
});

const restored = new FormData(); // with the ticks, whose table is not there yet
for (const [name, value] of history.state?.values ?? new FormData(form)) restored.append(name, value);
const remember = rememberForm(form);
if (file.files.length) update(); // chosen before this script loaded
else if (roster.value.trim() && !table.firstElementChild) update(restored);
