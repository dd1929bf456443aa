"""Dilation, erosion and their mixes. Wide rectangles go to `extremes.js`, which is far quicker for them."""

from collections.abc import Sequence

import browser
import numpy as np

from steamrollers.scanner.canvas import Array

from .mats import RESULT, call, cv, size

LEAST_WIDE_PX = 15


def getStructuringElement(shape: int, ksize: Sequence[int]) -> Array:
    return call("getStructuringElement", shape, size(ksize))


def erode(image: Array, kernel: Array) -> Array:
    return call("erode", image, RESULT, kernel)


def dilate(image: Array, kernel: Array) -> Array:
    if not _is_wide(image, kernel):
        return call("dilate", image, RESULT, kernel)
    result = np.array(image, order="C")
    browser.dilateInPlace(result, *kernel.shape)
    return result


def morphologyEx(image: Array, operation: int, kernel: Array) -> Array:
    if operation == cv.MORPH_CLOSE and _is_wide(image, kernel):
        return ~dilate(~dilate(image, kernel), kernel)
    return call("morphologyEx", image, RESULT, operation, kernel)


def _is_wide(image: Array, kernel: Array) -> bool:
    return image.dtype == np.uint8 and min(kernel.shape) >= LEAST_WIDE_PX and bool(kernel.all())
