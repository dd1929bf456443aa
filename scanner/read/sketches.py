"""A faint line is track, a plan in pencil, or was rubbed out. The rest of the sheet helps to tell which."""

from collections.abc import Sequence

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.line_ink import LineInk
from steamrollers.scanner.read.networks import sigmoid, softmax

# An uneven hand draws lines of every weight, whereas sketches stand apart from the track. So what counts is the
# widest gap between a line and the firmer ones, in the log-odds of being a sketch.
EVEN_GAP = 5.0  # no evidence either way
MAX_FOR_TRACK, MAX_FOR_A_SKETCH = -2.5, 2.0  # log-odds
# Piecewise-linear maps, as (xs, ys), from a line's ink relative to the firmest lines to log-odds.
FIRMEST_PART = 3
STRENGTH_LOG_ODDS = ((0.2, 0.3, 0.4, 0.6), (4.5, 0, 0, -1.5))
LOST_HUE_LOG_ODDS = ((0.25, 0.38), (0, 7.0))  # a light stroke keeps its pen's colour, and pencil has none
HUE_WEIGHT = ((0.45, 0.52), (1, 0))  # by strength: firm pencil among ink is a second pen
# A faint line beyond such a gap may be counted, but never surely.
DOUBTFUL_GAP, FAINT_STRENGTH, DOUBTFUL_LOG_ODDS = 4.0, 0.55, -1.0
PLAIN_LINE, PLAIN_SKETCH = 0.7, 0.85  # probabilities
MIN_SKETCHES = 2
SURE_TRACK, SURE_SKETCH = -6.0, 3.0  # the network's own log-odds
_EMPTY = columns.PIECE_CHOICES.index(None)
_MIN_CHANCE = 1e-12


def sketch_chances(scores: Array, inks: Sequence[LineInk | None]) -> Array:
    """For each hex, the chance that its line is only a sketch. `inks` has those that could be measured."""
    sketched = scores[:, columns.SKETCHED]
    lines = np.sort(sketched[is_line(scores)])
    gaps = np.array([_widest_gap(lines, own) for own in sketched])
    log_odds = sketched + (gaps - EVEN_GAP).clip(MAX_FOR_TRACK, MAX_FOR_A_SKETCH)
    measured = [(n, ink) for n in np.argsort(sketched) if (ink := inks[n])]
    if len(measured) >= FIRMEST_PART:
        firmest = [ink for _, ink in measured[: len(measured) // FIRMEST_PART]]
        strength, hue = np.median([(ink.strength, ink.hue) for ink in firmest], axis=0)
        for n, ink in measured:
            if sketched[n] < SURE_TRACK:  # if it measures faint, it only runs wide of its piece's course
                continue
            share = ink.strength / strength
            greyness = np.interp(hue - abs(ink.hue), *LOST_HUE_LOG_ODDS) * np.interp(share, *HUE_WEIGHT)
            log_odds[n] += np.interp(share, *STRENGTH_LOG_ODDS) + greyness
            if share < FAINT_STRENGTH and gaps[n] > DOUBTFUL_GAP:
                log_odds[n] = max(log_odds[n], DOUBTFUL_LOG_ODDS)
    return sigmoid(log_odds)


def over_a_sketch(scores: Array, inks: Sequence[LineInk | None], is_sketch: Array) -> Array:
    """The hexes in which a second line is far paler than the first, and so makes no second piece.

    If the network is firm about it, it takes other sketches on the sheet to explain it away.
    """
    is_alone = np.array([bool(ink and ink.is_alone) for ink in inks])
    has_sketches = (is_sketch[is_line(scores)] > PLAIN_SKETCH).sum() >= MIN_SKETCHES
    return np.asarray(is_alone & (has_sketches | (scores[:, columns.DOUBLED] < 0)))


def without_sketches(piece_scores: Array, is_sketch: Array) -> Array:
    """(hexes, choices) log-odds of the piece that counts."""
    counting = softmax(piece_scores) * (1 - is_sketch[:, None])
    counting[:, _EMPTY] += is_sketch
    return np.asarray(np.log(counting.clip(_MIN_CHANCE)))


def is_line(scores: Array) -> Array:
    return np.asarray(1 - softmax(scores[:, columns.PIECE])[:, _EMPTY] > PLAIN_LINE)


def _widest_gap(lines: Array, own: float) -> float:
    return float(np.diff([*lines[lines < own], own]).max(initial=0))
