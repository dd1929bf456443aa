"""Ink that is left over, or the odd one out. It is measured, since a network can pass over the unfamiliar."""

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import Chances
from steamrollers.scanner.read.measure import NOISE, unlikeness
from steamrollers.scanner.read.patches import Patches, box_groups

WHOLE_PIECE_QUANTILE = 0.75  # of the ink in the player's pieces, since sharp curves have little in the middle
FULL_INK, FILLED_BOX = 0.7, 0.3  # of the pen's strength: in a piece, and as a mean over a box's middle
MIN_PEN_STRENGTH = 60  # levels; a sheet with little track, or none, says too little of its pen
# A piece is odd beyond this distance from the others in colour and log darkness, and so many times their own.
ODD_DISTANCE, ODD_MULTIPLE, COLOUR_WEIGHT = 0.6, 5, 5.6
_HEX_EXPLANATIONS = np.r_[columns.SCRIBBLED, columns.DOUBLED, columns.SKETCHED : columns.INKED_SIDES.stop]
_BOX_EXPLANATIONS = [columns.BOX_HIDDEN, columns.BOX_DEBRIS]


def check_ink(chances: Chances, sheet: Patches) -> tuple[Chances, Array]:
    """The chances, with stray ink and writing for what is left over; and which hexes have an odd piece."""
    hexes, boxes = chances.hexes.copy(), chances.boxes.copy()
    areas = (sheet.in_hexes.middle > FULL_INK * sheet.pen.strength).sum(1)
    has_piece = columns.counting_pieces(hexes).argmax(1) != columns.EMPTY
    whole_piece = np.quantile(areas[has_piece], WHOLE_PIECE_QUANTILE) if has_piece.any() else np.inf
    hexes[(areas > whole_piece) & ~has_piece & ~hexes[:, _HEX_EXPLANATIONS].round().any(1), columns.STRAY] = 1

    is_filled = sheet.in_boxes.middle.mean(1) > FILLED_BOX * max(sheet.pen.strength, MIN_PEN_STRENGTH)
    is_filled &= ~np.isin(box_groups(sheet.design), ("wheels", "tiles"))  # these have print of their own
    is_empty = boxes[:, columns.CONTENT].argmax(1) == columns.EMPTY
    boxes[is_filled & is_empty & ~boxes[:, _BOX_EXPLANATIONS].round().any(1), columns.WRITING] = 1
    return Chances(hexes, boxes), _odd_pieces(sheet, has_piece)


def _odd_pieces(sheet: Patches, has_piece: Array) -> Array:
    """Those of another colour or darkness, as a cup's rim, a hair or an erasure is."""
    ink = sheet.in_hexes
    looks = np.column_stack([COLOUR_WEIGHT * ink.colour, np.log(ink.stroke + NOISE) - ink.faded])
    distances = np.linalg.norm(unlikeness(looks, has_piece)[:, : looks.shape[1]], axis=1)
    usual = np.median(distances[has_piece]) if has_piece.any() else 0
    return np.asarray(has_piece & (distances > max(ODD_DISTANCE, ODD_MULTIPLE * usual)))
