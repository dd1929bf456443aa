"""Locate our own sheets: detect their ArUco markers, then read the design from the QR code and align it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import cv2
import numpy as np

from steamrollers.exceptions import MalformedError
from steamrollers.messages import PhotoMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.core.expected_print import is_true_marker
from steamrollers.scanner.core.picture_size import nominal_side
from steamrollers.scanner.core.reading import BACK_OF_A_SHEET, BLANK_PAGE
from steamrollers.scanner.core.warp import Pyramid, Warp
from steamrollers.scanner.locate.align import align
from steamrollers.scanner.locate.anchors import (
    CORNER_ERROR_UNITS,
    Anchor,
    Detection,
    deduplicate,
    group_anchors,
)
from steamrollers.scanner.locate.qr import Code, fill_finder_patterns, find_codes, read_code, remove_banding
from steamrollers.scorer.sheet import Failure
from steamrollers.templates.design import Design, Frame, PageFormat
from steamrollers.templates.ticket import Ticket

FIRST_PASS_PX = 1000  # along the longer side
SAFE_MARKER_PX = 21  # with smaller markers, the first pass may have missed a whole sheet
MIN_PICTURE_PX = 32
SCAN_APP_WHITE = 250
MAX_MISSED_SHARE = 1 / 8  # of a sheet's markers, before another pass is tried
# The adaptive threshold's window in each pass. A wider one copes with more blur.
QUICK_WINDOW_PX, FINE_WINDOW_PX, BLURRED_WINDOW_PX = 15, 23, 31

# The last pass's unsharp mask and light normalisation.
SHARPENING, SHARPENED_BLUR_PX = 1.5, 4
DENOISE_PX, LIGHT_PX, EVEN_LEVEL = 3, 101, 150

_INNER_CELLS = 4
_MIRRORED_CORNERS = [1, 0, 3, 2]
CUT_OFF = Failure(PhotoMsg.CUT_OFF)
UNREADABLE_CODE = Failure(PhotoMsg.CODE_UNREADABLE)
MARGIN_SHARE = 0.06  # where a scanner leaves shadows, and a punch leaves holes
MIN_PAPER_LEVEL = 190
SHOW_THROUGH = 0.62  # of the paper's brightness; print is darker
MAX_SPECKS_SHARE = 0.001


def find_sheets(
    grey: Array, formats: Sequence[type[PageFormat]], shows_something_else: Callable[[], bool] = lambda: False
) -> list[Detection]:
    """Detect on a small copy first, and run slower passes only while markers are missing.

    If two passes find no marker at all, `shows_something_else` may skip the rest.
    """
    frames = tuple(known.FRAME for known in formats)
    shrink = max(1, round(nominal_side(grey.shape) / FIRST_PASS_PX))
    anchors = _detect_markers(grey, frames, shrink, QUICK_WINDOW_PX)
    detections = group_anchors(anchors)
    if _are_complete(detections) and min(anchor.side_px for anchor in anchors) >= SAFE_MARKER_PX * shrink:
        return detections

    finer = _detect_markers(grey, frames, max(1, shrink // 2), FINE_WINDOW_PX)
    anchors = deduplicate([*finer, *anchors])
    detections = group_anchors(anchors)
    if _are_complete(detections) or (not anchors and shows_something_else()):
        return detections

    anchors += _detect_markers(_sharpen(grey), frames, shrink, BLURRED_WINDOW_PX)
    if not _are_complete(group_anchors(deduplicate(anchors))):
        unbanded = remove_banding(grey, LIGHT_PX)
        anchors += _detect_markers(unbanded, frames, max(1, shrink // 2), BLURRED_WINDOW_PX)
    # The code finds a sheet whose markers a printer has clipped.
    frame_of = {known.NUMBER: known.FRAME for known in formats}
    for code in _codes(grey):
        if frame := frame_of.get(code.format_number):
            anchors.append(Anchor(frame, frame.code, code.corners))
    return group_anchors(deduplicate(anchors))


def _codes(grey: Array) -> list[Code]:
    solid = fill_finder_patterns(grey) if np.median(grey[::16, ::16]) >= SCAN_APP_WHITE else None
    return find_codes(grey) + (find_codes(solid) if solid is not None else [])


def _are_complete(detections: list[Detection]) -> bool:
    missed = [1 - len(detection.anchors) / len(detection.frame.markers) for detection in detections]
    return bool(missed) and max(missed) <= MAX_MISSED_SHARE


def _sharpen(grey: Array) -> Array:
    """Undo some blur, and lift what lies in deep shadow."""
    denoised = cv2.blur(grey, (DENOISE_PX, DENOISE_PX))
    haze = cv2.GaussianBlur(grey, (0, 0), SHARPENED_BLUR_PX)
    sharp = cv2.addWeighted(denoised, 1 + SHARPENING, haze, -SHARPENING, 0)
    return cv2.divide(sharp, cv2.blur(grey, (LIGHT_PX, LIGHT_PX)), scale=EVEN_LEVEL)


@cache
def _detector(frames: tuple[Frame, ...], window_px: int, lengths: int) -> cv2.aruco.ArucoDetector:
    """For a picture so many times as long as a photo. The dictionary holds each marker and its mirror image."""
    patterns = [np.array(marker.cells, np.uint8)[1:-1, 1:-1] for frame in frames for marker in frame.markers]
    patterns += [pattern[:, ::-1] for pattern in patterns]
    words = [cv2.aruco.Dictionary.getByteListFromBits(np.ascontiguousarray(pattern)) for pattern in patterns]
    correctable_cells = 1
    dictionary = cv2.aruco.Dictionary(np.concatenate(words), _INNER_CELLS, correctable_cells)
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = window_px
    settings.adaptiveThreshConstant = 9  # grey levels under the window's mean that count as black
    settings.minMarkerPerimeterRate = 0.02 / lengths  # of the longer side: small enough for a table of five
    settings.maxMarkerPerimeterRate = 0.6 / lengths
    settings.polygonalApproxAccuracyRate = 0.06  # generous, for bent paper and blurred corners
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25  # blur mixes a cell's rim with its neighbours
    settings.maxErroneousBitsInBorderRate = 0.2
    settings.errorCorrectionRate = 1
    return cv2.aruco.ArucoDetector(dictionary, settings)


def _detect_markers(grey: Array, frames: tuple[Frame, ...], shrink: int, window_px: int) -> list[Anchor]:
    if min(grey.shape) < MIN_PICTURE_PX * shrink:
        return []
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    lengths = round(max(grey.shape) / nominal_side(grey.shape))
    quads, numbers, _ = _detector(frames, window_px, lengths).detectMarkers(small)
    anchors, printed = [], [(frame, marker.rect) for frame in frames for marker in frame.markers]
    for quad, number in zip(quads, np.ravel(numbers) if len(quads) else (), strict=True):
        mirrored, index = divmod(int(number), len(printed))
        corners = (quad.reshape(4, 2).astype(np.float64) + 0.5) * shrink - 0.5
        anchors.append(Anchor(*printed[index], corners[_MIRRORED_CORNERS] if mirrored else corners))
    return anchors


@dataclass(frozen=True)
class Located:
    design: Design
    warp: Warp
    ticket: Ticket | None = None
    player: str | None = None


def is_credible(grey: Array, detection: Detection) -> bool:
    """A lone marker may be a pattern in the tablecloth."""
    first, *others = detection.anchors
    if others or first.rect == detection.frame.code:
        return True
    return is_true_marker(grey, detection.warp, detection.frame, first.rect)


def locate(grey: Pyramid, detection: Detection, page_format: type[PageFormat]) -> Located | Failure:
    printed = np.array(detection.frame.code.corners)
    code = read_code(grey, detection)
    if code is None:
        corners = detection.warp(printed)
        is_outside = (corners < 0).any() or (corners > grey.image.shape[::-1]).any()
        return CUT_OFF if is_outside else UNREADABLE_CODE
    try:
        coded = _design(page_format, code.content)
    except MalformedError as error:
        return Failure(error.message)
    anchored = detection.warp.with_points(printed, code.corners, CORNER_ERROR_UNITS)
    # Without the ticket, all sheets of a round share one design, and so its caches.
    design = replace(coded, ticket=None, player="")
    return Located(design, align(grey, anchored, design.frame, design), coded.ticket, coded.player or None)


@lru_cache(maxsize=16)
def _design(page_format: type[PageFormat], code: bytes) -> PageFormat:
    return page_format.from_code(code)


def blank_page_failure(grey: Array, detections: Sequence[Detection]) -> Failure | None:
    """Detect the blank back of a scan, despite show-through. Unmirrored markers mean a faint front instead."""
    if any(detection.is_unmirrored for detection in detections):
        return None
    down, across = (int(MARGIN_SHARE * side) for side in grey.shape)
    sample = grey[down : grey.shape[0] - down : 2, across : grey.shape[1] - across : 2]
    paper = np.median(sample[::4, ::4])
    if paper < MIN_PAPER_LEVEL or (sample < SHOW_THROUGH * paper).mean() > MAX_SPECKS_SHARE:
        return None
    return BACK_OF_A_SHEET if detections else BLANK_PAGE
