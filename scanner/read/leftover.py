"""Ink that the reading does not account for. It is measured, since a network can pass over the unfamiliar."""

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import Chances
from steamrollers.scanner.read.ink import BARE_INK
from steamrollers.scanner.read.patches import BOX_PX, Patches, box_groups
from steamrollers.scanner.read.pen import inked_areas
from steamrollers.scanner.read.separate import DARKEST, PRINTED, Separated

WHOLE_PIECE_QUANTILE = 0.75  # of the ink in the player's pieces, since sharp curves have little in the middle
FILLED_BOX = 0.45  # of the pen's strength, as a mean over the box's middle
MIN_PEN_STRENGTH = 60  # levels; a sheet with little track, or none, says too little of its pen
_BOX_MIDDLE = slice(BOX_PX // 2 - 6, BOX_PX // 2 + 6)  # clear of its lines
_HEX_EXPLANATIONS = [columns.SCRIBBLED, columns.DOUBLED, columns.SKETCHED, columns.HEX_DEBRIS]
_BOX_EXPLANATIONS = [columns.BOX_HIDDEN, columns.BOX_DEBRIS]


def with_leftover_ink(chances: Chances, sheet: Separated, patches: Patches) -> Chances:
    """An empty hex with a piece's worth of ink has stray ink. An empty box that is coloured in has writing."""
    hexes, boxes = chances.hexes.copy(), chances.boxes.copy()
    hexes[_in_hexes(hexes, sheet), columns.STRAY] = 1
    boxes[_in_boxes(boxes, patches), columns.WRITING] = 1
    return Chances(hexes, boxes)


def _in_hexes(chances: Array, sheet: Separated) -> Array:
    ink = inked_areas(sheet.planes[DARKEST], sheet.pen, sheet.design)
    has_piece = columns.counting_pieces(chances).argmax(1) != columns.EMPTY
    whole_piece = np.quantile(ink[has_piece], WHOLE_PIECE_QUANTILE) if has_piece.any() else np.inf
    is_explained = has_piece | chances[:, _HEX_EXPLANATIONS].round().any(1)
    return np.flatnonzero(~is_explained & (ink > whole_piece))


def _in_boxes(chances: Array, patches: Patches) -> Array:
    middles = patches.boxes[..., _BOX_MIDDLE, _BOX_MIDDLE].astype(np.float32)
    ink = (middles[:, DARKEST] - np.maximum(middles[:, PRINTED], BARE_INK)).clip(0).mean((1, 2))
    has_mark = chances[:, columns.CONTENT].argmax(1) != columns.EMPTY
    has_print = np.isin(box_groups(patches.design), ("wheels", "tiles"))
    is_explained = has_mark | has_print | chances[:, _BOX_EXPLANATIONS].round().any(1)
    return np.flatnonzero(~is_explained & (ink > FILLED_BOX * max(patches.pen.strength, MIN_PEN_STRENGTH)))
