"""How far the ink in each place is from the player's other marks."""

import numpy as np

from steamrollers.scanner.core.canvas import Array

NEIGHBOURS = (1, 3)  # a few marks that were taken back together resemble each other, but no more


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
