"""Undo what an inkjet's blocked nozzles do to markers and codes: pale stripes run through their black."""

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array

PALEST_BLACK_SHARE = 0.84  # of the paper's level. Higher catches paler stripes, and fattens all print more.
NOISE_PX = 3


def with_bands_filled(grey: Array, widest_black_px: int) -> Array:
    """In black and white, with everything black that is plainly darker than the paper round it."""
    denoised = cv2.blur(grey, (NOISE_PX, NOISE_PX))
    paper = cv2.morphologyEx(denoised, cv2.MORPH_CLOSE, np.ones((widest_black_px, widest_black_px), np.uint8))
    return cv2.compare(denoised, cv2.convertScaleAbs(paper, alpha=PALEST_BLACK_SHARE), cv2.CMP_GE)
