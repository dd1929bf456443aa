"""Where everything lies on a format 1 sheet. Printed sheets depend on these numbers, so they never change.

Lengths are in units, y down from the frame's top left corner. The frame is scaled to fit the paper, and a
unit is about a millimetre on half an A4 page.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from templates.board import Map
from templates.hexes import APOTHEM, Edge, Hex, Point, Side

WIDTH, HEIGHT = 134.0, 196.0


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

    def grown(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


# What a flattened picture of a sheet covers. Saved games hold such pictures.
PICTURE_MARGIN = 5
PICTURE_AREA = Rect(0, 0, WIDTH, HEIGHT).grown(PICTURE_MARGIN)

MARKER_SIZE = 9.6
MARKERS = tuple(
    Rect(x, y, MARKER_SIZE, MARKER_SIZE)
    for y in (0, 58, 120, HEIGHT - MARKER_SIZE)
    for x in (0, WIDTH - MARKER_SIZE)
)
# 4 x 4 ArUco patterns, row by row, 1 for white. Any two differ in five cells however turned or mirrored.
MARKER_PATTERNS = (0x01FC, 0x0F33, 0x063E, 0x036B, 0x1399, 0x1D07, 0x1CD4, 0x11D7)

# Set in from the frame, so that it survives a printer that clips the markers.
CODE = Rect(101.5, 145, 29, 29)
MAP_AREA = Rect(14, 21.5, 106, 117)
NAME = Rect(21.5, 7.5, 40, 8.5)
NOTES = Rect(13, 186.4, 108, 6.6)
MAX_HEX_RADIUS = 13.0

BOX_SIZE, BOX_PITCH, GROUP_GAP, BOXES_IN_ROW = 4.6, 5.7, 1.4, 15


def _boxes(count: int, top: float) -> tuple[Rect, ...]:
    places = (divmod(n, BOXES_IN_ROW) for n in range(count))
    return tuple(
        Rect(10 + column * BOX_PITCH + column // 5 * GROUP_GAP, top + row * BOX_PITCH, BOX_SIZE, BOX_SIZE)
        for row, column in places
    )


COUNTS = ("deliveries", "bonus", "penalty")
BOXES = {
    "engine": tuple(Rect(75.8 + 7.2 * n, 4.7, 5.4, 5.4) for n in range(6)),
    "deliveries": _boxes(60, 145),
    "bonus": _boxes(15, 172.4),
    "penalty": _boxes(10, 178.6),
}
WHEELS = tuple(Rect(box.centre[0], 14.2, 0, 0).grown(2.35) for box in BOXES["engine"])


@dataclass(frozen=True, eq=False)
class MapLayout:
    """A map's hexes, as large as fits, in the middle of the map area."""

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
def lay_out(board: Map) -> MapLayout:
    xs, ys = zip(*(at.centre for at in board.region_of), strict=True)
    width, height = max(xs) - min(xs) + 2, max(ys) - min(ys) + 2 * APOTHEM
    radius = min(MAP_AREA.width / width, MAP_AREA.height / height, MAX_HEX_RADIUS)
    x, y = MAP_AREA.centre
    return MapLayout(
        board, radius, (x - radius * (min(xs) + max(xs)) / 2, y - radius * (min(ys) + max(ys)) / 2)
    )
