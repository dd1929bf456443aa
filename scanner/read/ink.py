"""Divide light and tints out of a flat sheet, which leaves ink and print."""

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array
from steamrollers.scanner.core.warp import halved

WIDEST_INK_UNITS = 10  # anything darker over a greater width is shadow or tint
PAPER_LEVEL = 220  # leaves room for noise above the paper's own brightness
BARE_INK = 255 - PAPER_LEVEL


def bare_paper(image: Array, px_per_unit: float = PX_PER_UNIT) -> Array:
    """The image without its lines. A closing keeps the edges of shadows and tints where they are."""

    def closed(view: Array, scale: float) -> Array:
        reach = round(WIDEST_INK_UNITS * scale) | 1
        return cv2.morphologyEx(view, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))

    small = cv2.blur(halved(image), (2, 2))
    smooth = cv2.resize(closed(small, px_per_unit / 2), image.shape[1::-1])
    # The smooth one is free of noise, but spills over a hard shadow's edge, which would leave a line there.
    return cv2.min(smooth, closed(cv2.medianBlur(image, 3), px_per_unit))


def darkness(image: Array, paper: Array) -> Array:
    """`BARE_INK` on bare paper."""
    return cv2.bitwise_not(cv2.divide(image, paper, scale=PAPER_LEVEL))


def darkest_colour(ink: Array) -> Array:
    red, green, blue = cv2.split(ink)
    return cv2.max(cv2.max(red, green), blue)


def thin_lines(ink: Array, widest_px: int) -> Array:
    """0 on bare paper and within wider marks."""
    return cv2.morphologyEx(ink, cv2.MORPH_TOPHAT, np.ones((widest_px, widest_px), np.uint8))
