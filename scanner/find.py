"""Find the markers in a picture, and sort them into sheets."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
import zxingcpp

from scanner.canvas import Array
from scanner.warp import Warp, fit_plane, transformed
from templates.artwork import marker_cells
from templates.code import is_sealed
from templates.layout import CODE, HEIGHT, MARKERS, WIDTH

CODE_ANCHOR = len(MARKERS)
QUICK_LOOK_PX = 1000
SAFE_MARKER_PX = 21  # where markers are smaller, a quick look may have missed a whole sheet
CORNER_ERROR_UNITS = 0.45


@dataclass(frozen=True, eq=False)
class Anchor:
    """A marker or the code, seen in the picture."""

    number: int
    pixels: Array  # (4, 2), in the order of the layout's corners

    @cached_property
    def units(self) -> Array:
        return np.array((*MARKERS, CODE)[self.number].corners)

    @cached_property
    def side_px(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.pixels.astype(np.float32))))


@dataclass(frozen=True)
class Sighting:
    """The anchors of one sheet."""

    anchors: tuple[Anchor, ...]

    @cached_property
    def warp(self) -> Warp:
        units, pixels = _corners(self.anchors)
        return Warp(units, pixels, np.full(len(units), CORNER_ERROR_UNITS))


def find_sheets(grey: Array) -> list[Sighting]:
    """Look at a small copy first, and harder only when that leaves anything open."""
    shrink = max(1, round(max(grey.shape) / QUICK_LOOK_PX))
    anchors = _markers(grey, shrink, 15)
    sightings = _sort_into_sheets(anchors)
    if _complete(sightings) and min(anchor.side_px for anchor in anchors) >= SAFE_MARKER_PX * shrink:
        return sightings
    finer = max(1, shrink // 2)
    anchors = _merged(_markers(grey, finer, 23), anchors)
    if _complete(sightings := _sort_into_sheets(anchors)):
        return sightings
    anchors = _merged(anchors, _markers(_crisper(grey), shrink, 31), _codes(grey))
    return _sort_into_sheets(anchors)


def _complete(sightings: list[Sighting]) -> bool:
    return bool(sightings) and all(len(sighting.anchors) >= len(MARKERS) - 1 for sighting in sightings)


def _crisper(grey: Array) -> Array:
    """Undo some blur, and lift what lies in deep shadow."""
    sharp = cv2.addWeighted(cv2.blur(grey, (3, 3)), 2.5, cv2.GaussianBlur(grey, (0, 0), 4), -1.5, 0)
    return cv2.divide(sharp, cv2.blur(grey, (101, 101)), scale=150)


@cache
def _detector(window_px: int) -> cv2.aruco.ArucoDetector:
    """The dictionary holds each marker twice, the second time mirrored."""
    patterns = [np.array(marker_cells(n), np.uint8)[1:-1, 1:-1] for n in range(len(MARKERS))]
    patterns += [pattern[:, ::-1] for pattern in patterns]
    words = [cv2.aruco.Dictionary.getByteListFromBits(np.ascontiguousarray(pattern)) for pattern in patterns]
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = window_px
    settings.adaptiveThreshConstant = 9
    settings.minMarkerPerimeterRate, settings.maxMarkerPerimeterRate = 0.02, 0.6
    settings.polygonalApproxAccuracyRate = 0.06
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    settings.maxErroneousBitsInBorderRate = 0.2
    settings.errorCorrectionRate = 1
    return cv2.aruco.ArucoDetector(cv2.aruco.Dictionary(np.concatenate(words), 4, 1), settings)


def _markers(grey: Array, shrink: int, window_px: int) -> list[Anchor]:
    if min(grey.shape) < 32 * shrink:
        return []
    small = cv2.resize(grey, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    quads, numbers, _ = _detector(window_px).detectMarkers(small)
    anchors = []
    for quad, number in zip(quads, np.ravel(numbers) if len(quads) else (), strict=True):
        mirrored, marker = divmod(int(number), len(MARKERS))
        corners = (quad.reshape(4, 2).astype(np.float64) + 0.5) * shrink - 0.5
        anchors.append(Anchor(marker, corners[[1, 0, 3, 2]] if mirrored else corners))
    return anchors


def _codes(grey: Array) -> list[Anchor]:
    """The code finds a sheet whose markers a printer has clipped."""
    found = zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode, try_invert=False)
    return [Anchor(CODE_ANCHOR, code_corners(code)) for code in found if is_sealed(code.bytes)]


def code_corners(code: "zxingcpp.Barcode") -> Array:
    at = code.position
    return np.array(
        [(p.x - 0.5, p.y - 0.5) for p in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
    )


def _merged(*looks: list[Anchor]) -> list[Anchor]:
    kept: list[Anchor] = []
    for anchor in (anchor for look in looks for anchor in look):
        gaps = (np.hypot(*(anchor.pixels - other.pixels).mean(0)) / other.side_px for other in kept)
        if all(gap > 0.4 for gap in gaps):
            kept.append(anchor)
    return kept


def _corners(anchors: tuple[Anchor, ...]) -> tuple[Array, Array]:
    return np.concatenate([a.units for a in anchors]), np.concatenate([a.pixels for a in anchors])


def _sort_into_sheets(anchors: list[Anchor]) -> list[Sighting]:
    """Copies share their markers, so only place, size and turn say which belong together."""
    left, sightings = list(anchors), list[Sighting]()
    while left:
        best: tuple[Anchor, ...] = ()
        for seed in left:
            best = max(best, _grown(seed, left), key=len)
            if len(best) >= min(len(left), len(MARKERS)):
                break
        left = [anchor for anchor in left if anchor not in best]
        if not any(_lies_on(best, sighting) for sighting in sightings):
            sightings.append(Sighting(best))
    return sightings


def _lies_on(anchors: tuple[Anchor, ...], sighting: Sighting) -> bool:
    """A lone marker on another sheet is a misread one, or a pattern in that sheet's ink."""
    x, y = transformed(anchors[0].pixels, np.linalg.inv(sighting.warp.plane)).mean(0)
    return len(anchors) == 1 and len(sighting.anchors) > 2 and -3 < x < WIDTH + 3 and -3 < y < HEIGHT + 3


def _grown(seed: Anchor, anchors: list[Anchor]) -> tuple[Anchor, ...]:
    members: tuple[Anchor, ...] = (seed,)
    while others := [a for a in anchors if all(a.number != member.number for member in members)]:
        misfits = _misfits(others, members)
        if not misfits.min() < 1:
            break
        members += (others[int(misfits.argmin())],)
    return members


def _misfits(others: list[Anchor], members: tuple[Anchor, ...]) -> Array:
    """Under 1 where an anchor lies and looks as the members predict, allowing for bent paper."""
    units, pixels = _corners(members)
    wanted, found = (corners.reshape(-1, 4, 2) for corners in _corners(tuple(others)))
    seen = transformed(found, np.linalg.pinv(fit_plane(units, pixels)))
    centres, seen_centres = wanted.mean(1, keepdims=True), seen.mean(1, keepdims=True)
    reach = np.linalg.norm(centres - units, axis=2).min(1)
    displaced = np.linalg.norm(seen_centres - centres, axis=2)[:, 0] / (5 + 0.36 * reach)
    shape = wanted - centres
    deformed = np.linalg.norm(seen - seen_centres - shape, axis=(1, 2)) / np.linalg.norm(shape, axis=(1, 2))
    return np.asarray(np.nan_to_num(np.hypot(displaced, deformed / 0.7), nan=2) + reach / 2000)
