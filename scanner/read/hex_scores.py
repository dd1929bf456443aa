"""What the hex network makes of each hex."""

from functools import lru_cache

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import chance, logits, looked_at_again, softmax
from steamrollers.scanner.read.patches import hex_patches
from steamrollers.scanner.read.separate import Separated
from steamrollers.templates.board import Blank
from steamrollers.templates.hexes import SIDES, Edge

MERELY_SHADED_ON_A_PAD = 0.4  # without its print, most hexes look a little as if they were covered


def hex_scores(sheet: Separated) -> Array:
    """A row of log-odds for each hex. Whatever is not plain is also judged in its three mirror images."""
    patches, pen = hex_patches(sheet), sheet.pen
    scores = logits("hex", patches, pen)
    sureness = chance(np.abs(scores))
    sureness[:, columns.PIECE] = softmax(scores[:, columns.PIECE]).max(1, keepdims=True)
    sureness[scores[:, columns.PIECE].argmax(1) == 0, columns.SKETCHED] = 1  # it means nothing in an empty hex
    sureness[:, columns.INKED_SIDES][_printed_sides(sheet.design.blank)] = 1
    if sheet.design.is_learnt:
        sureness[chance(scores[:, columns.HEX_HIDDEN]) < MERELY_SHADED_ON_A_PAD, columns.HEX_HIDDEN] = 1
    return looked_at_again("hex", patches, pen, scores, sureness.min(1))


@lru_cache(maxsize=16)
def _printed_sides(blank: Blank) -> Array:
    """(hexes, 6), true where a barrier is printed. What the network says of those sides means nothing."""
    hexes = blank.map.region_of
    return np.array([[Edge.between(at, at.neighbour(s)) in blank.barriers for s in SIDES] for at in hexes])
