"""The hex network's logits for each hex."""

from functools import lru_cache

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import logits, sigmoid, softmax, with_flip_augmentation
from steamrollers.scanner.read.patches import hex_patches
from steamrollers.scanner.read.separate import Separated
from steamrollers.templates.board import Blank
from steamrollers.templates.hexes import SIDES, Edge

MIN_HIDDEN_ON_A_PAD = 0.4  # without its print, most hexes look a little as if they were covered


def hex_scores(sheet: Separated) -> Array:
    """A row of log-odds for each hex. Uncertain ones are averaged with their three flips."""
    patches, pen = hex_patches(sheet), sheet.pen
    scores = logits("hex", patches, pen)
    confidence = sigmoid(np.abs(scores))
    confidence[:, columns.PIECE] = softmax(scores[:, columns.PIECE]).max(1, keepdims=True)
    confidence[scores[:, columns.PIECE].argmax(1) == 0, columns.SKETCHED] = 1  # undefined for an empty hex
    confidence[:, columns.INKED_SIDES][_printed_sides(sheet.design.blank)] = 1
    if sheet.design.is_learnt:
        confidence[sigmoid(scores[:, columns.HEX_HIDDEN]) < MIN_HIDDEN_ON_A_PAD, columns.HEX_HIDDEN] = 1
    return with_flip_augmentation("hex", patches, pen, scores, confidence.min(1))


@lru_cache(maxsize=16)
def _printed_sides(blank: Blank) -> Array:
    """(hexes, 6), true where a barrier is printed. The network is not trained on those sides."""
    hexes = blank.map.region_of
    return np.array([[Edge.between(at, at.neighbour(s)) in blank.barriers for s in SIDES] for at in hexes])
