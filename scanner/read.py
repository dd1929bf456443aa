"""From one located sheet to its reading."""

from dataclasses import dataclass, replace

import numpy as np

from scanner.canvas import Array
from scanner.findings import Question
from scanner.flatten import flattened
from scanner.markers import is_blurred
from scanner.patches import MARKABLE_CENTRES
from scanner.read_boxes import read_boxes
from scanner.read_hexes import read_hexes
from scanner.separate import separate
from scanner.warp import Warp
from scorer.links import find_links
from scorer.sheet import Sheet
from templates.code import Blank
from templates.hexes import Point
from templates.layout import lay_out

MOST_HIDDEN_SHARE = 0.3
LOCATED_UNITS = 1.1  # where the warp is less sure than this, nothing is trusted
LEAST_HEX_RADIUS_PX = 18


@dataclass(frozen=True)
class Failure:
    why: str


def read(rgb: Array, grey: Array, warp: Warp, blank: Blank) -> Sheet | Failure:
    layout = lay_out(blank.map)
    separated = separate(flattened(rgb, warp), blank)
    hexes = read_hexes(separated, blank, _unseen(rgb, warp, list(layout.centres.values()), 0.7 * layout.radius))
    if len(hexes.hidden) > MOST_HIDDEN_SHARE * len(layout.centres):
        return Failure(
            "Much of the map is covered, in glare or out of the picture. "
            "Clear the sheet, and retake the photo with all of it in view and no lamp reflected in it."
        )
    boxes = read_boxes(separated, _unseen(rgb, warp, MARKABLE_CENTRES, 1.8))
    sheet = Sheet(blank.map, blank.barriers | hexes.inked, hexes.tracks, boxes.engine)
    for name, count in boxes.counts.items():
        sheet = sheet.with_count(name, count)
    questions = [*hexes.questions, *boxes.questions]
    if sheet.deliveries and not find_links(sheet):
        why = "Deliveries are marked, but no track links two cities. Look for a piece that was missed."
        questions.append(Question("deliveries", why))
    if warp.px_per_unit * layout.radius < LEAST_HEX_RADIUS_PX:
        why = "The sheet is so small in the picture that thin lines may be lost. Check it, or retake it closer."
        questions.append(Question("sheet", why))
    elif is_blurred(grey, warp):
        why = "The photo is so blurred that thin lines may be lost. Check it, or retake it in focus."
        questions.append(Question("sheet", why))
    return replace(sheet, doubts=tuple(question.doubt(sheet) for question in questions))


def _unseen(image: Array, warp: Warp, centres: list[Point], reach: float) -> Array:
    points = np.array(centres)
    around = (points[:, None] + reach * np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])).reshape(-1, 2)
    pixels = warp(around).reshape(-1, 4, 2)
    outside = ((pixels < 0) | (pixels > image.shape[1::-1])).any((1, 2))
    return np.asarray(outside | (warp.doubt(points).diagonal() > LOCATED_UNITS**2))
