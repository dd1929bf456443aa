"""Tell whether a picture may be white on black, as some scanners and faxes give it."""

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array

MAX_BLACK, PRINT_CONTRAST = 100, 90  # levels
SAMPLE_STEP = 8
PRINT_SAMPLES, CLEAR_SAMPLES = 7, 11  # print is thinner than the first; ordinary pages' codes, than the second
MIN_PRINT_SHARE = 0.004  # of a square on the shorter side; a page has some ten times that


def is_dark(rgb: Array) -> bool:
    return bool(np.median(_samples(rgb)) <= MAX_BLACK)


def has_a_negative_page(rgb: Array) -> bool:
    """It may be joined to ordinary ones. A table can be as dark, but nothing is printed on it."""
    grey = _samples(rgb)
    ground = cv2.medianBlur(grey, PRINT_SAMPLES)
    is_inside = cv2.dilate(ground, np.ones((CLEAR_SAMPLES, CLEAR_SAMPLES), np.uint8)) <= MAX_BLACK
    is_print = is_inside & (grey.astype(int) - ground > PRINT_CONTRAST)
    return bool(is_print.sum() > MIN_PRINT_SHARE * min(grey.shape) ** 2)


def _samples(rgb: Array) -> Array:
    return cv2.cvtColor(rgb[::SAMPLE_STEP, ::SAMPLE_STEP], cv2.COLOR_RGB2GRAY)
