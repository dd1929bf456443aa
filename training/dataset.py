"""Training patches, in one shard for each seed.

Drawn sheets are photographed or scanned, rectified slightly imperfectly, and cut up by the scanner's own code.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from simulator.camera import apply_blur, apply_light, apply_sensor, glare, room_light, shadow
from simulator.games import random_barriers, random_map
from simulator.paper import PX_PER_UNIT as PAPER_PX_PER_UNIT
from simulator.paper import SCANNERS, Paper, smooth_noise
from simulator.strokes import pick
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.read.patches import box_patches, hex_patches, markable_centres
from steamrollers.scanner.read.separate import PRINTED, Separated, separate
from steamrollers.templates.board import Blank, Map
from steamrollers.templates.design import SIXTH_COLOURS, Look, PageFormat
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2 import Format2
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map
from training.drawing import Drawn, draw
from training.recipe import BOX_HIDDEN, FIRST_SIDE, HEX_HIDDEN, UNKNOWN

BLANKS_PER_SHARD, SHEETS_PER_BLANK = 20, 10
MAX_PATCHES = {"hex": 44, "box": 60}  # of a sheet
_MAP_SIZES = [(7, 7)] * 7 + [(7, 6), (8, 6), (5, 5), (9, 8), (10, 10), (12, 12)]
_SCANNERS = [None, *["streaked"] * 2, *["black-and-white"] * 2, "dithered", *["scan-app"] * 2]
_FORMATS: tuple[type[PageFormat], ...] = (Format1, Format2, Format2)
SCANNED_SHARE, DIVIDED_SHARE = 0.14, 0.12
HIDING_GLARE, HIDING_GLARE_FAINT_INK = 0.82, 0.65  # the share of the view that glare must replace to hide it
_LIGHT_SHRINK = 8  # lighting is computed at this downsampling


class Examples(NamedTuple):
    patches: Array
    labels: Array
    pens: Array

    def only(self, rows: Array | slice) -> "Examples":
        return Examples(self.patches[rows], self.labels[rows], self.pens[rows])


def write_shard(folder: Path, seed: int) -> None:
    """Skips a shard that an earlier run wrote."""
    path, draft = folder / f"{seed}.npz", folder / f"{seed}.draft.npz"
    if not path.exists():
        np.savez(draft, allow_pickle=False, **make_shard(seed))
        draft.replace(path)


def load_examples(folder: Path, seeds: Iterable[int], name: str) -> Examples:
    shards = [np.load(folder / f"{seed}.npz") for seed in seeds]
    labels, pens = (np.concatenate([s[f"{name}_{part}"] for s in shards]) for part in ("answers", "pens"))
    patches, start = np.empty(0, np.uint8), 0
    for shard in shards:  # one at a time, or they would be in memory twice
        part = shard[f"{name}_patches"]
        if not start:
            patches = np.empty((len(labels), *part.shape[1:]), np.uint8)
        patches[start : start + len(part)] = part
        start += len(part)
    return Examples(patches, labels, pens)


def make_shard(seed: int) -> dict[str, Array]:
    rng, rows = np.random.default_rng(seed), defaultdict(list)
    for sheet, drawn in sheets(BLANKS_PER_SHARD, rng):
        for kind, patches, right in (
            ("hex", hex_patches(sheet), drawn.hexes),
            ("box", box_patches(sheet), drawn.boxes),
        ):
            kept = rng.permutation(len(patches))[: MAX_PATCHES[kind]]
            rows[f"{kind}_patches"].append(patches[kept])
            rows[f"{kind}_answers"].append(right[kept])
            rows[f"{kind}_pens"].append(np.tile(np.array(sheet.pen[:2], np.uint8), (len(kept), 1)))
    return {name: np.concatenate(parts) for name, parts in rows.items()}


def sheets(blanks: int, rng: Generator) -> Iterator[tuple[Separated, Drawn]]:
    for _ in range(blanks):
        board = _any_map(rng)
        walls = int(rng.uniform(0.05, 0.3) * len(board.edges)) * (rng.random() < 0.55)
        page_format = pick(_FORMATS, rng)
        blank = Blank(board, random_barriers(board, walls, rng))
        per_page = pick([1, 2, 2, 4] if page_format(blank).layout.radius > 7.5 else [1, 2], rng)
        look = Look(pick(["colour"] * 6 + ["grey", "grey", "saver"], rng), pick(SIXTH_COLOURS, rng))
        for _ in range(SHEETS_PER_BLANK):
            yield _sheet(Paper(blank, rng, per_page, look, page_format), rng)


def _sheet(paper: Paper, rng: Generator) -> tuple[Separated, Drawn]:
    design, is_divided = paper.design, rng.random() < DIVIDED_SHARE
    if is_divided:
        _divide_the_print_out(paper, rng)
    is_scanned = rng.random() < SCANNED_SHARE
    scanner = pick(_SCANNERS, rng) if is_scanned else None
    drawn = draw(paper, rng, needs_dark_pen=scanner not in (None, "streaked"))
    if is_divided:
        _lose_ink_on_black(paper, drawn, rng)
    flat, hidden = scanned(paper, scanner, rng) if is_scanned else photographed(paper, rng, drawn.is_faint)
    if scanner == "black-and-white" and drawn.has_pale_barriers:  # they may have vanished
        sides = drawn.hexes[:, FIRST_SIDE:]
        sides[sides == 1] = UNKNOWN
    layout = design.layout
    shares = [_share(hidden, paper, at, 0.72 * layout.radius) for at in layout.centres.values()]
    _mark_hidden(drawn.hexes, HEX_HIDDEN, shares, 0.17)
    shares = [_share(hidden, paper, at, 2.3) for at in markable_centres(design.frame)]
    _mark_hidden(drawn.boxes, BOX_HIDDEN, shares, 0.45)
    sheet = separate(flat, design)
    if is_divided:
        sheet = replace(sheet, planes=(*sheet.planes[:PRINTED], np.zeros_like(sheet.planes[PRINTED])))
    return sheet, drawn


def _divide_the_print_out(paper: Paper, rng: Generator) -> None:
    """A pad that we did not print is read with its blank divided out, which leaves traces of it at most."""
    blank = cv2.GaussianBlur(np.roll(paper.image, rng.integers(-1, 2, 2), (0, 1)), (0, 0), rng.uniform(0.4, 1))
    left = max(0, rng.uniform(-0.3, 0.4))
    divided = cv2.divide(paper.image, blank, scale=255)
    paper.image = cv2.convertScaleAbs(divided, alpha=left, beta=255 * (1 - left))


def _lose_ink_on_black(paper: Paper, drawn: Drawn, rng: Generator) -> None:
    """Where such a pad is printed black, as its towns and borders may be, no stroke shows."""
    layout, board, lost = paper.design.layout, paper.design.blank.map, np.zeros_like(paper.covered)
    town_px = round(rng.uniform(0.12, 0.28) * layout.radius * PX_PER_UNIT)
    for town in board.towns if rng.random() < 0.7 else ():
        cv2.circle(lost, paper.pixels(np.array(layout.centre(town))).tolist(), town_px, 255, cv2.FILLED)
    if rng.random() < 0.5 and not drawn.hexes[:, FIRST_SIDE:].any():
        outlines = [paper.pixels(np.array(layout.corners(at))) for at in board.region_of if rng.random() < 0.4]
        cv2.polylines(lost, outlines, True, 255, int(rng.integers(1, 5)))
    paper.image[(lost > 0) & (paper.covered == 0)] = 255


def _mark_hidden(rows: Array, column: int, shares: list[float], most: float) -> None:
    share = np.array(shares)
    rows[share > most] = UNKNOWN
    rows[share > most / 5, column] = UNKNOWN
    rows[share > most, column] = 1


def _share(hidden: Array, paper: Paper, centre: tuple[float, float], reach: float) -> float:
    (left, top), (right, bottom) = paper.pixels(np.array(centre) + np.array([[-reach], [reach]]))
    return float(hidden[top:bottom:3, left:right:3].mean())


def _any_map(rng: Generator) -> Map:
    if rng.random() < 0.25:
        return built_in_map(pick(BUILT_IN_MAPS, rng))
    return _ragged(random_map(*pick(_MAP_SIZES, rng), rng), rng)


def _ragged(board: Map, rng: Generator) -> Map:
    """With gaps, and often without the half row that hangs below the rest."""
    last, gaps = max(at.row for at in board.region_of), pick([0, 0, 0.1], rng)
    is_trimmed = rng.random() < 0.7
    hanging = {at for at in board.region_of if is_trimmed and at.row == last and at.column % 2}
    lost = (hanging | {at for at in board.region_of if rng.random() < gaps}) - {*board.cities, *board.towns}
    return replace(board, regions=tuple(replace(region, hexes=region.hexes - lost) for region in board.regions))


def photographed(paper: Paper, rng: Generator, is_faint: bool) -> tuple[Array, Array]:
    """The flat canvas, and where on the paper nothing can be seen.

    Hardships are not piled up until a mark vanishes, since that would teach the networks to doubt bare paper.
    """
    hardship = pick([None] * 13 + ["blurred"] + ["shaken", "dim", "coarse"] * 2, rng)
    severity = 0.65 if is_faint else 1
    shape = (paper.image.shape[0] // _LIGHT_SHRINK, paper.image.shape[1] // _LIGHT_SHRINK)
    light = room_light(shape, rng)
    for _ in range(pick([0, 0, 1, 1, 1, 2, 3], rng)):
        kind = pick(["phone", "phone", "fingers", "half", "half"], rng)
        light *= shadow(shape, kind, rng.uniform(0.15, 0.8), np.exp(rng.uniform(-1.2, 1.6)), rng)
    light = np.maximum(light, 0.35 if is_faint or hardship else 0.2)
    hidden, sheen = paper.covered > 0, None
    if rng.random() < 0.2:
        sheen = glare(shape, pick([0.3, 0.5, 0.7, 1.2, 3], rng), rng.uniform(0.03, 0.2), rng)
        hidden |= cv2.resize(sheen, hidden.shape[::-1]) > (HIDING_GLARE_FAINT_INK if is_faint else HIDING_GLARE)
    px_per_unit = (
        rng.uniform(2.7, 5, 2) if hardship == "coarse" else rng.uniform(4, 7) * rng.uniform(0.85, 1, 2)
    )
    blur = severity * rng.uniform(0.25, 0.65) if hardship == "blurred" else rng.uniform(0.04, 0.19)
    shake = severity * rng.uniform(0.5, 1.9) * (hardship == "shaken")
    image = apply_light(_sampled(paper.image, px_per_unit), light, sheen)
    image = apply_blur(image, blur * px_per_unit[0], shake * px_per_unit[0], rng)
    image = apply_sensor(image, rng.uniform(4, 11) if hardship == "dim" else rng.uniform(0.5, 4), rng)
    return _rectify(image, px_per_unit, paper, rng), hidden


def scanned(paper: Paper, scanner: str | None, rng: Generator) -> tuple[Array, Array]:
    image = SCANNERS[scanner](paper.image, rng) if scanner else paper.image
    px_per_unit = np.full(2, rng.uniform(4.5, 7))
    return _rectify(_sampled(image, px_per_unit), px_per_unit, paper, rng), paper.covered > 0


def _sampled(image: Array, px_per_unit: Array) -> Array:
    across, down = px_per_unit / PAPER_PX_PER_UNIT
    return cv2.resize(cv2.GaussianBlur(image, (3, 3), 0.6 if across > 0.6 else 0), None, fx=across, fy=down)


def _rectify(image: Array, px_per_unit: Array, paper: Paper, rng: Generator) -> Array:
    if rng.random() < 0.5:
        saved = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
        image = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))
    canvas = Canvas(paper.design.frame.picture_area)
    width, height = canvas.size
    drift, steps = rng.uniform(0.03, 0.28), np.arange(max(canvas.size))
    xs, ys = (canvas.to_units(np.stack([steps, steps], 1)) + paper.origin).T.astype(np.float32)
    x = (xs[None, :width] + drift * smooth_noise((height, width), 90, rng)) * float(px_per_unit[0]) - 0.5
    y = (ys[:height, None] + drift * smooth_noise((height, width), 90, rng)) * float(px_per_unit[1]) - 0.5
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
