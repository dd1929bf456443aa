"""Find the frames' ArUco markers in a picture."""

from collections.abc import Callable, Sequence
from functools import cache

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.locate.anchors import Anchor, Sighting, without_repeats
from steamrollers.scanner.locate.bands import with_bands_filled
from steamrollers.scanner.locate.grouping import sort_into_sheets
from steamrollers.scanner.locate.hollows import with_solid_finders
from steamrollers.scanner.locate.qr import Code, our_codes
from steamrollers.scanner.ranks import median
from steamrollers.templates.design import Frame, PageFormat

QUICK_LOOK_PX = 1000  # along the longer side
SAFE_MARKER_PX = 21  # where markers are smaller, a quick look may have missed a whole sheet
SMALLEST_PICTURE_PX = 32
SCAN_APP_WHITE = 250
MOST_MISSED_SHARE = 1 / 8  # of a sheet's markers, without looking harder
# The neighbourhood that tells black from white, in each look. A wider one copes with more blur.
QUICK_WINDOW_PX, FINE_WINDOW_PX, BLURRED_WINDOW_PX = 15, 23, 31

# The last look's unsharp mask, and the evening of its light.
SHARPENING, SHARPENED_BLUR_PX = 1.5, 4
NOISE_PX, LIGHT_PX, EVEN_LEVEL = 3, 101, 150

_INNER_CELLS = 4
_MIRRORED_CORNERS = [1, 0, 3, 2]


def find_sheets(
    grey: Array, formats: Sequence[type[PageFormat]], shows_something_else: Callable[[], bool] = lambda: False
) -> list[Sighting]:
    """Look at a small copy first, and harder only when that leaves anything open.

    Where two looks find no marker at all, `shows_something_else` may spare the slow ones.
    """
    frames = tuple(known.FRAME for known in formats)
    shrink = max(1, round(max(grey.shape) / QUICK_LOOK_PX))
    anchors = _markers(grey, frames, shrink, QUICK_WINDOW_PX)
    sightings = sort_into_sheets(anchors)
    if _are_complete(sightings) and min(anchor.side_px for anchor in anchors) >= SAFE_MARKER_PX * shrink:
        return sightings

    finer = _markers(grey, frames, max(1, shrink // 2), FINE_WINDOW_PX)
    anchors = without_repeats([*finer, *anchors])
    sightings = sort_into_sheets(anchors)
    if _are_complete(sightings) or (not anchors and shows_something_else()):
        return sightings

    anchors += _markers(_crisper(grey), frames, shrink, BLURRED_WINDOW_PX)
    if not _are_complete(sort_into_sheets(without_repeats(anchors))):
        anchors += _markers(with_bands_filled(grey, LIGHT_PX), frames, max(1, shrink // 2), BLURRED_WINDOW_PX)
    # The code finds a sheet whose markers a printer has clipped.
    frame_of = {known.NUMBER: known.FRAME for known in formats}
    for code in _codes(grey):
        if frame := frame_of.get(code.format_number):
            anchors.append(Anchor(frame, frame.code, code.corners))
    return sort_into_sheets(without_repeats(anchors))


def _codes(grey: Array) -> list[Code]:
    solid = with_solid_finders(grey) if median(grey[::16, ::16]) >= SCAN_APP_WHITE else None
    return our_codes(grey) + (our_codes(solid) if solid is not None else [])


def _are_complete(sightings: list[Sighting]) -> bool:
    missed = [1 - len(sighting.anchors) / len(sighting.frame.markers) for sighting in sightings]
    return bool(missed) and max(missed) <= MOST_MISSED_SHARE


def _crisper(grey: Array) -> Array:
    """Undo some blur, and lift what lies in deep shadow."""
    denoised = cv2.blur(grey, (NOISE_PX, NOISE_PX))
    haze = cv2.GaussianBlur(grey, (0, 0), SHARPENED_BLUR_PX)
    sharp = cv2.addWeighted(denoised, 1 + SHARPENING, haze, -SHARPENING, 0)
    return cv2.divide(sharp, cv2.blur(grey, (LIGHT_PX, LIGHT_PX)), scale=EVEN_LEVEL)


@cache
def _detector(frames: tuple[Frame, ...], window_px: int) -> cv2.aruco.ArucoDetector:
    """The dictionary holds each marker twice, the second time mirrored."""
    patterns = [np.array(marker.cells, np.uint8)[1:-1, 1:-1] for frame in frames for marker in frame.markers]
    patterns += [pattern[:, ::-1] for pattern in patterns]
    words = [cv2.aruco.Dictionary.getByteListFromBits(np.ascontiguousarray(pattern)) for pattern in patterns]
    correctable_cells = 1
    dictionary = cv2.aruco.Dictionary(np.concatenate(words), _INNER_CELLS, correctable_cells)
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = window_px
    settings.adaptiveThreshConstant = 9  # grey levels under the window's mean that count as black
    settings.minMarkerPerimeterRate = 0.02  # of the picture's longer side: small enough for a table of five
    settings.maxMarkerPerimeterRate = 0.6
    settings.polygonalApproxAccuracyRate = 0.06  # generous, for bent paper and blurred corners
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25  # blur mixes a cell's rim with its neighbours
    settings.maxErroneousBitsInBorderRate = 0.2
    settings.errorCorrectionRate = 1
    return cv2.aruco.ArucoDetector(dictionary, settings)


def _markers(grey: Array, frames: tuple[Frame, ...], shrink: int, window_px: int) -> list[Anchor]:
    if min(grey.shape) < SMALLEST_PICTURE_PX * shrink:
        return []
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    quads, numbers, _ = _detector(frames, window_px).detectMarkers(small)
    anchors, printed = [], [(frame, marker.rect) for frame in frames for marker in frame.markers]
    for quad, number in zip(quads, np.ravel(numbers) if len(quads) else (), strict=True):
        mirrored, index = divmod(int(number), len(printed))
        corners = (quad.reshape(4, 2).astype(np.float64) + 0.5) * shrink - 0.5
        anchors.append(Anchor(*printed[index], corners[_MIRRORED_CORNERS] if mirrored else corners))
    return anchors
