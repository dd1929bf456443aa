"""How dark the ink in each place is, and how far it is from the player's other marks."""

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.core.expected_print import clear_of_print
from steamrollers.scanner.read.pen import Pen
from steamrollers.scanner.read.separate import DARKEST, PRINTED

NEIGHBOURS = (1, 3)  # a few marks that were taken back together resemble each other, but no more
MIDDLE_SHARE = 1 / 3  # of a patch's width: the radius of what is clear of the neighbours' ink
PAPER_QUANTILE, NOISE = 1 / 3, 3  # of a patch's pixels; in levels
STROKE_PX, MUCH_INK_PX = 8, 40


def ink_levels(patches: Array, pen: Pen) -> Array:
    """Logarithms, against the pen: of a stroke in each patch's middle, of much ink there, and of any stroke.

    They are measured, since the networks' looks hardly tell rubbed-out pencil from a light hand.
    """
    count, _, size, _ = patches.shape
    if not count:
        return np.empty((0, 3))
    is_clear = clear_of_print(patches[:, PRINTED].reshape(-1, size), reach_px=1).reshape(count, -1)
    ink = patches[:, DARKEST].reshape(count, -1)
    unprinted = ink * is_clear
    is_middle = np.hypot(*(np.mgrid[:size, :size] - (size - 1) / 2)).ravel() < MIDDLE_SHARE * size
    every, clear, middle = (np.sort(each, kind="stable") for each in (ink, unprinted, unprinted[:, is_middle]))
    levels = np.column_stack([middle[:, -STROKE_PX], middle[:, -MUCH_INK_PX], clear[:, -STROKE_PX]])
    over_the_paper = levels - every[:, [int(PAPER_QUANTILE * size**2)]].astype(float)
    return np.asarray(np.log((over_the_paper.clip(0) + NOISE) / (pen.strength + NOISE)))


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
