"""Read a sighted sheet's code, which says what the sheet is."""

from collections.abc import Iterator
from functools import partial

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.flatten import Pyramid, resample
from steamrollers.scanner.locate.align import align
from steamrollers.scanner.locate.anchors import Sighting
from steamrollers.scanner.locate.bands import with_bands_filled
from steamrollers.scanner.locate.hollows import with_solid_finders
from steamrollers.scanner.locate.qr import Code, our_codes
from steamrollers.scanner.warp import Warp

SCALE = 6  # pixels a unit
SLACK_UNITS = 9.5  # round the code, since the markers alone may misplace it

NOISE_PX, SMOOTHING_PX = 5, 1.2
WIDEST_BLACK_UNITS = 9  # in a code; anything wider is shadow
EVEN_LEVEL = 200  # leaves room for the overshoot of deblurring

# What is undone, likeliest first: a blur's standard deviation, and a shake's length.
BLURS_UNITS = (0.3, 0.45, 0.6)
SHAKES_UNITS = (1.3, 1.7, 1.0, 2.2)
SHAKE_DIRECTIONS = 10
BLUR_WITH_SHAKE_UNITS = 0.2
# The ratio of noise to signal, growing with the squared frequency. More of it restores less, and rings less.
NOISE_FLOOR, NOISE_GROWTH = 0.004, 0.12


def read_code(grey: Pyramid, sighting: Sighting) -> Code | None:
    """With its corners in the photo's pixels."""
    printed = sighting.frame.code
    canvas = Canvas(printed.grown(SLACK_UNITS), SCALE)
    for warp in _warps(grey, sighting):
        for view in _views(resample(grey.image, warp, canvas)):
            for code in our_codes(view):
                corners = canvas.to_units(code.corners)
                # The right way round, or the anchor that led here was a false one.
                if np.abs(corners - printed.corners).max() < printed.width / 2:
                    return code._replace(corners=warp(corners))
    return None


def _warps(grey: Pyramid, sighting: Sighting) -> Iterator[Warp]:
    yield sighting.warp
    yield align(grey, sighting.warp, sighting.frame)


def _views(crop: Array) -> Iterator[Array]:
    """The crop as it is, then with a scan app, light, stripes, blur and shake undone in ever more ways."""
    yield crop
    if (solid := with_solid_finders(crop)) is not None:
        yield solid
    even = _evenly_lit(crop)
    yield cv2.GaussianBlur(even, (0, 0), SMOOTHING_PX)
    yield with_bands_filled(crop, WIDEST_BLACK_UNITS * SCALE + 1)
    restored = partial(_restored, np.fft.rfft2(even), even.shape)
    for blur in BLURS_UNITS:
        yield restored(blur)
    for shake in SHAKES_UNITS:
        for angle in np.arange(SHAKE_DIRECTIONS) * np.pi / SHAKE_DIRECTIONS:
            yield restored(BLUR_WITH_SHAKE_UNITS, shake, angle)


def _evenly_lit(crop: Array) -> Array:
    reach = WIDEST_BLACK_UNITS * SCALE + 1
    denoised = cv2.blur(crop, (NOISE_PX, NOISE_PX))
    paper = cv2.morphologyEx(denoised, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    return cv2.divide(crop, paper, scale=EVEN_LEVEL)


def _restored(
    spectrum: Array, shape: tuple[int, ...], blur_units: float, shake_units: float = 0, angle: float = 0
) -> Array:
    """Wiener deconvolution of a Gaussian blur and a straight shake."""
    down, across = np.fft.fftfreq(shape[0], 1 / SCALE)[:, None], np.fft.rfftfreq(shape[1], 1 / SCALE)
    squared_frequency = across**2 + down**2
    past_blur = np.exp(-2 * (np.pi * blur_units) ** 2 * squared_frequency)
    past_shake = np.sinc(shake_units * (across * np.cos(angle) + down * np.sin(angle)))
    passed = past_blur * past_shake
    noise = NOISE_FLOOR + NOISE_GROWTH * squared_frequency
    return np.fft.irfft2(spectrum * passed / (passed**2 + noise), shape).clip(0, 255).astype(np.uint8)
