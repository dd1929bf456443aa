"""Locate sheets of a learnt pad, which has no markers, by matching ORB features of its artwork."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.pad_print import blank_image
from steamrollers.scanner.core.warp import Pyramid, Warp, project, rectify
from steamrollers.scanner.locate.align import (
    AMONG_BOXES,
    COARSE_GRID,
    TILE_PX_PER_UNIT,
    MatchLimits,
    Tile,
    Tiling,
    refine_warp,
    textured_windows,
)
from steamrollers.templates.geometry import around
from steamrollers.templates.hexes import Hex
from steamrollers.templates.learnt_pad import LearntPad

TILE_STEP_UNITS, MAX_TILES_ALONG = 17, 13
ON_A_PICTURE = MatchLimits(0.35, 0.025)
DETAIL_PX, DETAIL_GAIN, MAX_DETAIL = 9, 160, 28  # clipped, so that ink cannot dominate the print
LANDMARK_RADII = {"city": 0.62, "town": 0.42}
MIN_CORRELATION = {"city": 0.72, "town": 0.3}  # correlations; track runs through towns
INK_SHARE, NEARBY_PX, LIGHT_KERNEL = 0.85, 11, (25, 25)
SLACK_PX = 2
MIN_WARP_POINTS = 12
RENUMBERED_MARGIN, MAX_RENUMBERED = 0.04, 1  # a blot may add a pip to one
MAX_MISMATCHED = 2  # of twelve; a few may be covered or in glare


class Search(NamedTuple):
    long_side_px: int
    features: int


QUICK, THOROUGH = Search(1000, 1500), Search(2000, 9000)
SMALL_SHEET_SHARE = 0.2  # of the picture's area; beside so small a sheet there may be others
# A sheet this large and this well centred leaves no room for another.
LARGE_SHEET_SHARE, CENTRED_SHARE = 0.25, 0.12  # the second of the picture's sides
BLANK_PX_PER_UNIT, BLANK_FEATURES = 4, 2500
LEVELS_IN_PHOTO, LEVELS_IN_BLANK, PYRAMID_SCALE = 4, 6, 1.25
PATCH_PX, FAST_THRESHOLD = 31, 12
LIGHT_PX, EVEN_GREY = 61, 150
LOWE_RATIO = 0.85  # the ratio test; hexes and boxes repeat
# Hough voting: each match predicts the sheet's centre and rotation, and one sheet's matches agree.
VOTE_DIAGONALS, VOTE_DEGREES = 0.2, 25
MAX_VOTERS, MAX_TRIES = 1500, 12
INLIER_UNITS, MATCH_ERROR_UNITS = 2.0, 1.0
MIN_MATCHES = 14
ANCHOR_CELL_UNITS = 24  # one match is kept in each such square
MAX_FORESHORTENING = 2.6


class _Features(NamedTuple):
    points: Array
    sizes: Array
    degrees: Array
    descriptors: Array


@dataclass(frozen=True, eq=False)
class PadDetection:
    pad: LearntPad
    warp: Warp


def find_pads(grey: Array, pads: Sequence[LearntPad], known: Sequence[Warp]) -> list[PadDetection]:
    """`known` are the other sheets in the picture. Two pads that are much alike may both claim one sheet."""
    found = _search(grey, pads, known, QUICK)
    areas = [_area_px(warp) for warp in (*known, *(detection.warp for detection in found))]
    if not areas or min(areas) < SMALL_SHEET_SHARE * grey.size:
        again = _search(grey, pads, known, THOROUGH)
        found = again + [old for old in found if not any(_is_duplicate(old, new) for new in again)]
    return found


def fills_the_picture(detection: PadDetection, grey: Array) -> bool:
    off_centre = np.abs(detection.warp.middle / grey.shape[::-1] - 0.5).max()
    return bool(off_centre < CENTRED_SHARE and _area_px(detection.warp) > LARGE_SHEET_SHARE * grey.size)


def _is_duplicate(one: PadDetection, other: PadDetection) -> bool:
    return one.pad == other.pad and one.warp.holds(other.warp.middle)


def _area_px(warp: Warp) -> float:
    return warp.area.width * warp.area.height * warp.px_per_unit**2


def _search(
    grey: Array, pads: Sequence[LearntPad], known: Sequence[Warp], search: Search
) -> list[PadDetection]:
    zoom = min(1, search.long_side_px / max(grey.shape))
    if min(grey.shape) * zoom < 3 * PATCH_PX:
        return []
    small = cv2.resize(grey, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    free = np.full_like(small, 255)
    for warp in known:
        outline = project(np.array(warp.area.corners), warp.homography) * zoom
        cv2.fillConvexPoly(free, outline.clip(-1e5, 1e5).astype(np.int32), 0)
    seen = _features(small, search.features, LEVELS_IN_PHOTO, free)
    seen = seen._replace(points=(seen.points + 0.5) / zoom - 0.5, sizes=seen.sizes / zoom)
    return [PadDetection(pad, warp) for pad in pads for warp in _vote_for_sheets(seen, pad)]


def _features(grey: Array, count: int, levels: int, mask: Array | None = None) -> _Features:
    even = cv2.divide(grey, cv2.blur(grey, (LIGHT_PX, LIGHT_PX)), scale=EVEN_GREY)
    orb = cv2.ORB.create(
        count, PYRAMID_SCALE, levels, PATCH_PX // 2 + 1, patchSize=PATCH_PX, fastThreshold=FAST_THRESHOLD
    )
    corners, descriptors = orb.detectAndCompute(even, mask)
    described = np.array([(*corner.pt, corner.size, corner.angle) for corner in corners]).reshape(-1, 4)
    return _Features(described[:, :2], described[:, 2], described[:, 3], descriptors)


@lru_cache(maxsize=16)
def _printed_features(pad: LearntPad) -> _Features:
    grey = cv2.cvtColor(blank_image(pad, BLANK_PX_PER_UNIT), cv2.COLOR_RGB2GRAY)
    found = _features(grey, BLANK_FEATURES, LEVELS_IN_BLANK)
    canvas = Canvas(pad.design.frame.picture_area, BLANK_PX_PER_UNIT)
    return found._replace(points=canvas.to_units(found.points), sizes=found.sizes / BLANK_PX_PER_UNIT)


def _vote_for_sheets(seen: _Features, pad: LearntPad) -> Iterator[Warp]:
    printed, area = _printed_features(pad), pad.design.frame.picture_area
    if min(len(seen.points), len(printed.points)) < MIN_MATCHES:
        return
    here, there = _matches(seen, printed)
    pixels, units = seen.points[here], printed.points[there]
    zooms = seen.sizes[here] / printed.sizes[there]
    turns = np.radians(seen.degrees[here] - printed.degrees[there])
    middles = pixels @ [1, 1j] + zooms * np.exp(1j * turns) * ((area.centre - units) @ [1, 1j])
    reach = VOTE_DIAGONALS * np.hypot(area.width, area.height) * zooms
    agree = np.abs(middles[:, None] - middles) < reach[:, None]
    agree &= np.cos(turns[:, None] - turns) > np.cos(np.radians(VOTE_DEGREES))

    is_free = np.ones(len(pixels), bool)
    for _ in range(MAX_TRIES):
        votes = (agree & is_free).sum(1) * is_free
        if votes.max(initial=0) < MIN_MATCHES:
            return
        voters = agree[votes.argmax()] & is_free
        fits = _inliers(units, pixels, voters, is_free, float(np.median(zooms[voters])))
        is_free &= ~voters
        if len(np.unique(units[fits].round(), axis=0)) >= MIN_MATCHES:
            warp = _warp(pad, units[fits], pixels[fits])
            if _is_plausible(warp):
                is_free &= ~np.array([warp.holds(pixel) for pixel in pixels])
                yield warp


def _matches(seen: _Features, printed: _Features) -> tuple[Array, Array]:
    """Matching indices into each, best first."""
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(seen.descriptors, printed.descriptors, k=2)
    clear = [best for best, second in pairs if best.distance < LOWE_RATIO * second.distance]
    clear.sort(key=lambda match: match.distance)
    here, there = np.array([(m.queryIdx, m.trainIdx) for m in clear[:MAX_VOTERS]], int).reshape(-1, 2).T
    return here, there


def _inliers(units: Array, pixels: Array, voters: Array, is_free: Array, zoom: float) -> Array:
    """The matches that fit the voters' RANSAC homography."""
    fits = voters
    for method in (cv2.RANSAC, 0):
        if fits.sum() < MIN_MATCHES / 2:
            return np.zeros_like(fits)
        homography = cv2.findHomography(units[fits], pixels[fits], method, INLIER_UNITS * zoom)[0]
        if homography is None or not homography.size:
            return np.zeros_like(fits)
        fits = is_free & (np.linalg.norm(project(units, homography) - pixels, axis=1) < INLIER_UNITS * zoom)
    return fits


def _warp(pad: LearntPad, units: Array, pixels: Array) -> Warp:
    _, spread = np.unique(units // ANCHOR_CELL_UNITS, axis=0, return_index=True)
    kept = spread if len(spread) >= MIN_MATCHES else np.arange(len(units))[: 3 * MIN_MATCHES]
    return Warp(pad.design.frame.picture_area, units[kept], pixels[kept], np.full(len(kept), MATCH_ERROR_UNITS))


def _is_plausible(warp: Warp) -> bool:
    """A sheet of paper seen from the front."""
    outline = project(np.array(warp.area.corners), warp.homography).astype(np.float32)
    if not (np.isfinite(outline).all() and cv2.isContourConvex(outline) and cv2.contourArea(outline, True) > 0):
        return False
    zooms = np.linalg.norm(np.roll(outline, -1, 0) - outline, axis=1) / (2 * warp.area[2:])
    return bool(zooms.max() < MAX_FORESHORTENING * zooms.min())


@dataclass(frozen=True, eq=False)
class LocatedPad:
    warp: Warp
    mismatched: frozenset[Hex]  # cities and towns that do not look as they do on the blank
    renumbered: int  # cities that look more like another of its cities

    @property
    def matches_pad(self) -> bool:
        has_its_map = len(self.mismatched) <= MAX_MISMATCHED and self.renumbered <= MAX_RENUMBERED
        return has_its_map and len(self.warp.units) >= MIN_WARP_POINTS


def locate_pad(grey: Pyramid, detection: PadDetection) -> LocatedPad:
    warp = refine_warp(grey, detection.warp, _tiling(detection.pad))
    return _compare_landmarks(rectify(grey, warp), detection.pad, warp)


def _high_pass(grey: Array) -> Array:
    """Light lines as well as dark, and the edges of tints."""
    levels = grey.astype(np.float32) + 1
    detail = DETAIL_GAIN * (1 - levels / cv2.blur(levels, (DETAIL_PX, DETAIL_PX)))
    return np.asarray(detail.clip(-MAX_DETAIL, MAX_DETAIL))


def _high_pass_without_ink(flat: Array, ink_below: Array) -> Array:
    """Masks whatever is darker than the print nearby, since a barrier inked along a faint line misleads."""
    is_ink = (flat < ink_below * cv2.blur(flat, LIGHT_KERNEL)).view(np.uint8)
    near_ink = cv2.dilate(is_ink, np.ones((3, 3), np.uint8))
    beside = cv2.morphologyEx(flat, cv2.MORPH_CLOSE, np.ones((DETAIL_PX, DETAIL_PX), np.uint8))
    return np.asarray(_high_pass(np.where(near_ink, beside, flat)) * (1 - near_ink))


@lru_cache(maxsize=16)
def _tiling(pad: LearntPad) -> Tiling:
    frame = pad.design.frame
    canvas = Canvas(frame.picture_area, TILE_PX_PER_UNIT)
    blank = cv2.cvtColor(blank_image(pad, TILE_PX_PER_UNIT), cv2.COLOR_RGB2GRAY)
    detail = _high_pass(cv2.GaussianBlur(blank, (3, 3), 0.5))
    darkest_nearby = cv2.erode(blank, np.ones((NEARBY_PX, NEARBY_PX), np.uint8))
    ink_below = INK_SHARE * darkest_nearby / cv2.blur(blank, LIGHT_KERNEL).clip(1).astype(np.float32)
    columns, rows = (min(MAX_TILES_ALONG, round(s / TILE_STEP_UNITS)) for s in (frame.width, frame.height))
    blocks = [around(row) for row in frame.boxes.values() if row]
    tiles = []
    for window, corner, middle in textured_windows(detail, COARSE_GRID._replace(columns=columns, rows=rows)):
        centre = canvas.to_units(middle)
        is_among_boxes = any(block.holds(centre) for block in blocks)
        tiles.append(Tile((detail[window],), AMONG_BOXES if is_among_boxes else ON_A_PICTURE, corner, centre))
    return Tiling(tuple(tiles), partial(_high_pass_without_ink, ink_below=ink_below.astype(np.float32)))


def _compare_landmarks(flat: Array, pad: LearntPad, warp: Warp) -> LocatedPad:
    """Two pads of one publisher may share all their artwork but the map."""
    layout, canvas, board = pad.design.layout, Canvas(pad.design.frame.picture_area), pad.map
    blank = cv2.GaussianBlur(cv2.cvtColor(blank_image(pad), cv2.COLOR_RGB2GRAY), (0, 0), 1)

    def correlation(seen_at: Hex, printed_at: Hex) -> float:
        side = round(2 * LANDMARK_RADII[board.kind(seen_at)] * layout.radius * canvas.px_per_unit)
        here, there = (canvas.to_pixels(layout.centre(at)).tolist() for at in (seen_at, printed_at))
        seen = cv2.getRectSubPix(flat, (side + 2 * SLACK_PX,) * 2, here)
        printed = cv2.getRectSubPix(blank, (side, side), there)
        return float(cv2.matchTemplate(seen, printed, cv2.TM_CCOEFF_NORMED).max())

    def shows_another_number(city: Hex) -> bool:
        rival = max(correlation(city, other) for other in board.cities if other != city)
        return rival > max(MIN_CORRELATION["city"], correlation(city, city) + RENUMBERED_MARGIN)

    landmarks = (*board.cities, *board.towns)
    mismatched = frozenset(at for at in landmarks if correlation(at, at) < MIN_CORRELATION[board.kind(at)])
    return LocatedPad(warp, mismatched, sum(map(shows_another_number, board.cities)))
