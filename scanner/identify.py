"""Read the printed code, which says what the sheet is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
import zxingcpp

from scanner.canvas import Array
from scanner.find import CORNER_ERROR_UNITS, code_corners
from scanner.flatten import align
from scanner.warp import Warp, resample
from templates.code import Blank, decode, is_sealed
from templates.layout import CODE

SCALE = 6  # pixels a unit
AROUND = CODE.grown(9.5)

_decode = lru_cache(maxsize=16)(decode)


@dataclass(frozen=True)
class Identified:
    blank: Blank
    warp: Warp  # with the code's corners added


def identify(grey: Array, warp: Warp) -> Identified | None:
    """None when the code cannot be read. A sound code of a newer release raises."""
    for fit in _fits(grey, warp):
        for view in _views(resample(grey, fit, SCALE, AROUND)):
            for code in zxingcpp.read_barcodes(view, formats=zxingcpp.BarcodeFormat.QRCode, try_invert=False):
                corners = (code_corners(code) + 0.5) / SCALE + AROUND[:2]
                # The right way round, or the anchor that led here was a false one.
                if is_sealed(code.bytes) and np.abs(corners - CODE.corners).max() < CODE.width / 2:
                    anchored = warp.with_points(np.array(CODE.corners), fit(corners), CORNER_ERROR_UNITS)
                    return Identified(_decode(code.bytes), anchored)
    return None


def _fits(grey: Array, warp: Warp) -> Iterator[Warp]:
    yield warp
    yield align(grey, warp, None)


def _views(crop: Array) -> Iterator[Array]:
    """The crop as it is, then with light, blur and shake undone in ever more ways."""
    yield crop
    paper = cv2.morphologyEx(cv2.blur(crop, (5, 5)), cv2.MORPH_CLOSE, np.ones((9 * SCALE + 1,) * 2, np.uint8))
    even = cv2.divide(crop, paper, scale=200)
    yield cv2.GaussianBlur(even, (0, 0), 1.2)
    spectrum = np.fft.rfft2(even)
    down, across = np.fft.fftfreq(even.shape[0], 1 / SCALE)[:, None], np.fft.rfftfreq(even.shape[1], 1 / SCALE)

    def restored(blur_units: float, shake_units: float = 0, angle: float = 0) -> Array:
        """A Wiener filter."""
        smear = np.sinc(shake_units * (across * np.cos(angle) + down * np.sin(angle)))
        passed = np.exp(-2 * (np.pi * blur_units) ** 2 * (across**2 + down**2)) * smear
        noise = 0.004 + 0.12 * (across**2 + down**2)
        return np.fft.irfft2(spectrum * passed / (passed**2 + noise), even.shape).clip(0, 255).astype(np.uint8)

    yield from (restored(blur) for blur in (0.3, 0.45, 0.6))
    for shake in (1.3, 1.7, 1.0, 2.2):
        yield from (restored(0.2, shake, angle) for angle in np.arange(10) * np.pi / 10)
