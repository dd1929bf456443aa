"""Find and decode our QR codes with zxing-cpp, restoring the image where it is too poor."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
import zxingcpp

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.warp import Pyramid, Warp, resample
from steamrollers.scanner.locate.align import align
from steamrollers.scanner.locate.anchors import Anchor, Detection
from steamrollers.templates.code import format_of
from steamrollers.templates.design import PageFormat

SCALE = 6  # pixels a unit
SLACK_UNITS = 9.5  # round the code, since the markers alone may misplace it

DENOISE_PX, SMOOTHING_PX = 5, 1.2
WIDEST_BLACK_UNITS = 9  # in a code; anything wider is shadow
EVEN_LEVEL = 200  # leaves room for the overshoot of deblurring

# Deconvolution kernels to try, likeliest first: Gaussian sigmas, and motion blur lengths.
BLURS_UNITS = (0.3, 0.45, 0.6)
SHAKES_UNITS = (1.3, 1.7, 1.0, 2.2)
SHAKE_DIRECTIONS = 10
BLUR_WITH_SHAKE_UNITS = 0.2
# Wiener noise-to-signal ratio, growing with squared frequency. Higher restores less, and rings less.
NOISE_FLOOR, NOISE_GROWTH = 0.004, 0.12
_NEXT, _PREVIOUS, _CHILD, _PARENT = range(4)  # in OpenCV's tree of contours
CORE_SHARES = 0.25, 0.48  # of the white square round it; as printed, it is 9/25
BLACK_THRESHOLD = 0.84  # of the paper's level; higher fills paler stripes, but thickens all print
BANDING_DENOISE_PX = 3
ROOM_SHARE = 0.8  # of a sheet's area; with less bright paper outside known sheets, there is no other
PAPER_SHARE = 0.45  # of that sheet's brightness; whatever is darker is no paper
_SHRINK = 16


class Code(NamedTuple):
    content: bytes
    corners: Array  # (4, 2) pixels, clockwise from the code's own top left
    format_number: int


def find_codes(grey: Array) -> list[Code]:
    codes = []
    for found in zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode, try_invert=False):
        at = found.position
        corners = [(point.x, point.y) for point in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
        if number := format_of(found.bytes):
            codes.append(Code(found.bytes, np.array(corners) - 0.5, number))  # it counts from a pixel's corner
    return codes


def read_code(grey: Pyramid, detection: Detection) -> Code | None:
    """With its corners in the photo's pixels."""
    printed = detection.frame.code
    canvas = Canvas(printed.grown(SLACK_UNITS), SCALE)
    for warp in _warps(grey, detection):
        for view in _enhancements(resample(grey.image, warp, canvas)):
            for code in find_codes(view):
                corners = canvas.to_units(code.corners)
                # Otherwise the anchor that led here was a false positive.
                if np.abs(corners - printed.corners).max() < printed.width / 2:
                    return code._replace(corners=warp(corners))
    return None


def _warps(grey: Pyramid, detection: Detection) -> Iterator[Warp]:
    yield detection.warp
    yield align(grey, detection.warp, detection.frame)


def _enhancements(crop: Array) -> Iterator[Array]:
    """The crop, then attempts to undo a scan app, uneven light, banding, defocus and motion blur."""
    yield crop
    if (solid := fill_finder_patterns(crop)) is not None:
        yield solid
    even = _normalise_light(crop)
    yield cv2.GaussianBlur(even, (0, 0), SMOOTHING_PX)
    yield remove_banding(crop, WIDEST_BLACK_UNITS * SCALE + 1)
    restored = partial(_deconvolve, np.fft.rfft2(even), even.shape)
    for blur in BLURS_UNITS:
        yield restored(blur)
    for shake in SHAKES_UNITS:
        for angle in np.arange(SHAKE_DIRECTIONS) * np.pi / SHAKE_DIRECTIONS:
            yield restored(BLUR_WITH_SHAKE_UNITS, shake, angle)


def _normalise_light(crop: Array) -> Array:
    reach = WIDEST_BLACK_UNITS * SCALE + 1
    denoised = cv2.blur(crop, (DENOISE_PX, DENOISE_PX))
    paper = cv2.morphologyEx(denoised, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8))
    return cv2.divide(crop, paper, scale=EVEN_LEVEL)


def _deconvolve(
    spectrum: Array, shape: tuple[int, ...], blur_units: float, shake_units: float = 0, angle: float = 0
) -> Array:
    """Wiener deconvolution of a Gaussian blur and a linear motion blur."""
    down, across = np.fft.fftfreq(shape[0], 1 / SCALE)[:, None], np.fft.rfftfreq(shape[1], 1 / SCALE)
    squared_frequency = across**2 + down**2
    past_blur = np.exp(-2 * (np.pi * blur_units) ** 2 * squared_frequency)
    past_shake = np.sinc(shake_units * (across * np.cos(angle) + down * np.sin(angle)))
    passed = past_blur * past_shake
    noise = NOISE_FLOOR + NOISE_GROWTH * squared_frequency
    return np.fft.irfft2(spectrum * passed / (passed**2 + noise), shape).clip(0, 255).astype(np.uint8)


def fill_finder_patterns(grey: Array) -> Array | None:
    """Scan apps keep only the outline of black areas, which hollows finder patterns. None if none is."""
    dark = cv2.threshold(grey, 0, 255, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    contours, tree = cv2.findContours(dark, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    cores = []
    for contour, links in zip(contours, tree[0] if contours else (), strict=True):
        is_alone_in_a_hole = links[_PARENT] >= 0 and links[_NEXT] < 0 and links[_PREVIOUS] < 0
        if is_alone_in_a_hole and links[_CHILD] >= 0:
            share = cv2.contourArea(contour) / max(cv2.contourArea(contours[links[_PARENT]]), 1)
            if CORE_SHARES[0] < share < CORE_SHARES[1]:
                cores.append(contour)
    return cv2.fillPoly(grey.copy(), cores, 0) if cores else None


def remove_banding(grey: Array, widest_black_px: int) -> Array:
    """Binarise against the local paper level, which fills the pale stripes of blocked inkjet nozzles."""
    denoised = cv2.blur(grey, (BANDING_DENOISE_PX, BANDING_DENOISE_PX))
    paper = cv2.morphologyEx(denoised, cv2.MORPH_CLOSE, np.ones((widest_black_px, widest_black_px), np.uint8))
    return cv2.compare(denoised, cv2.convertScaleAbs(paper, alpha=BLACK_THRESHOLD), cv2.CMP_GE)


def unknown_format_sheets(
    grey: Array, formats: Sequence[type[PageFormat]], known_warps: Sequence[Warp]
) -> list[Detection]:
    """Sheets of a newer format, by QR code. Each is placed as our newest format, which suffices to order it."""
    if known_warps and not _has_room_beside(grey, known_warps):
        return []
    newest = max(formats, key=lambda known: known.NUMBER)
    later = (code for code in find_codes(grey) if code.format_number > newest.NUMBER)
    return [Detection((Anchor(newest.FRAME, newest.FRAME.code, code.corners),)) for code in later]


def _has_room_beside(grey: Array, known_warps: Sequence[Warp]) -> bool:
    """Searching a whole photo for codes takes a tenth as long as reading it, and most show one sheet."""
    small = grey[::_SHRINK, ::_SHRINK]
    covered = np.zeros(small.shape, np.uint8)
    for warp in known_warps:
        cv2.fillConvexPoly(covered, (warp(np.array(warp.area.corners)) / _SHRINK).astype(np.int32), 1)
    on_sheets = small[covered > 0]
    beside = (small[covered == 0] > PAPER_SHARE * on_sheets.mean()).sum()
    return bool(beside > ROOM_SHARE * len(on_sheets) / len(known_warps))
