"""Tell whether a picture may be white on black, as some scanners and faxes give it."""

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array

MAX_BLACK = 100  # levels
FLAT_LEVELS, MIN_BLACK_SHARE = 3, 0.1  # a scan's black is more even than most tables; more than a page's print
SAMPLE_STEP, PRINT_PX, CLEAR_PX = 4, 15, 21  # print on that black is so thin, and so far from ordinary pages
PRINT_CONTRAST, MIN_PRINT_SHARE = 40, 0.002  # a page has ten times that


def is_dark(rgb: Array) -> bool:
    return bool(np.median(rgb[::16, ::16].max(2)) <= MAX_BLACK)


def has_a_negative_page(rgb: Array) -> bool:
    """It may be joined to ordinary ones. A black table is as even, but nothing is printed on it."""
    levels = rgb[::16, ::16].max(2)
    flat = np.convolve(np.bincount(levels[levels <= MAX_BLACK], minlength=1), np.ones(FLAT_LEVELS))
    if flat.max() <= MIN_BLACK_SHARE * levels.size:
        return False
    black, grey = int(flat.argmax()), cv2.cvtColor(rgb[::SAMPLE_STEP, ::SAMPLE_STEP], cv2.COLOR_RGB2GRAY)
    is_ground = cv2.medianBlur(grey, PRINT_PX) < black + PRINT_CONTRAST / 2
    is_inside = cv2.erode(is_ground.view(np.uint8), np.ones((CLEAR_PX, CLEAR_PX), np.uint8)) > 0
    return bool((is_inside & (grey > black + PRINT_CONTRAST)).mean() > MIN_PRINT_SHARE)
