"""JPEG, for the pictures that we keep. OpenCV.js has no codec, and the browser's cannot be waited for."""

from collections.abc import Sequence

import browser
import numpy as np

from steamrollers.scanner.canvas import Array

from .mats import cv
from .pixels import cvtColor

IMREAD_GRAYSCALE, IMREAD_COLOR, IMREAD_IGNORE_ORIENTATION = 0, 1, 128
IMWRITE_JPEG_QUALITY, IMWRITE_JPEG_SAMPLING_FACTOR, IMWRITE_JPEG_SAMPLING_FACTOR_444 = 1, 7, 0x111111


def imencode(_suffix: str, bgr: Array, options: Sequence[int]) -> tuple[bool, Array]:
    settings = dict(zip(options[::2], options[1::2], strict=True))
    has_full_colour = settings.get(IMWRITE_JPEG_SAMPLING_FACTOR) == IMWRITE_JPEG_SAMPLING_FACTOR_444
    height, width, _ = bgr.shape
    rgb = cvtColor(bgr, cv.COLOR_BGR2RGB)
    jpeg = browser.encodeJpeg(rgb, width, height, settings[IMWRITE_JPEG_QUALITY], has_full_colour)
    return True, np.frombuffer(jpeg.to_bytes(), np.uint8)


def imdecode(jpeg: Array, flags: int) -> Array | None:
    if not (decoded := browser.decodeJpeg(jpeg)):
        return None
    pixels = np.frombuffer(decoded.data.to_bytes(), np.uint8).reshape(decoded.height, decoded.width, -1)
    rgb = pixels if decoded.componentCount == 3 else cvtColor(pixels, cv.COLOR_GRAY2RGB)
    return cvtColor(rgb, cv.COLOR_RGB2BGR if flags & IMREAD_COLOR else cv.COLOR_RGB2GRAY)
