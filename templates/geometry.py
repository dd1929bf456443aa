"""Rectangles and hexes on a sheet, in its design's units, y down."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from steamrollers.templates.board import Map
from steamrollers.templates.hexes import APOTHEM, Edge, Hex, Point, Side


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def corners(self) -> tuple[Point, ...]:
        """Clockwise from the top left."""
        right, bottom = self.x + self.width, self.y + self.height
        return (self.x, self.y), (right, self.y), (right, bottom), (self.x, bottom)

    def split(self, count: int, gap: float) -> "list[Rect]":
        """Into equal parts side by side."""
        width = (self.width + gap) / count - gap
        return [self._replace(x=self.x + n * (width + gap), width=width) for n in range(count)]

    def grown(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def moved(self, by: Point, zoom: float = 1) -> "Rect":
        """Moved first, and then enlarged from the origin."""
        return Rect((self.x + by[0]) * zoom, (self.y + by[1]) * zoom, self.width * zoom, self.height * zoom)

    def holds(self, point: Iterable[float]) -> bool:
        x, y = point
        return bool(self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height)

    def overlaps(self, other: "Rect") -> bool:
        return min(self.within(other)[2:]) > 0

    def within(self, other: "Rect") -> "Rect":
        """The part that lies in the other."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Rect(left, top, right - left, bottom - top)


def bounds(points: Iterable[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def around(rects: Iterable[Rect]) -> Rect:
    return bounds(corner for rect in rects for corner in rect.corners)


@dataclass(frozen=True, eq=False)
class MapLayout:
    """Where a map's hexes lie."""

    map: Map
    radius: float
    origin: Point  # the centre of A1

    @cached_property
    def centres(self) -> dict[Hex, Point]:
        return {at: self.centre(at) for at in self.map.region_of}

    def centre(self, at: Hex) -> Point:
        x, y = at.centre
        return self.origin[0] + x * self.radius, self.origin[1] + y * self.radius

    def corners(self, at: Hex, size: float = 1) -> tuple[Point, ...]:
        """Clockwise, so that side n runs from corner n to the next."""
        (x, y), reach = self.centre(at), size * self.radius
        angles = (math.radians(60 * n - 120) for n in range(6))
        return tuple((x + reach * math.cos(angle), y + reach * math.sin(angle)) for angle in angles)

    def side(self, at: Hex, side: Side) -> tuple[Point, Point]:
        corners = self.corners(at)
        return corners[side], corners[(side + 1) % 6]

    def side_middle(self, at: Hex, side: Side) -> Point:
        (x, y), (across, down) = self.centre(at), side.direction
        return x + across * APOTHEM * self.radius, y + down * APOTHEM * self.radius

    def edge(self, edge: Edge) -> tuple[Point, Point]:
        side = edge.one.side_facing(edge.other)
        assert side is not None
        return self.side(edge.one, side)


@lru_cache(maxsize=32)
def fit_map(board: Map, area: Rect, largest_radius: float) -> MapLayout:
    """The hexes as large as fits, in the middle of the area."""
    xs, ys = zip(*(at.centre for at in board.region_of), strict=True)
    width, height = max(xs) - min(xs) + 2, max(ys) - min(ys) + 2 * APOTHEM
    radius = min(area.width / width, area.height / height, largest_radius)
    x, y = area.centre
    return MapLayout(
        board, radius, (x - radius * (min(xs) + max(xs)) / 2, y - radius * (min(ys) + max(ys)) / 2)
    )
