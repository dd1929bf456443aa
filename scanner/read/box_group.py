"""The box network's outputs for each group of boxes: the engine's, its wheels, and each count's."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.ink import BARE_INK
from steamrollers.scanner.read.networks import logits, sigmoid, softmax, with_flip_augmentation
from steamrollers.scanner.read.patches import box_patches, markable
from steamrollers.scanner.read.separate import DARKEST, PRINTED, THIN, Separated

SURE_LOG_ODDS = 2.8
GUESS_LOG_ODDS = 0.01  # a hidden box counts for so little that it only breaks ties
INSIDE_PX = slice(8, -8)  # the part of a patch within the box's lines
MIDDLE_PX = slice(10, -10)  # clear of them, even where they are blurred
VANISHED_SHARE, CLEAREST_PART = 0.1, 5  # of the line strength in the clearest fifth of the boxes
NO_TRACE, STRAY_INK = 1, 25  # levels along a box's lines: not even grain, and no more than a mark spills
PRINT_IN_INK = 0.7  # how much of the expected print, such as a die's pips, shows as ink

# Probabilities. Raising any of them gives fewer doubts, and more wrong readings.
SUSPECT_HIDDEN = 0.4
SUSPECT_SCRIBBLE, SURE_SCRIBBLE = 0.5, 0.9
PLAIN_STROKE, SURE_STROKE = 0.8, 0.99
SUSPECT_NUMBERS, SURE_NUMBER = 0.5, 0.95  # the mean over a count's marks, and one mark's own
MAX_NUMBERS_SHARE = 0.15

# A scribble cancels a box only where the player's usual mark is a plain stroke, and lighter.
MIN_PLAIN_SHARE, MIN_PLAIN_SHARE_ELSEWHERE = 0.4, 0.8
CANCELLING_INK = 1.35  # times that of the plain marks
MIN_REFERENCE_MARKS = 4

WIDEST_DOT_PX = 2.0  # how far its ink lies from its own centre
FAINTEST_DOT = 25  # levels

TRACE_SHARE, HOLLOW_SHARE, MARK_SHARE = 0.1, 0.15, 0.75  # of the usual mark's ink
MIN_COMPARABLE_INK = 20  # levels; a ring or a thin stroke leaves too little in its box to compare with
TRACE_LOG_ODDS, UNCLEAR_LOG_ODDS = -4.0, -1.0


class Scribbles(NamedTuple):
    cancelled: Array
    suspect: Array  # those that only may be


@dataclass(frozen=True)
class BoxGroup:
    """One value for each box."""

    marked: Array  # log-odds; next to 0 where hidden
    content: Array  # probabilities of each kind
    hidden: Array
    ink: Array
    patches: Array  # of the darkest plane

    @property
    def seen_marks(self) -> Array:
        return np.asarray((self.marked > 0) & ~self.hidden)

    @property
    def _has_comparable_ink(self) -> bool:
        ink = self.ink[self.seen_marks]
        return bool(len(ink) >= MIN_REFERENCE_MARKS and np.median(ink) >= MIN_COMPARABLE_INK)

    def scribbles(self, reference: "BoxGroup") -> Scribbles:
        """A lone mark is compared with `reference`. One other mark decides only if both are clear."""
        marks = self.seen_marks
        others = self if marks.sum() > 1 else reference
        min_plain = MIN_PLAIN_SHARE if marks.sum() > 1 else MIN_PLAIN_SHARE_ELSEWHERE
        strokes = others.content[:, columns.STROKE]
        plain = (others.marked > 0) & (strokes > PLAIN_STROKE)
        if not plain.any() or plain.sum() < min_plain * (others.marked > 0).sum():
            return Scribbles(np.zeros_like(marks), np.zeros_like(marks))
        heavy = self.ink > CANCELLING_INK * np.median(others.ink[plain])
        scribble = self.content[:, columns.SCRIBBLE]
        suspect = marks & heavy & (scribble > SUSPECT_SCRIBBLE)
        sure = (plain.sum() > 1) | ((strokes[plain].min() > SURE_STROKE) & (scribble > SURE_SCRIBBLE))
        return Scribbles(suspect & sure, suspect & ~sure)

    def weighed_by_ink(self) -> "BoxGroup":
        """Override weak scores by ink: far less than the other marks is residue, and as much is not empty."""
        marks = self.seen_marks
        if not self._has_comparable_ink:
            return self
        reference, is_weak = np.median(self.ink[marks]), (np.abs(self.marked) < SURE_LOG_ODDS) & ~self.hidden
        follows_a_gap = marks & np.append(False, self.marked[:-1] <= 0)
        is_trace = (is_weak | follows_a_gap) & (self.ink < TRACE_SHARE * reference)
        is_inked = is_weak & (self.marked < 0) & (self.ink > MARK_SHARE * reference)
        marked = np.select([is_trace, is_inked], [TRACE_LOG_ODDS, -GUESS_LOG_ODDS], self.marked)
        return replace(self, marked=marked)

    def without_traced_rings(self, is_a_run: bool) -> "BoxGroup":
        """A learnt pad's round box may leave a trace that looks just like a ring, but has no ink within."""
        marks = self.seen_marks
        if not self._has_comparable_ink:
            return self
        is_hollow = marks & (self.ink < HOLLOW_SHARE * np.median(self.ink[marks]))
        is_beyond_a_gap = is_a_run & (np.cumsum(self.marked < -SURE_LOG_ODDS) > 0)
        lowered = np.where(is_beyond_a_gap, TRACE_LOG_ODDS, UNCLEAR_LOG_ODDS)
        return replace(self, marked=np.where(is_hollow, lowered, self.marked))

    def holds_dots(self) -> bool:
        spreads = [_spread(middle) for middle in self.patches[self.seen_marks, MIDDLE_PX, MIDDLE_PX]]
        return bool(spreads and np.median(spreads) < WIDEST_DOT_PX)

    def holds_numbers(self) -> bool:
        numbers = self.content[self.seen_marks, columns.NUMBER]
        if not len(numbers):
            return False
        return bool(numbers.mean() > SUSPECT_NUMBERS or (numbers > SURE_NUMBER).mean() > MAX_NUMBERS_SHARE)


def _spread(middle: Array) -> float:
    """Of the darker half of the ink: the root mean square of its distances from its centre, in pixels."""
    paper, darkest = int(middle.min()), int(middle.max())
    if darkest - paper < FAINTEST_DOT:  # as within a ring
        return np.inf
    pixels = np.argwhere(middle >= (paper + darkest) / 2)
    return float(np.sqrt(pixels.var(0).sum()))


def _hidden(patches: Array, scores: Array, marked: Array) -> Array:
    """Regardless of the network, a box that shows neither a mark nor its own lines is hidden.

    But a black-and-white scan may drop the lines of every box, even round the marks that it keeps.
    """
    printed = patches[:, PRINTED].astype(np.float32)
    lines = (patches[:, THIN] * printed).sum((1, 2)) / np.maximum(printed.sum((1, 2)), 1)
    round_marks = lines[marked > SURE_LOG_ODDS]
    has_no_lines = len(round_marks) >= MIN_REFERENCE_MARKS and np.median(lines) < NO_TRACE
    if has_no_lines and np.median(round_marks) < STRAY_INK:
        return np.zeros(len(lines), bool)
    have_vanished = lines < VANISHED_SHARE * np.sort(lines)[-len(lines) // CLEAREST_PART]
    return np.asarray((sigmoid(scores[:, columns.BOX_HIDDEN]) > SUSPECT_HIDDEN) | have_vanished & (marked < 0))


def _marked(scores: Array) -> Array:
    """The log-odds of any kind of mark, against none."""
    content = scores[:, columns.CONTENT]
    any_mark = np.logaddexp.reduce(np.delete(content, columns.EMPTY, axis=1), axis=1)
    return np.asarray(any_mark - content[:, columns.EMPTY])


def box_groups(sheet: Separated, unseen: Array) -> dict[str, BoxGroup]:
    patches = box_patches(sheet)
    scores = logits("box", patches, sheet.pen)
    scores = with_flip_augmentation("box", patches, sheet.pen, scores, sigmoid(np.abs(_marked(scores))))
    marked = _marked(scores)
    hidden = unseen | _hidden(patches, scores, marked)
    marked[hidden] = GUESS_LOG_ODDS * (marked[hidden] - SURE_LOG_ODDS).clip(-1, 1)
    inside = patches[..., INSIDE_PX, INSIDE_PX].mean((2, 3))
    ink = inside[:, DARKEST] - BARE_INK - PRINT_IN_INK * inside[:, PRINTED]
    chances = softmax(scores[:, columns.CONTENT])

    groups, start = {}, 0
    for name, boxes in markable(sheet.design.frame).items():
        own = slice(start, start + len(boxes))
        groups[name] = BoxGroup(marked[own], chances[own], hidden[own], ink[own], patches[own, DARKEST])
        start = own.stop
    return groups
