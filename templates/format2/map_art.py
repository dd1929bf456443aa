"""The map: regions, cities, stations, and what lies round them."""

import math
from collections.abc import Iterator
from itertools import product

from steamrollers.templates.board import Map
from steamrollers.templates.drawing import placed
from steamrollers.templates.format2 import scenery
from steamrollers.templates.format2.layout import MAP_AREA
from steamrollers.templates.format2.palette import Palette
from steamrollers.templates.geometry import MapLayout
from steamrollers.templates.hexes import APOTHEM, SIDES, Hex, Point, Side
from steamrollers.templates.shapes import WHITE, Label, Outline, Shape, line, mixed

# Sides are dashed, and a border is two lines with bare paper between, so that a pen's stroke shows on either.
SIDE_WIDTH, DASH_SHARE = 0.24, 0.55
BORDER_WIDTH, BORDER_INSET = 0.3, 0.52
DIGIT_RADII, LEAST_DIGIT, DIGIT_PLACE_RADII = 0.37, 2.3, -0.63


def map_art(layout: MapLayout, palette: Palette) -> Iterator[Shape]:
    board, radius = layout.map, layout.radius
    yield from _surroundings(layout, palette)
    for at, region in board.region_of.items():
        tint = palette.city(region) if at in board.cities else palette.land(region)
        if tint != WHITE:
            yield Outline(layout.corners(at), tint)
    yield from _sides(layout, palette)
    yield from _borders(layout, palette)
    size = max(DIGIT_RADII * radius, LEAST_DIGIT)
    for at, region in board.region_of.items():
        x, y = centre = layout.centre(at)
        if at in board.cities:
            yield from placed(scenery.city(region, palette), centre, radius)
            continue
        shade = mixed(palette.city(region), palette.ink, 0.55)
        place = x + DIGIT_PLACE_RADII * radius, y + 0.35 * size
        yield Label(str(region), place, size, shade, "centre", face="narrow")
        if at in board.towns:
            yield from placed(scenery.station(palette), centre, radius)
    yield from _coordinates(layout, palette)


def _sides(layout: MapLayout, palette: Palette) -> Iterator[Shape]:
    period = layout.radius / (round(layout.radius) + DASH_SHARE)  # about a unit, with a dash at each end
    dash = DASH_SHARE * period, (1 - DASH_SHARE) * period
    for edge in layout.map.edges:
        if layout.map.region_of[edge.one] == layout.map.region_of[edge.other]:
            yield Outline(layout.edge(edge), None, palette.ink, SIDE_WIDTH, closed=False, dash=dash)


def _borders(layout: MapLayout, palette: Palette) -> Iterator[Shape]:
    """Each region's own outline, a little inside its edge."""
    regions = layout.map.region_of
    rim = [(at, side) for at, side in product(regions, SIDES) if regions.get(at.neighbour(side)) != regions[at]]
    yield from (line(*layout.side(at, side), WHITE, 2 * BORDER_INSET) for at, side in rim)
    for at, side in rim:
        ends = (_inset_corner(layout, at, side, way) for way in (-1, 1))
        yield Outline(tuple(ends), None, palette.ink, BORDER_WIDTH, closed=False)


def _inset_corner(layout: MapLayout, at: Hex, side: Side, way: int) -> Point:
    """Where the outline turns: into the hex, or along the side that it shares with its region."""
    regions, next_side = layout.map.region_of, SIDES[(side + way) % 6]
    x, y = layout.side(at, side)[way > 0]
    turns_outward = regions.get(at.neighbour(next_side)) == regions[at]
    angle = math.radians(60 * side - 90 + way * (-30 if turns_outward else 30))
    reach = BORDER_INSET / APOTHEM
    return x - reach * math.cos(angle), y - reach * math.sin(angle)


def _coordinates(layout: MapLayout, palette: Palette) -> Iterator[Shape]:
    def label(text: str, at: Point) -> Label:
        return Label(text, at, 2.5, palette.soft, "centre", bold=True, room=2, face="narrow")

    columns, rows = _extent(layout.map)
    top = min(y for _, y in layout.centres.values()) - APOTHEM * layout.radius
    for column in columns:
        x, y = layout.centre(Hex(column, rows[0]))
        yield label(chr(ord("A") + column), (x, max(top, y - APOTHEM * layout.radius) - 0.5))
    for row in rows:
        x, y = layout.centre(Hex(columns[0], row))
        yield label(str(row + 1), (x - layout.radius - 0.8, y + 0.9))


def _surroundings(layout: MapLayout, palette: Palette) -> Iterator[Shape]:
    """Water in each hole of the map, and woods wherever its edge leaves room."""
    board, radius = layout.map, layout.radius
    columns, rows = _extent(board)
    outside = _outside(board)
    lake = [
        at for at in map(Hex._make, product(columns, rows)) if at not in outside and at not in board.region_of
    ]
    yield from (Outline(layout.corners(at, 1.01), palette.water) for at in lake)
    for n, at in enumerate(lake):
        yield from placed(
            scenery.boat(palette) if n == 1 else scenery.waves(palette), layout.centre(at), radius
        )
    for at in () if palette.saves_ink else sorted(outside):
        x, y = layout.centre(at)
        is_below_land = at.neighbour(Side.N) in board.region_of
        y -= 0.3 * radius * is_below_land
        room = MAP_AREA.grown(-0.25 * radius)
        if at.row >= rows[0] and room.x < x < room.x + room.width and room.y < y < room.y + room.height:
            yield from placed(scenery.firs(palette), (x, y), radius)


def _extent(board: Map) -> tuple[range, range]:
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*board.region_of, strict=True))
    return columns, rows


def _outside(board: Map) -> set[Hex]:
    """The gaps that are open to the world beyond the map, and one ring of that world."""
    columns, rows = (range(axis.start - 1, axis.stop + 1) for axis in _extent(board))
    frontier = [Hex(columns[0], rows[0])]
    reached = set(frontier)
    for at in frontier:
        for there in map(at.neighbour, SIDES):
            is_open = there.column in columns and there.row in rows and there not in board.region_of
            if is_open and there not in reached:
                reached.add(there)
                frontier.append(there)
    return reached
