"""The landmarks that place a sheet in a picture: its markers and its code."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.warp import Warp, transformed
from steamrollers.templates.design import Frame
from steamrollers.templates.geometry import Rect

CORNER_ERROR_UNITS = 0.45
SAME_PLACE_SIDES = 0.4  # two anchors nearer than this share of a side are one, seen twice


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
class Sighting:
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
    def is_right_way_round(self) -> bool:
        """As opposed to mirrored, which only markers can tell."""
        markers = [anchor for anchor in self.anchors if anchor.rect != self.frame.code]
        return len(markers) > 1 and cv2.contourArea(markers[0].pixels.astype(np.float32), oriented=True) > 0

    def covers(self, pixels: Array, margin_units: float) -> bool:
        """Whether the middle of these points lies on its sheet."""
        x, y = transformed(pixels, np.linalg.inv(self.warp.plane)).mean(0)
        width, height = self.frame.width, self.frame.height
        return bool(-margin_units < x < width + margin_units and -margin_units < y < height + margin_units)

    def is_part_of(self, warp: Warp) -> bool:
        """Whether any of its anchors lies where another sheet's warp has the same one."""
        return any(np.abs(warp(anchor.units) - anchor.pixels).max() < anchor.side_px for anchor in self.anchors)


def corners_of(anchors: Sequence[Anchor]) -> tuple[Array, Array]:
    """All their corners, in units and in pixels."""
    return np.concatenate([a.units for a in anchors]), np.concatenate([a.pixels for a in anchors])


def without_repeats(anchors: Iterable[Anchor]) -> list[Anchor]:
    """The first that was seen in each place."""
    kept: list[Anchor] = []
    for anchor in anchors:
        gaps = (np.hypot(*(anchor.pixels - other.pixels).mean(0)) / other.side_px for other in kept)
        if all(gap > SAME_PLACE_SIDES for gap in gaps):
            kept.append(anchor)
    return kept
