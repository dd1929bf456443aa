"""Take out creases and a scanner's streaks. Unlike track, they run dead straight and go on past the map."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.core.cache_limits import MAX_DESIGNS
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import bare_mask
from steamrollers.scanner.read.ink import BARE_INK, halved
from steamrollers.templates.design import Design

# Lines are sought at half resolution, among pixels that stand out from the noise.
MIN_CONTRAST, NOISE_MULTIPLE = 9, 1.5
ANGLE_STEP = np.radians(0.5)
MIN_VOTES = 45
MAX_CANDIDATES = 12
FIT_REACH_PX = 1.6
# A streak shows along this share of the bare paper that it crosses: in all, and where nobody would draw.
MIN_SHARE, MIN_SHARE_OUTSIDE = 0.86, 0.7
MIN_OUTSIDE_PX = 8
BOX_REACH_UNITS = 2  # how far a stroke through boxes may overshoot
HALF_WIDTH_PX = 7  # of what is taken out, at full resolution
WANDER, DARKNESS_MARGIN = np.ones((5, 1), np.uint8), 1.2  # of a streak along its length, after flattening


class Line(NamedTuple):
    point: Array
    along: Array  # a unit vector

    @property
    def across(self) -> Array:
        return np.array([-self.along[1], self.along[0]])

    def pixels(self, shape: tuple[int, ...], offsets: Array) -> tuple[Array, Array]:
        """(length, offsets) rows and columns of a strip, as far as its middle is in the image."""
        height, width = shape[:2]
        middles = self.point + np.arange(-height - width, height + width)[:, None] * self.along
        middles = middles[((middles >= 0) & (middles <= [width - 1, height - 1])).all(1)]
        x, y = (middles[:, None] + offsets[:, None] * self.across).round().astype(int).transpose(2, 0, 1)
        return y.clip(0, height - 1), x.clip(0, width - 1)


def find_streaks(thin: Array, design: Design) -> list[Line]:
    return [Line(2 * line.point + 0.5, line.along) for line in _streaks(halved(thin), design)]


def without_streaks(ink: Array, streaks: list[Line], design: Design) -> Array:
    for line in streaks:
        ink = _subtracted(ink, line, bare_mask(design))
    return ink


def with_streaks_drawn(printed: Array, darkest: Array, streaks: list[Line]) -> Array:
    """Taking a streak out can leave a trace, or take track with it. So the networks are shown where it ran."""
    printed = printed.copy()
    for line in streaks:
        strip = line.pixels(printed.shape, np.array([-1, 0, 1]))
        printed[strip] = np.maximum(printed[strip], np.median(darkest[strip].max(1)))
    return printed


def _streaks(thin: Array, design: Design) -> list[Line]:
    is_bare, is_outside = _where_to_look(design)
    sample = np.sort(thin[::5, ::5][is_bare[::5, ::5]])
    noise = int(sample[len(sample) // 2])
    marked = (thin > MIN_CONTRAST + NOISE_MULTIPLE * noise) & is_bare
    found = cv2.HoughLines(marked.view(np.uint8), 1, ANGLE_STEP, MIN_VOTES)
    if found is None:
        return []
    points, streaks = np.argwhere(marked)[:, ::-1].astype(np.float32), []
    for distance, angle in found.reshape(-1, 2)[: MAX_CANDIDATES * MAX_CANDIDATES]:
        normal = np.array([np.cos(angle), np.sin(angle)])
        is_near = np.abs(points @ normal - distance) < FIT_REACH_PX
        if is_near.sum() < MIN_VOTES:
            continue  # an earlier line had its points
        fitted = cv2.fitLine(points[is_near], cv2.DIST_HUBER, 0, 0.01, 0.001).ravel()
        line = Line(fitted[2:], fitted[:2])
        points = points[~is_near]
        if _runs_right_across(line, marked, is_bare, is_outside):
            streaks.append(line)
    return streaks[:MAX_CANDIDATES]


def _runs_right_across(line: Line, marked: Array, is_bare: Array, is_outside: Array) -> bool:
    strip = line.pixels(marked.shape, np.array([-1, 0, 1]))
    shows, bare = np.max(marked[strip], axis=1), is_bare[strip].all(1)
    outside = bare & is_outside[strip].all(1)
    if outside.sum() < MIN_OUTSIDE_PX:
        return False
    return bool(shows[bare].mean() > MIN_SHARE and shows[outside].mean() > MIN_SHARE_OUTSIDE)


def _subtracted(ink: Array, line: Line, bare: Array) -> Array:
    """Its usual cross-section is divided out, so that any ink which crosses or follows it stays."""
    offsets = np.arange(-HALF_WIDTH_PX, HALF_WIDTH_PX + 1)
    rows, columns = line.pixels(ink.shape, offsets)
    on_bare_paper = bare[rows[:, HALF_WIDTH_PX], columns[:, HALF_WIDTH_PX]] > 0
    section = np.median(ink[rows, columns][on_bare_paper], axis=0).astype(np.float32)
    paper = max(float(section.min()), BARE_INK)
    widened = paper + DARKNESS_MARGIN * (cv2.dilate(section, WANDER) - paper)

    rows, columns = line.pixels(ink.shape, np.arange(-HALF_WIDTH_PX, HALF_WIDTH_PX + 0.1, 0.5))
    distances = (np.stack([columns, rows], -1) - line.point) @ line.across
    streak = np.stack([np.interp(distances, offsets, levels) for levels in widened.T], -1).clip(paper, 230)
    before = ink[rows, columns]
    after = 255 - (255.0 - before) * (255 - paper) / (255 - streak)
    cleaned = ink.copy()
    cleaned[rows, columns] = after.clip(np.minimum(before, paper), 255)
    return cleaned


@lru_cache(maxsize=MAX_DESIGNS)
def _where_to_look(design: Design) -> tuple[Array, Array]:
    """At half resolution: where nothing is printed, and what lies beyond the hexes and boxes."""
    canvas, layout = Canvas(design.frame.picture_area, PX_PER_UNIT / 2), design.layout
    outside = np.ones(canvas.size[::-1], np.uint8)
    for at in layout.centres:
        cv2.fillConvexPoly(outside, canvas.to_pixels(layout.corners(at, 1.1)).round().astype(np.int32), 0)
    for boxes in design.frame.boxes.values():
        for box in boxes:
            outside[canvas.window(box.grown(BOX_REACH_UNITS))] = 0
    return bare_mask(design)[::2, ::2] > 0, outside > 0
