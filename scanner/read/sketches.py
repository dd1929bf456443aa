"""A faint line is track, a plan in pencil, or was rubbed out. The rest of the sheet helps to tell which."""

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.networks import chance, softmax

# An uneven hand draws lines of every weight, whereas sketches stand apart from the track. So what counts is the
# widest gap between a line and the firmer ones, in the log-odds of being a sketch.
EVEN_GAP = 4.0  # tells nothing either way
MOST_FOR_TRACK, MOST_FOR_A_SKETCH = -2.5, 2.0  # log-odds
PLAIN_LINE = 0.7  # a chance
SURE_SKETCH = 3.0  # the network's own log-odds
_EMPTY = columns.PIECE_CHOICES.index(None)
_LEAST_CHANCE = 1e-12


def without_sketches(scores: Array) -> Array:
    """(hexes, choices) log-odds of the piece that counts."""
    chances, sketched = softmax(scores[:, columns.PIECE]), scores[:, columns.SKETCHED]
    lines = np.sort(sketched[_is_line(scores)])
    gaps = np.array([_widest_gap(lines, own) for own in sketched])
    is_sketch = chance(sketched + (gaps - EVEN_GAP).clip(MOST_FOR_TRACK, MOST_FOR_A_SKETCH))
    counting = chances * (1 - is_sketch[:, None])
    counting[:, _EMPTY] += is_sketch
    return np.asarray(np.log(counting.clip(_LEAST_CHANCE)))


def may_be_track(scores: Array) -> Array:
    """Which hexes hold a plain line that is not surely a sketch."""
    return np.asarray(_is_line(scores) & (scores[:, columns.SKETCHED] < SURE_SKETCH))


def _is_line(scores: Array) -> Array:
    return np.asarray(1 - softmax(scores[:, columns.PIECE])[:, _EMPTY] > PLAIN_LINE)


def _widest_gap(lines: Array, own: float) -> float:
    return float(np.diff([*lines[lines < own], own]).max(initial=0))
