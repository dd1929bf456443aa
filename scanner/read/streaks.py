"""Find creases and a scanner's streaks. Unlike track, they run dead straight and go on past the map."""

from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np

from steamrollers.scanner.core.cache_limits import MAX_DESIGNS
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import bare_mask, expected_with_labels
from steamrollers.scanner.core.warp import halved
from steamrollers.scanner.read.ink import BARE_INK, thin_lines
from steamrollers.templates.design import Design

# Lines are sought at half resolution, among pixels that stand out from the noise.
WIDEST_PX, MIN_CONTRAST, NOISE_MULTIPLE = 5, 9, 1.5
ANGLE_STEP, MIN_VOTES, MAX_CANDIDATES, FIT_REACH_PX = np.radians(0.5), 45, 144, 1.6
# A streak shows along this share of the bare paper that it crosses: in all, and where nobody would draw.
MIN_SHARE, MIN_SHARE_OUTSIDE, MIN_OUTSIDE_PX = 0.86, 0.7, 8
RUN_PX, MORE_INK = 15, 1.3  # where a stretch so long has so much more ink than the rest, track may lie under it
BOX_REACH_UNITS = 2  # how far a stroke through boxes may overshoot


def print_with_streaks(darkest: Array, design: Design) -> Array:
    """Drawn into the expected print, they are discounted as any print is."""
    printed = expected_with_labels(design).copy()
    for point, along in _streaks(halved(thin_lines(darkest, WIDEST_PX)), design):
        rows, columns = _strip(2 * point + 0.5, along, printed.shape)
        ink = np.convolve(darkest[rows, columns].mean(1) - BARE_INK, np.ones(RUN_PX), "same")
        is_alone = ink < MORE_INK * np.median(ink)
        strip = rows[is_alone], columns[is_alone]
        printed[strip] = np.maximum(printed[strip], np.median(darkest[strip].max(1)))
    return printed


def _streaks(thin: Array, design: Design) -> Iterator[tuple[Array, Array]]:
    """A point on each, and its direction."""
    is_bare, is_outside = _where_to_look(design)
    noise = float(np.median(thin[::5, ::5][is_bare[::5, ::5]]))
    marked = (thin > MIN_CONTRAST + NOISE_MULTIPLE * noise) & is_bare
    found = cv2.HoughLines(marked.view(np.uint8), 1, ANGLE_STEP, MIN_VOTES)
    points = np.argwhere(marked)[:, ::-1].astype(np.float32)
    for distance, angle in () if found is None else found.reshape(-1, 2)[:MAX_CANDIDATES]:
        is_near = np.abs(points @ np.array([np.cos(angle), np.sin(angle)]) - distance) < FIT_REACH_PX
        if is_near.sum() < MIN_VOTES:
            continue  # an earlier line had its points
        along, point = cv2.fitLine(points[is_near], cv2.DIST_HUBER, 0, 0.01, 0.001).reshape(2, 2)
        points, strip = points[~is_near], _strip(point, along, thin.shape)
        shows, bare = np.max(marked[strip], axis=1), is_bare[strip].all(1)
        outside = shows[bare & is_outside[strip].all(1)]
        goes_on = len(outside) >= MIN_OUTSIDE_PX and outside.mean() > MIN_SHARE_OUTSIDE
        if goes_on and shows[bare].mean() > MIN_SHARE:
            yield point, along


def _strip(point: Array, along: Array, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """(length, 3) rows and columns of a line and of the pixels beside it, as far as it is in the image."""
    height, width = shape
    middles = point + np.arange(-height - width, height + width)[:, None] * along
    middles = middles[((middles >= 0) & (middles <= [width - 1, height - 1])).all(1)]
    across = np.outer([-1, 0, 1], [-along[1], along[0]])
    x, y = (middles[:, None] + across).round().astype(int).transpose(2, 0, 1)
    return y.clip(0, height - 1), x.clip(0, width - 1)


@lru_cache(maxsize=MAX_DESIGNS)
def _where_to_look(design: Design) -> tuple[Array, Array]:
    """At half resolution: where nothing is printed, and what lies beyond the hexes and boxes."""
    canvas, layout = Canvas(design.frame.picture_area, PX_PER_UNIT / 2), design.layout
    outside = np.ones(canvas.size[::-1], np.uint8)
    for at in layout.centres:
        cv2.fillConvexPoly(outside, canvas.to_pixels(layout.corners(at, 1.1)).round().astype(np.int32), 0)
    for box in sum(design.frame.boxes.values(), ()):
        outside[canvas.window(box.grown(BOX_REACH_UNITS))] = 0
    return bare_mask(design)[::2, ::2] > 0, outside > 0
