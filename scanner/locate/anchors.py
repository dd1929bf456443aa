"""Anchors (markers and QR codes) found in a picture: group them into sheets, and order the sheets.

All copies have the same markers, so only position, size and rotation tell which belong together.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.core.warp import Warp, fit_homography, project
from steamrollers.templates.design import Frame
from steamrollers.templates.geometry import Rect

CORNER_ERROR_UNITS = 0.45
SAME_PLACE_SIDES = 0.4  # anchors closer than this share of a side are duplicates
# Tolerances on an anchor's position and shape, as predicted from its sheet's other anchors. Larger ones cope
# with more bend and tilt, but may capture a neighbouring sheet's marker.
SLACK_UNITS = 5
SLACK_PER_UNIT = 0.36  # the prediction worsens with the distance from the nearest known corner
SLACK_IN_SHAPE = 0.7  # as a share of the anchor's size

UNITS_PER_COST = 2000  # a small distance penalty, so that the nearer of two good fits joins first
MAX_FOLD_COST = 1.8  # for joining two halves; a single anchor must cost under 1
MAX_FLAT_ERROR_UNITS = 2 * CORNER_ERROR_UNITS  # of any corner, for joining parts that one plane explains
NO_FIT = 2
PAPER_MARGIN_UNITS = 3
MIN_TRUSTED_ANCHORS = 3  # enough to trust where a sheet's edges are
# From stored to displayed coordinates, by EXIF orientation.
_EXIF_TRANSFORMS: dict[int, Callable[[float, float], tuple[float, float]]] = {
    1: lambda x, y: (x, y),
    2: lambda x, y: (-x, y),
    3: lambda x, y: (-x, -y),
    4: lambda x, y: (x, -y),
    5: lambda x, y: (y, x),
    6: lambda x, y: (-y, x),
    7: lambda x, y: (-y, -x),
    8: lambda x, y: (y, -x),
}


@dataclass(frozen=True, eq=False)
class Anchor:
    """A marker or the code, seen in the picture."""

    frame: Frame
    rect: Rect  # where it is printed, which also says which one it is
    pixels: Array  # (4, 2), in the order of the rectangle's corners

    @cached_property
    def units(self) -> Array:
        return np.array(self.rect.corners)

    @cached_property
    def side_px(self) -> float:
        return float(np.sqrt(cv2.contourArea(self.pixels.astype(np.float32))))


@dataclass(frozen=True)
class Detection:
    """The anchors of one sheet."""

    anchors: tuple[Anchor, ...]

    @property
    def frame(self) -> Frame:
        return self.anchors[0].frame

    @cached_property
    def warp(self) -> Warp:
        units, pixels = corners_of(self.anchors)
        return Warp(self.frame.picture_area, units, pixels, np.full(len(units), CORNER_ERROR_UNITS))

    @property
    def is_confirmed(self) -> bool:
        """A lone anchor may be a false positive."""
        return len(self.anchors) > 1

    @property
    def is_unmirrored(self) -> bool:
        """Only markers show this, by their winding order."""
        markers = [anchor for anchor in self.anchors if anchor.rect != self.frame.code]
        return len(markers) > 1 and cv2.contourArea(markers[0].pixels.astype(np.float32), oriented=True) > 0

    def covers(self, pixels: Array, margin_units: float) -> bool:
        """Whether the middle of these points lies on its sheet."""
        x, y = project(pixels, np.linalg.inv(self.warp.homography)).mean(0)
        width, height = self.frame.width, self.frame.height
        return bool(-margin_units < x < width + margin_units and -margin_units < y < height + margin_units)

    def is_part_of(self, warp: Warp) -> bool:
        """Whether any of its anchors lies where another sheet's warp has the same one."""
        return any(np.abs(warp(anchor.units) - anchor.pixels).max() < anchor.side_px for anchor in self.anchors)


def corners_of(anchors: Sequence[Anchor]) -> tuple[Array, Array]:
    """All their corners, in units and in pixels."""
    return np.concatenate([a.units for a in anchors]), np.concatenate([a.pixels for a in anchors])


def deduplicate(anchors: Iterable[Anchor]) -> list[Anchor]:
    """Keeps the first in each place."""
    kept: list[Anchor] = []
    for anchor in anchors:
        gaps = (np.hypot(*(anchor.pixels - other.pixels).mean(0)) / other.side_px for other in kept)
        if all(gap > SAME_PLACE_SIDES for gap in gaps):
            kept.append(anchor)
    return kept


def group_anchors(anchors: list[Anchor]) -> list[Detection]:
    """Those with most anchors come first."""
    left, detections = list(anchors), list[Detection]()
    groups: dict[Anchor, tuple[Anchor, ...]] = {}  # cached by seed, until a member is taken
    while left:
        largest = _largest_group(left, groups)
        left = [anchor for anchor in left if anchor not in largest]
        groups = {seed: group for seed, group in groups.items() if set(group).isdisjoint(largest)}
        # A lone marker on another sheet is a misread one, or a pattern in that sheet's ink.
        if len(largest) > 1 or not any(_lies_on(largest[0], detection) for detection in detections):
            detections.append(Detection(largest))
    return _join_parts(detections)


def _join_parts(detections: list[Detection]) -> list[Detection]:
    """A fold, or a steep view from close by, puts some markers far from where the others predict them."""
    joined: list[Detection] = []
    for part in detections:
        costs = [_join_cost(whole, part) for whole in joined]
        if costs and min(costs) < MAX_FOLD_COST:
            best = int(np.argmin(costs))
            joined[best] = Detection(joined[best].anchors + part.anchors)
        else:
            joined.append(part)
    return joined


def _join_cost(one: Detection, other: Detection) -> float:
    has_overlap = not {a.rect for a in one.anchors}.isdisjoint(a.rect for a in other.anchors)
    if one.frame is not other.frame or has_overlap:
        return NO_FIT
    if (error := _flat_error_units(one.anchors + other.anchors)) < MAX_FLAT_ERROR_UNITS:
        return error / MAX_FLAT_ERROR_UNITS
    if not other.is_confirmed:
        return NO_FIT
    pairs = ((one, other), (other, one))
    return min(float(_fit_costs(list(far.anchors), near.anchors).max()) for near, far in pairs)


def _flat_error_units(anchors: Sequence[Anchor]) -> float:
    """Even two anchors test a plane: from any angle, their sizes and shapes tell how far apart they must be."""
    units, pixels = corners_of(anchors)
    homography = cv2.findHomography(pixels, units)[0]
    if homography is None or not homography.size:
        return np.inf
    return float(np.linalg.norm(project(pixels, homography) - units, axis=1).max())


def _largest_group(anchors: list[Anchor], groups: dict[Anchor, tuple[Anchor, ...]]) -> tuple[Anchor, ...]:
    """Of equals, the flattest. A sheet that peeps out from a pile makes a group with the top one's markers."""
    for seed in anchors:
        if seed not in groups:
            groups[seed] = _grow_group(seed, [anchor for anchor in anchors if anchor.frame is seed.frame])
        if len(groups[seed]) == len(anchors):
            return groups[seed]
    most = max(map(len, groups.values()))
    largest = {frozenset(group): group for group in groups.values() if len(group) == most}
    return min(largest.values(), key=_flat_error_units)


def _lies_on(anchor: Anchor, detection: Detection) -> bool:
    return len(detection.anchors) >= MIN_TRUSTED_ANCHORS and detection.covers(anchor.pixels, PAPER_MARGIN_UNITS)


def _grow_group(seed: Anchor, anchors: list[Anchor]) -> tuple[Anchor, ...]:
    """Add the anchor that fits best, for as long as one fits."""
    members: tuple[Anchor, ...] = (seed,)
    while others := [a for a in anchors if all(a.rect != member.rect for member in members)]:
        costs = _fit_costs(others, members)
        if not costs.min() < 1:
            break
        members += (others[int(costs.argmin())],)
    return members


def _fit_costs(others: list[Anchor], members: tuple[Anchor, ...]) -> Array:
    """Under 1 where an anchor lies and looks as the members predict."""
    known_units, known_pixels = corners_of(members)
    printed, found = (corners.reshape(-1, 4, 2) for corners in corners_of(others))
    seen = project(found, np.linalg.pinv(fit_homography(known_units, known_pixels)))

    printed_centres, seen_centres = printed.mean(1, keepdims=True), seen.mean(1, keepdims=True)
    units_away = np.linalg.norm(printed_centres - known_units, axis=2).min(1)
    offsets = np.linalg.norm(seen_centres - printed_centres, axis=2)[:, 0]
    displaced = offsets / (SLACK_UNITS + SLACK_PER_UNIT * units_away)

    printed_shapes, seen_shapes = printed - printed_centres, seen - seen_centres
    distortions = np.linalg.norm(seen_shapes - printed_shapes, axis=(1, 2))
    deformed = distortions / np.linalg.norm(printed_shapes, axis=(1, 2)) / SLACK_IN_SHAPE

    costs = np.nan_to_num(np.hypot(displaced, deformed), nan=NO_FIT)
    return np.asarray(costs + units_away / UNITS_PER_COST)


def reading_order(warps: Sequence[Warp], orientation: int) -> list[int]:
    """The warps' indices: rows from the top, and each row from the left."""
    centres = [_EXIF_TRANSFORMS[orientation](*warp.middle) for warp in warps]
    heights = [y for _, y in centres]
    rows: list[list[int]] = []
    for n in sorted(range(len(warps)), key=heights.__getitem__):
        half_a_sheet_px = warps[n].area.width / 2 * warps[n].px_per_unit
        if not rows or heights[n] - heights[rows[-1][-1]] > half_a_sheet_px:
            rows.append([])
        rows[-1].append(n)
    return [n for row in rows for n in sorted(row, key=centres.__getitem__)]
