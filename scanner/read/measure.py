"""Measure each patch's ink, the player's pen, and how far a mark is from their others."""

from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.core.expected_print import clear_of_print
from steamrollers.scanner.read.ink import BARE_INK, thin_lines
from steamrollers.scanner.read.separate import COLOURS, DARKEST, NO_COLOUR, PRINTED

MIDDLE_SHARE = 1 / 3  # of a patch's width: the radius of what is clear of the neighbours' ink
PAPER_QUANTILE, NOISE, PAPER_GRAIN = 1 / 3, 3, 30  # of a patch's pixels; bare paper's least and most levels
STROKE_PX, PEN_LINE_PX = 8, 3  # the area of the shortest stroke; a width that only a highlighter exceeds
NEIGHBOURS = (1, 3)  # a few marks that were taken back together resemble each other, but no more
MIN_PEN_STRENGTH = 60  # levels; a sheet with little track, or none, says too little of its pen
PEN_SHARE = 0.4  # of its strength, which ink from the back seldom has
PEN_RANK = 3  # the pen is measured in the third darkest hex, so that one blot or die does not set it


class Ink(NamedTuple):
    """For each patch, in levels over its paper and clear of its print. The networks judge these poorly."""

    middle: Array  # every pixel there, from the palest to the darkest
    anywhere: Array  # its darkest stroke
    thin: Array  # the darkest thin stroke in its middle
    colour: Array  # two chromas of the darkest stroke there, as shares of its darkness
    shown: Array  # the share of its expected print that is there; a slip of white paper leaves no other sign

    @property
    def stroke(self) -> Array:
        return self.middle[:, -STROKE_PX]

    @property
    def area(self) -> Array:
        """A logarithm. A strike can pass for sleepers, but it adds ink."""
        return np.asarray(np.log1p((self.middle > np.maximum(self.stroke, PAPER_GRAIN)[:, None] / 2).sum(1)))

    @property
    def faded(self) -> Array:
        """A logarithm. Glare fades the print as much as the ink."""
        return np.log(self.shown / np.median(self.shown)).clip(max=0) if len(self.shown) else self.shown


class Pen(NamedTuple):
    strength: int  # of its ink, in the colour where that is darkest
    sharpness: int  # the part of that which lies in thin lines

    @property
    def palest(self) -> float:
        """The least darkness that is taken for its ink."""
        return PEN_SHARE * max(self.strength, MIN_PEN_STRENGTH)


FAINT_PENCIL = Pen(45, 42)  # assumed if no hex has ink; with the grain for a pen, bare paper looks covered


def measure_ink(patches: Array) -> Ink:
    count, planes, size, _ = patches.shape
    pixels = patches.reshape(count, planes, size**2)
    is_middle = np.hypot(*(np.mgrid[:size, :size] - (size - 1) / 2)).ravel() < MIDDLE_SHARE * size
    if not count:
        return Ink(np.empty((0, is_middle.sum())), np.empty(0), np.empty(0), np.empty((0, 2)), np.empty(0))
    is_clear = clear_of_print(patches[:, PRINTED].reshape(-1, size), reach_px=1).reshape(count, -1)
    thin = thin_lines(patches[:, DARKEST].reshape(-1, size), PEN_LINE_PX).reshape(count, -1) * is_clear
    paper = np.sort(pixels[:, DARKEST], kind="stable")[:, [int(PAPER_QUANTILE * size**2)]]
    levels = (np.maximum(pixels[:, DARKEST], paper) - paper) * is_clear
    order = np.flatnonzero(is_middle)[np.argsort(levels[:, is_middle], kind="stable")]
    middle = np.take_along_axis(levels, order, 1).astype(np.float32)
    chromas = np.take_along_axis(pixels[:, COLOURS], order[:, None, -STROKE_PX:], 2).mean(2) - NO_COLOUR
    anywhere, sharp = (np.sort(each, kind="stable")[:, -STROKE_PX] for each in (levels, thin[:, is_middle]))
    ink, due = (np.maximum(pixels[:, plane], BARE_INK) - BARE_INK for plane in (DARKEST, PRINTED))
    shown = (np.minimum(ink, due).sum(1) + 1) / (due.sum(1) + 1)
    return Ink(middle, anywhere, sharp, chromas / (middle[:, [-STROKE_PX]] + PAPER_GRAIN), shown)


def estimate_pen(hexes: Ink, takes_track: Array) -> Pen:
    if not (rank := min(PEN_RANK, int((hexes.stroke[takes_track] > PAPER_GRAIN).sum()))):
        return FAINT_PENCIL
    return Pen(*(int(np.sort(each[takes_track])[-rank]) for each in (hexes.stroke, hexes.thin)))


def unlikeness(looks: Array, is_mark: Array) -> Array:
    """For each row of `looks`: its offset from the marks' median, and its distances to the nearest of them.

    Last come the marks' own median distances, since some hands vary more than others. A mark is not its own
    neighbour. Where there are too few marks to compare with, the result is nought.
    """
    if not (marks := np.count_nonzero(is_mark)):
        return np.zeros((len(looks), looks.shape[1] + 2 * len(NEIGHBOURS)))
    to_marks = np.linalg.norm(looks[:, None] - looks[is_mark], axis=2)
    to_marks[is_mark, range(marks)] = np.inf
    to_marks.sort()
    nearest = np.column_stack([to_marks[:, n - 1] if n < marks else np.zeros(len(looks)) for n in NEIGHBOURS])
    usual = np.broadcast_to(np.median(nearest[is_mark], axis=0), nearest.shape)
    return np.hstack([looks - np.median(looks[is_mark], axis=0), nearest, usual])
