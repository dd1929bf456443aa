"""Sight the sheets of a learnt pad, which has no markers, by the corners in its artwork (ORB features)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.pad_print import blank_of
from steamrollers.scanner.ranks import firsts_of, median
from steamrollers.scanner.warp import Warp, transformed
from steamrollers.templates.learnt import LearntPad


class Search(NamedTuple):
    long_side_px: int
    features: int


QUICK, THOROUGH = Search(1000, 1500), Search(2000, 9000)
SMALL_SHEET_SHARE = 0.2  # of the picture's area; beside so small a sheet there may be others
# So large a sheet, with its middle so near the picture's, leaves no room for another.
LARGE_SHEET_SHARE, CENTRED_SHARE = 0.25, 0.12  # the second of the picture's sides
BLANK_PX_PER_UNIT, BLANK_FEATURES = 4, 2500
LEVELS_IN_PHOTO, LEVELS_IN_BLANK, LEVEL_ZOOM = 4, 6, 1.25
PATCH_PX, LEAST_CORNER_CONTRAST = 31, 12
LIGHT_PX, EVEN_GREY = 61, 150
RIVAL_RATIO = 0.85  # a match counts if it is this much nearer than the next; hexes and boxes repeat
# Each match says where the sheet's middle is, and how it is turned. Those that agree are one sheet's.
AGREED_DIAGONALS, AGREED_DEGREES = 0.2, 25
MOST_VOTERS, MOST_TRIES = 1500, 12
FIT_UNITS, MATCH_ERROR_UNITS = 2.0, 1.0
FEWEST_MATCHES = 14
ANCHOR_CELL_UNITS = 24  # one match is kept in each such square
MOST_FORESHORTENING = 2.6


class _Features(NamedTuple):
    points: Array
    sizes: Array
    degrees: Array
    descriptors: Array


@dataclass(frozen=True, eq=False)
class PadSighting:
    pad: LearntPad
    warp: Warp


def find_pads(grey: Array, pads: Sequence[LearntPad], known: Sequence[Warp]) -> list[PadSighting]:
    """`known` are the other sheets in the picture. Two pads that are much alike may both claim one sheet."""
    if not pads:
        return []
    found = _search(grey, pads, known, QUICK)
    areas = [_area_px(warp) for warp in (*known, *(sighting.warp for sighting in found))]
    if not areas or min(areas) < SMALL_SHEET_SHARE * grey.size:
        again = _search(grey, pads, known, THOROUGH)
        found = again + [old for old in found if not any(_is_repeat(old, new) for new in again)]
    return found


def fills_the_picture(sighting: PadSighting, grey: Array) -> bool:
    off_centre = np.abs(sighting.warp.middle / grey.shape[::-1] - 0.5).max()
    return bool(off_centre < CENTRED_SHARE and _area_px(sighting.warp) > LARGE_SHEET_SHARE * grey.size)


def _is_repeat(one: PadSighting, other: PadSighting) -> bool:
    return one.pad == other.pad and one.warp.holds(other.warp.middle)


def _area_px(warp: Warp) -> float:
    return warp.area.width * warp.area.height * warp.px_per_unit**2


def _search(grey: Array, pads: Sequence[LearntPad], known: Sequence[Warp], search: Search) -> list[PadSighting]:
    zoom = min(1, search.long_side_px / max(grey.shape))
    if min(grey.shape) * zoom < 3 * PATCH_PX:
        return []
    small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    free = np.full_like(small, 255)
    for warp in known:
        outline = transformed(np.array(warp.area.corners), warp.plane) * zoom
        cv2.fillConvexPoly(free, outline.clip(-1e5, 1e5).astype(np.int32), 0)
    seen = _features(small, search.features, LEVELS_IN_PHOTO, free)
    seen = seen._replace(points=(seen.points + 0.5) / zoom - 0.5, sizes=seen.sizes / zoom)
    return [PadSighting(pad, warp) for pad in pads for warp in _sheets(seen, pad)]


def _features(grey: Array, count: int, levels: int, mask: Array | None = None) -> _Features:
    even = cv2.divide(grey, cv2.blur(grey, (LIGHT_PX, LIGHT_PX)), scale=EVEN_GREY)
    orb = cv2.ORB.create(
        count, LEVEL_ZOOM, levels, PATCH_PX // 2 + 1, patchSize=PATCH_PX, fastThreshold=LEAST_CORNER_CONTRAST
    )
    corners, descriptors = orb.detectAndCompute(even, mask)
    described = np.array([(*corner.pt, corner.size, corner.angle) for corner in corners]).reshape(-1, 4)
    return _Features(described[:, :2], described[:, 2], described[:, 3], descriptors)


@lru_cache(maxsize=16)
def _printed_features(pad: LearntPad) -> _Features:
    grey = cv2.cvtColor(blank_of(pad, BLANK_PX_PER_UNIT), cv2.COLOR_RGB2GRAY)
    found, canvas = (
        _features(grey, BLANK_FEATURES, LEVELS_IN_BLANK),
        Canvas(pad.design.frame.picture_area, BLANK_PX_PER_UNIT),
    )
    return found._replace(points=canvas.to_units(found.points), sizes=found.sizes / BLANK_PX_PER_UNIT)


def _sheets(seen: _Features, pad: LearntPad) -> Iterator[Warp]:
    printed, area = _printed_features(pad), pad.design.frame.picture_area
    if min(len(seen.points), len(printed.points)) < FEWEST_MATCHES:
        return
    here, there = _matches(seen, printed)
    pixels, units = seen.points[here], printed.points[there]
    zooms, turns = (
        seen.sizes[here] / printed.sizes[there],
        np.radians(seen.degrees[here] - printed.degrees[there]),
    )
    middles = pixels @ [1, 1j] + zooms * np.exp(1j * turns) * ((area.centre - units) @ [1, 1j])
    reach = AGREED_DIAGONALS * np.hypot(area.width, area.height) * zooms
    agree = np.abs(middles[:, None] - middles) < reach[:, None]
    agree &= np.cos(turns[:, None] - turns) > np.cos(np.radians(AGREED_DEGREES))

    is_free = np.ones(len(pixels), bool)
    for _ in range(MOST_TRIES):
        votes = (agree & is_free).sum(1) * is_free
        if votes.max(initial=0) < FEWEST_MATCHES:
            return
        voters = agree[votes.argmax()] & is_free
        fits = _fitting(units, pixels, voters, is_free, median(zooms[voters]))
        is_free &= ~voters
        if len(firsts_of(units[fits].round())) >= FEWEST_MATCHES:
            warp = _warp(pad, units[fits], pixels[fits])
            if _is_plausible(warp):
                is_free &= ~np.array([warp.holds(pixel) for pixel in pixels])
                yield warp


def _matches(seen: _Features, printed: _Features) -> tuple[Array, Array]:
    """The numbers of the features that match, in each; the best first."""
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(seen.descriptors, printed.descriptors, k=2)
    clear = [best for best, rival in pairs if best.distance < RIVAL_RATIO * rival.distance]
    clear.sort(key=lambda match: match.distance)
    here, there = np.array([(m.queryIdx, m.trainIdx) for m in clear[:MOST_VOTERS]], int).reshape(-1, 2).T
    return here, there


def _fitting(units: Array, pixels: Array, voters: Array, is_free: Array, zoom: float) -> Array:
    """Which matches lie on the plane that most of the voters do."""
    fits = voters
    for method in (cv2.RANSAC, 0):
        if fits.sum() < FEWEST_MATCHES / 2:
            return np.zeros_like(fits)
        plane = cv2.findHomography(units[fits], pixels[fits], method, FIT_UNITS * zoom)[0]
        if plane is None or not plane.size:
            return np.zeros_like(fits)
        fits = is_free & (np.linalg.norm(transformed(units, plane) - pixels, axis=1) < FIT_UNITS * zoom)
    return fits


def _warp(pad: LearntPad, units: Array, pixels: Array) -> Warp:
    spread = np.array(firsts_of(units // ANCHOR_CELL_UNITS))
    kept = spread if len(spread) >= FEWEST_MATCHES else np.arange(len(units))[: 3 * FEWEST_MATCHES]
    return Warp(pad.design.frame.picture_area, units[kept], pixels[kept], np.full(len(kept), MATCH_ERROR_UNITS))


def _is_plausible(warp: Warp) -> bool:
    """A sheet of paper seen from the front."""
    outline = transformed(np.array(warp.area.corners), warp.plane).astype(np.float32)
    if not (np.isfinite(outline).all() and cv2.isContourConvex(outline) and cv2.contourArea(outline, True) > 0):
        return False
    zooms = np.linalg.norm(np.roll(outline, -1, 0) - outline, axis=1) / (2 * warp.area[2:])
    return bool(zooms.max() < MOST_FORESHORTENING * zooms.min())
