"""Ink that is left over, or the odd one out. It is measured, since a network can pass over the unfamiliar."""

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import Chances, thresholds
from steamrollers.scanner.read.measure import MIN_PEN_STRENGTH, NOISE
from steamrollers.scanner.read.patches import Patches, box_groups
from steamrollers.templates.board import COUNTS

WHOLE_PIECE_QUANTILE = 0.75  # sharp curves have little ink in the middle
FULL_INK, FILLED_BOX = 0.7, 0.3  # of the pen's strength: in a piece, and as a mean over a box's middle
# A mark is odd beyond a distance from the others, in colour and logarithms, and so many times their own.
ODD_PIECE, ODD_MARK, ODD_MULTIPLE, COLOUR_WEIGHT = 0.45, 0.37, 4, 5.6
USUAL, UNLIKE, HEAVIER = range(3)  # a mark against the others; one that was taken back is heavier
_HEX_EXPLANATIONS = np.r_[columns.SCRIBBLED, columns.DOUBLED, columns.SKETCHED : columns.INKED_SIDES.stop]
_BOX_EXPLANATIONS = [columns.BOX_HIDDEN, columns.BOX_DEBRIS]


def check_ink(chances: Chances, sheet: Patches) -> tuple[Chances, Array, Array]:
    """Also gives the odd ones out: hexes with debris or other ink, and boxes of another amount or kind."""
    hexes, boxes, ink = chances.hexes.copy(), chances.boxes.copy(), sheet.in_hexes
    has_piece = columns.counting_pieces(hexes).argmax(1) != columns.EMPTY
    areas = (ink.middle > FULL_INK * sheet.pen.strength).sum(1)
    is_full = areas > (np.quantile(areas[has_piece], WHOLE_PIECE_QUANTILE) if has_piece.any() else np.inf)
    hexes[is_full & ~has_piece & ~hexes[:, _HEX_EXPLANATIONS].round().any(1), columns.STRAY] = 1
    looks = np.column_stack([COLOUR_WEIGHT * ink.colour, np.log(ink.stroke + NOISE) - ink.faded])

    amounts, groups = sheet.in_boxes.middle.mean(1), box_groups(sheet.design)
    is_filled = amounts > FILLED_BOX * max(sheet.pen.strength, MIN_PEN_STRENGTH)
    is_filled &= ~np.isin(groups, ("wheels", "tiles"))  # these have print of their own
    contents, is_explained = boxes[:, columns.CONTENT].argmax(1), boxes[:, _BOX_EXPLANATIONS].round().any(1)
    boxes[is_filled & (contents == columns.EMPTY) & ~is_explained, columns.WRITING] = 1
    odd_hexes = _odd_ones(looks, has_piece, ODD_PIECE) | (hexes[:, columns.HEX_DEBRIS] > thresholds().stray)
    return Chances(hexes, boxes), odd_hexes, _odd_marks(sheet, contents)


def _odd_marks(sheet: Patches, contents: Array) -> Array:
    ink, groups, is_mark = sheet.in_boxes, box_groups(sheet.design), contents != columns.EMPTY
    counts, engine = np.isin(groups, COUNTS), groups == "engine"  # many players mark these in different ways
    looks = np.column_stack([COLOUR_WEIGHT * ink.colour, np.log((ink.thin + NOISE) / (ink.stroke + NOISE))])
    odd, heavier = _odd_ones(looks, is_mark & (counts | engine), ODD_PIECE), False
    amounts = np.log1p(ink.middle.mean(1))
    for rows in (each for each in (counts, engine) if is_mark[each].any()):
        alike = rows & is_mark
        usual = np.median(amounts[alike])
        odd = odd | (rows & ~is_mark & (amounts > usual - ODD_MARK))  # read as empty, yet inked like a mark
        heavier |= _odd_ones(amounts[:, None], alike, ODD_MARK) & (amounts > usual)
        heavier |= alike & (contents == columns.SCRIBBLE) & ((contents[alike] == columns.STROKE).mean() >= 0.5)
    return np.where(heavier, HEAVIER, np.where(odd, UNLIKE, USUAL))


def _odd_ones(looks: Array, is_mark: Array, distance: float) -> Array:
    if not is_mark.any():
        return is_mark
    distances = np.linalg.norm(looks - np.median(looks[is_mark], axis=0), axis=1)
    return np.asarray(is_mark & (distances > max(distance, ODD_MULTIPLE * np.median(distances[is_mark]))))
