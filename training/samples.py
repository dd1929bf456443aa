"""Training patches. Drawn sheets are photographed or scanned, and pass through the scanner's own steps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from simulator.games import random_barriers, random_map
from simulator.paper import Paper
from simulator.strokes import pick
from steamrollers.scanner.canvas import PX_PER_UNIT, Array
from steamrollers.scanner.read.patches import box_patches, hex_patches, markable_centres
from steamrollers.scanner.read.separate import PRINTED, Separated, separate
from steamrollers.templates.board import Blank, Map
from steamrollers.templates.design import SIXTH_COLOURS, Look, PageFormat
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2 import Format2
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map
from training import answers
from training.answers import UNKNOWN
from training.capture import photographed, scanned
from training.drawing import Drawn, draw

BLANKS_IN_SHARD, SHEETS_OF_BLANK = 20, 10
MOST_PATCHES = {"hex": 44, "box": 60}  # of a sheet
_MAP_SIZES = [(7, 7)] * 7 + [(7, 6), (8, 6), (5, 5), (9, 8), (10, 10), (12, 12)]
_SCANNERS = (
    None,
    "streaked",
    "streaked",
    "black-and-white",
    "black-and-white",
    "dithered",
    "scan-app",
    "scan-app",
)
_FORMATS: tuple[type[PageFormat], ...] = (Format1, Format2, Format2)
SCANNED_SHARE, DIVIDED_SHARE = 0.14, 0.12


def make_shard(seed: int) -> dict[str, Array]:
    rng, rows = np.random.default_rng(seed), defaultdict(list)
    for sheet, drawn in sheets(BLANKS_IN_SHARD, rng):
        for kind, patches, right in (
            ("hex", hex_patches(sheet), drawn.hexes),
            ("box", box_patches(sheet), drawn.boxes),
        ):
            kept = rng.permutation(len(patches))[: MOST_PATCHES[kind]]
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
        for _ in range(SHEETS_OF_BLANK):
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
        sides = drawn.hexes[:, answers.FIRST_SIDE :]
        sides[sides == 1] = UNKNOWN
    layout = design.layout
    shares = [_share(hidden, paper, at, 0.72 * layout.radius) for at in layout.centres.values()]
    _mark_hidden(drawn.hexes, answers.HEX_HIDDEN, shares, 0.17)
    shares = [_share(hidden, paper, at, 2.3) for at in markable_centres(design.frame)]
    _mark_hidden(drawn.boxes, answers.BOX_HIDDEN, shares, 0.45)
    sheet = separate(flat, design)
    if is_divided:
        sheet = replace(sheet, planes=(*sheet.planes[:PRINTED], np.zeros_like(sheet.planes[PRINTED])))
    return sheet, drawn


def _divide_the_print_out(paper: Paper, rng: Generator) -> None:
    """A pad that we did not print is read with its blank divided out, which leaves traces of it at most."""
    blank = cv2.GaussianBlur(np.roll(paper.image, rng.integers(-1, 2, 2), (0, 1)), (0, 0), rng.uniform(0.4, 1))
    left = max(0, rng.uniform(-0.3, 0.4))
    paper.image = cv2.convertScaleAbs(
        cv2.divide(paper.image, blank, scale=255), alpha=left, beta=255 * (1 - left)
    )


def _lose_ink_on_black(paper: Paper, drawn: Drawn, rng: Generator) -> None:
    """Where such a pad is printed black, as its towns and borders may be, no stroke shows."""
    layout, board, lost = paper.design.layout, paper.design.blank.map, np.zeros_like(paper.covered)
    town_px = round(rng.uniform(0.12, 0.28) * layout.radius * PX_PER_UNIT)
    for town in board.towns if rng.random() < 0.7 else ():
        cv2.circle(lost, paper.pixels(np.array(layout.centre(town))).tolist(), town_px, 255, cv2.FILLED)
    if rng.random() < 0.5 and not drawn.hexes[:, answers.FIRST_SIDE :].any():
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
    hanging = (
        {at for at in board.region_of if at.row == last and at.column % 2} if rng.random() < 0.7 else set()
    )
    lost = (hanging | {at for at in board.region_of if rng.random() < gaps}) - {*board.cities, *board.towns}
    return replace(board, regions=tuple(replace(region, hexes=region.hexes - lost) for region in board.regions))
