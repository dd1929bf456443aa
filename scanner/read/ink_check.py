"""Ink that is left over, or the odd one out. It is measured, since a network can pass over the unfamiliar."""

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import Chances
from steamrollers.scanner.read.measure import unlikeness
from steamrollers.scanner.read.patches import Patches, box_groups

WHOLE_PIECE_QUANTILE = 0.75  # of the ink in the player's pieces, since sharp curves have little in the middle
FULL_INK, FILLED_BOX = 0.7, 0.3  # of the pen's strength: in a piece, and as a mean over a box's middle
MIN_PEN_STRENGTH = 60  # levels; a sheet with little track, or none, says too little of its pen
OTHER_COLOUR = 0.14  # of `Ink.colour`; one pen varies by a tenth of this, and two differ by more
_HEX_EXPLANATIONS = np.r_[columns.SCRIBBLED, columns.DOUBLED, columns.SKETCHED : columns.INKED_SIDES.stop]
_BOX_EXPLANATIONS = [columns.BOX_HIDDEN, columns.BOX_DEBRIS]


def check_ink(chances: Chances, sheet: Patches) -> tuple[Chances, Array]:
    """The chances, with stray ink and writing for what is left over; and which pieces are in another colour."""
    hexes, boxes = chances.hexes.copy(), chances.boxes.copy()
    areas = (sheet.in_hexes.middle > FULL_INK * sheet.pen.strength).sum(1)
    has_piece = columns.counting_pieces(hexes).argmax(1) != columns.EMPTY
    whole_piece = np.quantile(areas[has_piece], WHOLE_PIECE_QUANTILE) if has_piece.any() else np.inf
    hexes[(areas > whole_piece) & ~has_piece & ~hexes[:, _HEX_EXPLANATIONS].round().any(1), columns.STRAY] = 1
    is_odd = has_piece & (np.hypot(*unlikeness(sheet.in_hexes.colour, has_piece).T[:2]) > OTHER_COLOUR)

    is_filled = sheet.in_boxes.middle.mean(1) > FILLED_BOX * max(sheet.pen.strength, MIN_PEN_STRENGTH)
    is_filled &= ~np.isin(box_groups(sheet.design), ("wheels", "tiles"))  # these have print of their own
    is_empty = boxes[:, columns.CONTENT].argmax(1) == columns.EMPTY
    boxes[is_filled & is_empty & ~boxes[:, _BOX_EXPLANATIONS].round().any(1), columns.WRITING] = 1
    return Chances(hexes, boxes), is_odd
