// The editor of pads and maps: its tools, and what it says of the draft.

import { nameOf, paint, renumber, settle, toggleBarrier } from "./map_draft.js";
import { drawDraft, drawGrid, pointOf } from "./map_drawing.js";
import { Keeper } from "./map_keeper.js";

const USUAL_COUNTS = { engine: 6, deliveries: 10, bonus: 5, penalty: 5, name: 1 };
const TAPS_FOR_A_GRID = 3;
const POLL_MS = 3000;
const byId = (id) => document.getElementById(id);
const [main, tools, drawing] = [document.querySelector("main"), byId("tools").elements, byId("drawing")];
const keeper = new Keeper(main.dataset.address, JSON.parse(main.dataset.state));
const pictureAddress = (name) => `${keeper.address}/pictures/${name}.jpg`;
const barriersOf = (draft) => draft.barriers[tools.level.value][tools.roll.value];
const photo = new Image();
let [firstTap, gridTaps, outlines, isBusy] = [null, [], [], false];

function hint() {
  if (isBusy) return "Working…";
  if (tools.tool.value === "grid") {
    if (gridTaps.length < TAPS_FOR_A_GRID) return "Zoom in, and tap the middles of three hexes that all touch each other.";
    return "Where the grid drifts off the lines, tap more middles, working outwards. Using it drops your corrections.";
  }
  if (tools.tool.value === "box") {
    if (tools.kind.value === "name") return `Tap ${firstTap ? "the opposite" : "one"} corner of the space for the name.`;
    return firstTap ? "Now tap the row’s last box." : "Tap a row’s first box and then its last, row by row. Tap a numbered box to remove it.";
  }
  return {
    region: "Tap hexes to paint them. A region has the number of its city’s die.",
    number: "Tap any hex of a region to give it this number. The two regions swap.",
    city: "Tap a hex to put its region’s city there.",
    town: "Tap a hex to put its region’s town there.",
    barrier: "Tap the sides that have a barrier on this roll. They are for printing: on a pad, players ink their own.",
  }[tools.tool.value];
}

function draw() {
  const { draft } = keeper;
  if (draft.picture && !draft.plan) tools.tool.value = "grid";
  const [tool, focused] = [tools.tool.value, document.activeElement.dataset];
  for (const part of main.querySelectorAll("[data-tool]")) part.hidden = !part.dataset.tool.split(" ").includes(tool);
  if (tool === "grid") {
    photo.src ||= pictureAddress("photo");
    drawGrid(photo, gridTaps, outlines);
  } else {
    drawDraft(draft, { tool, barriers: barriersOf(draft), kind: tools.kind.value, firstTap }, pictureAddress(draft.picture));
  }
  drawing.querySelector(`[data-cell="${focused.cell}"], [data-edge="${focused.edge}"]`)?.focus({ preventScroll: true });
  byId("hint").textContent = hint();
  byId("use-grid").disabled = isBusy || !outlines.length;
  byId("untap").disabled = isBusy || !gridTaps.length;
  if (document.activeElement !== byId("name")) byId("name").value = draft.name;
  tell();
}

function list(id, lines) {
  byId(id).replaceChildren(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  byId(id).hidden = !lines.length;
}

function summary({ picture, plan, regions }, problems) {
  if (picture && !plan) return "No map of hexes was found in this picture. Place the grid with a few taps.";
  const hexes = `${Object.keys(regions).length} hexes`;
  if (!plan) return `${hexes}. ${problems.length ? "It is unfinished." : "It is ready to print."}`;
  const { engine, deliveries, bonus, penalty } = plan.boxes;
  const cards = bonus.length + penalty.length || "none";
  const found = `${hexes}, ${engine.length} engine boxes, ${deliveries.length} delivery boxes and ${cards} for cards.`;
  return `${found} ${problems.length ? "It is not used until it is finished." : "Tap whatever differs from the paper."}`;
}

function tell() {
  const { draft, state, trouble, refusal, isSaved } = keeper;
  byId("summary").textContent = summary(draft, state.problems);
  list("unsure", draft.unsure);
  byId("checks").hidden = !draft.unsure.length;
  list("problems", state.problems);
  list("remarks", state.remarks);
  byId("when-ready").hidden = Boolean(state.problems.length);
  byId("when-ready").inert = !isSaved;
  byId("undo").disabled = isBusy || !keeper.earlier.length;
  byId("tray").hidden = false;
  byId("tray").dataset.state = trouble || refusal ? "offline" : isSaved ? "saved" : "waiting";
  byId("state").textContent = trouble ? `Not saved yet. ${trouble}` : refusal || (isSaved ? "✓ Saved" : "Saving…");
  byId("undoable").textContent = state.problems[0] ?? "";
}

async function askFor(route, more) {
  isBusy = true;
  draw();
  const answer = await keeper.askFor(route, more);
  isBusy = false;
  draw();
  return answer;
}

async function setGridTaps(taps) {
  const answer = taps.length < TAPS_FOR_A_GRID ? { outlines: [] } : await askFor("grid", { taps });
  if (answer) [gridTaps, outlines] = [taps, answer.outlines];
  draw();
}

function tapAmongBoxes(point, box) {
  const [kind, count, first] = [tools.kind.value, Number(tools.count.value), firstTap];
  if (box && !first) return keeper.change(({ plan }) => plan.boxes[kind].splice(Number(box), 1));
  const isLone = count === 1 && kind !== "name";
  firstTap = first || isLone ? null : point;
  if (firstTap) return draw();
  if (kind !== "name") return askFor("boxes", { kind, count, taps: [first ?? point, point] });
  const corner = point.map((value, axis) => Math.min(value, first[axis]));
  keeper.change(({ plan }) => (plan.name = [...corner, ...point.map((value, axis) => Math.abs(value - first[axis]))]));
}

function tap(event) {
  const { cell: place, edge, box } = event.target.closest("[tabindex]")?.dataset ?? {};
  const [tool, cell] = [tools.tool.value, place?.split(",").map(Number)];
  if (isBusy) return;
  if (tool === "grid") setGridTaps([...gridTaps, pointOf(event)]);
  else if (tool === "box") tapAmongBoxes(pointOf(event), box);
  else if (edge) keeper.change((draft) => toggleBarrier(barriersOf(draft), edge));
  else if (cell && tool === "region") keeper.change((draft) => paint(draft, cell, Number(tools.region.value)));
  else if (cell && tool === "number") keeper.change((draft) => renumber(draft, nameOf(cell), Number(tools.region.value)));
  else if (cell) keeper.change((draft) => settle(draft, tool === "city" ? "cities" : "towns", nameOf(cell)));
}

const BUTTONS = {
  undo: () => keeper.undo(),
  checked: () => keeper.change((draft) => (draft.unsure = [])),
  turn: () => askFor("turn"),
  untap: () => setGridTaps(gridTaps.slice(0, -1)),
  zoom: (button) => button.setAttribute("aria-pressed", byId("window").classList.toggle("zoomed")),
  clear: () => keeper.change(({ plan }) => (tools.kind.value === "name" ? (plan.name = null) : (plan.boxes[tools.kind.value] = []))),
  "use-grid": async () => {
    if (!(await askFor("grid", { taps: gridTaps, is_final: true }))) return;
    tools.tool.value = "region";
    setGridTaps([]);
  },
};
for (const [id, press] of Object.entries(BUTTONS)) byId(id).addEventListener("click", () => isBusy || press(byId(id)));

drawing.addEventListener("click", tap);
drawing.addEventListener("keydown", (event) => {
  if (!["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  tap(event);
});
byId("tools").addEventListener("submit", (event) => event.preventDefault());
byId("tools").addEventListener("input", ({ target }) => {
  if (target === tools.kind) tools.count.value = USUAL_COUNTS[target.value];
  firstTap = null;
  draw();
});
byId("name").addEventListener("input", ({ target }) => keeper.change((draft) => (draft.name = target.value)));
keeper.addEventListener("draft", draw);
keeper.addEventListener("verdict", tell);
setInterval(() => document.hidden || isBusy || keeper.refresh(), POLL_MS);
photo.addEventListener("load", draw);
addEventListener("beforeunload", (event) => keeper.isSaved || event.preventDefault());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
draw();
