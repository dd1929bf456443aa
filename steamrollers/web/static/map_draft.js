// Hex coordinates, and the editing operations on a map's draft. The server validates the result.

export const APOTHEM = Math.sqrt(3) / 2;
const MAX_LINES = 12;
const [FIRST_COLUMNS, FIRST_ROWS] = [8, 6]; // of the empty hexes that a new map offers
const A = "A".charCodeAt(0);
const NAMES = /\b[A-L][1-9]\d?\b/g;

// A cell is [column, height], with the height in half hexes, so that steps are the same in every column.
const STEPS = [[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]];
const rowOf = ([column, height]) => (height - (column & 1)) / 2;

export const nameOf = (cell) => String.fromCharCode(A + cell[0]) + (rowOf(cell) + 1);
export const neighbours = ([column, height]) => STEPS.map(([across, down]) => [column + across, height + down]);
export const cellsOf = (draft) => Object.keys(draft.regions).map(cellOf);

export function cellOf(name) {
  const column = name.charCodeAt(0) - A;
  return [column, 2 * (Number(name.slice(1)) - 1) + (column & 1)];
}

// The offset that brings all the cells between A1 and L12, if there is one.
function offsetThatFits(cells) {
  const leftmost = Math.min(...cells.map(([column]) => column));
  for (const across of [Math.max(0, -leftmost), -leftmost, 1 - leftmost]) {
    const moved = (down) => cells.map(([column, height]) => [column + across, height + down]);
    const topmost = Math.min(...moved(across & 1).map(rowOf));
    for (const rows of [Math.max(0, -topmost), -topmost]) {
      const down = (across & 1) + 2 * rows;
      if (moved(down).every((cell) => cell[0] < MAX_LINES && rowOf(cell) < MAX_LINES)) return [across, down];
    }
  }
  return null;
}

// The cells that are not on the map, and could be added.
export function freeCells(draft) {
  const used = cellsOf(draft);
  const near = used.flatMap(neighbours);
  if (!draft.plan || !used.length) {
    for (let column = 0; column < FIRST_COLUMNS; column++) {
      for (let row = 0; row < FIRST_ROWS; row++) near.push([column, 2 * row + (column & 1)]);
    }
  }
  const free = new Map(near.map((cell) => [nameOf(cell), cell]));
  return [...free.values()].filter((cell) => !(nameOf(cell) in draft.regions) && offsetThatFits([...used, cell]));
}

function move(draft, [across, down]) {
  const renamed = (text) =>
    text.replace(NAMES, (name) => {
      const [column, height] = cellOf(name);
      return nameOf([column + across, height + down]);
    });
  for (const key of ["regions", "cities", "towns", "barriers", "messages"]) {
    draft[key] &&= JSON.parse(renamed(JSON.stringify(draft[key])));
  }
  if (!draft.plan) return;
  const { a1: [x, y], hex_radius: radius } = draft.plan;
  draft.plan.a1 = [x - 1.5 * across * radius, y - APOTHEM * down * radius];
}

export function paint(draft, cell, region) {
  if (!region) return erase(draft, nameOf(cell));
  const step = offsetThatFits([...cellsOf(draft), cell]);
  move(draft, step);
  draft.regions[nameOf([cell[0] + step[0], cell[1] + step[1]])] = region;
}

function erase(draft, name) {
  const isElsewhere = (place) => !place.split("-").includes(name);
  delete draft.regions[name];
  draft.cities = draft.cities.filter(isElsewhere);
  draft.towns = draft.towns.filter(isElsewhere);
  for (const level in draft.barriers) draft.barriers[level] = draft.barriers[level].map((set) => set.filter(isElsewhere));
}

// A region has one of each, so its city or town moves here. A tap on the only one takes it away.
export function placeCityOrTown(draft, kind, name) {
  const isHere = (other) => draft.regions[other] === draft.regions[name];
  const wasTheOnlyOne = String(draft[kind].filter(isHere)) === name;
  for (const list of ["cities", "towns"]) draft[list] = draft[list].filter((other) => other !== name);
  draft[kind] = [...draft[kind].filter((other) => !isHere(other)), ...(wasTheOnlyOne ? [] : [name])];
}

export function renumber(draft, name, number) {
  const swapped = { [draft.regions[name]]: number, [number]: draft.regions[name] };
  for (const at in number ? draft.regions : {}) draft.regions[at] = swapped[draft.regions[at]] ?? draft.regions[at];
}

export function toggleBarrier(set, edge) {
  if (set.includes(edge)) set.splice(set.indexOf(edge), 1);
  else set.push(edge);
}

// `kind` is "name", or "sum" and a field's name. Without a rectangle, the field is removed.
export function setField(plan, kind, rect) {
  if (kind === "name") return (plan.name = rect);
  const fields = Object.entries({ ...plan.sums, [kind.split(" ")[1]]: rect });
  plan.sums = Object.fromEntries(fields.filter(([, field]) => field));
}
