"""A faint line is track, a plan in pencil, or was rubbed out. The rest of the sheet helps to tell which."""

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import chance, softmax

_EMPTY = columns.PIECE_CHOICES.index(None)


def without_sketches(scores: Array) -> Array:
    """(hexes, choices) log-odds of the piece that counts."""
    chances = softmax(scores[:, columns.PIECE])
    is_sketch = chance(scores[:, columns.SKETCHED])
    counting = chances * (1 - is_sketch[:, None])
    counting[:, _EMPTY] += is_sketch
    return np.asarray(np.log(counting.clip(1e-12)))
