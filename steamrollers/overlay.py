"""The geometry of a reading drawn over its sheet, in layout units, for the SVG in reports and pages."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scorer.links import Link, find_links
from scorer.sheet import Sheet
from templates.artwork import coordinates_art, frame_art, map_art
from templates.errors import MalformedError
from templates.hexes import Edge, Hex, Piece, Point
from templates.layout import BOXES, COUNTS, PICTURE_AREA, WHEELS, MapLayout, Rect, lay_out
from templates.shapes import Shape

# Dark enough for white letters. Each link also has a letter, so colour is never the only sign.
LINK_COLOURS = (
    *("#0060c7", "#c93c00", "#00794f", "#a81c9b", "#8a6100", "#007689"),
    *("#c2124e", "#5739c9", "#527500", "#7c3a18", "#243b73", "#6b1740"),
)


class DrawnLink(NamedTuple):
    link: Link
    letter: str
    colour: str
    path: str
    badge: Point


def bounds(points: Iterable[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def pairs(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def _piece_points(layout: MapLayout, at: Hex, piece: Piece) -> tuple[Point, Point, Point]:
    return layout.side_middle(at, piece.one), layout.centre(at), layout.side_middle(at, piece.other)


def piece_path(layout: MapLayout, at: Hex, piece: Piece) -> str:
    start, *rest = _piece_points(layout, at, piece)
    return f"M{pairs([start])}{'L' if at in layout.map.towns else 'Q'}{pairs(rest)}"


@dataclass(frozen=True)
class Overlay:
    sheet: Sheet

    @cached_property
    def layout(self) -> MapLayout:
        return lay_out(self.sheet.map)

    @cached_property
    def links(self) -> list[DrawnLink]:
        drawn = []
        for n, link in enumerate(find_links(self.sheet)):
            at = min(
                link.hexes,
                key=lambda at: (at in link.towns, abs(2 * link.hexes.index(at) + 1 - len(link.hexes))),
            )
            (x0, y0), (x1, y1), (x2, y2) = _piece_points(self.layout, at, self.sheet.tracks[at])
            badge = (
                ((x0 + x1) / 2, (y0 + y1) / 2)
                if at in link.towns
                else ((x0 + 2 * x1 + x2) / 4, (y0 + 2 * y1 + y2) / 4)
            )
            colour = LINK_COLOURS[n % len(LINK_COLOURS)]
            drawn.append(DrawnLink(link, chr(ord("a") + n), colour, self._path(link.hexes), badge))
        return drawn

    @property
    def idle_track(self) -> str:
        return self._path(self.sheet.tracks.keys() - {at for drawn in self.links for at in drawn.link.hexes})

    @property
    def barriers(self) -> str:
        return "".join(f"M{pairs(self.layout.edge(edge))}" for edge in sorted(self.sheet.barriers))

    @property
    def counted_boxes(self) -> list[Rect]:
        counted = [box for name in COUNTS for box in BOXES[name][: getattr(self.sheet, name)]]
        return counted + [BOXES["engine"][die - 1] for die in sorted(self.sheet.engine)]

    @property
    def blank_art(self) -> list[Shape]:
        """Stands in for the photo of a sheet that has none."""
        return [*frame_art(), *map_art(self.layout), *coordinates_art(self.layout)]

    @property
    def map_view(self) -> Rect:
        view = bounds(corner for at in self.layout.centres for corner in self.layout.corners(at)).grown(3.4)
        return view._replace(height=view.height - 2)  # no labels below

    def place(self, where: str) -> Hex | Edge | None:
        """The hex or barrier that a doubt names, if it names one on this map."""
        with suppress(MalformedError):
            place = Edge.parse(where) if "-" in where else Hex.parse(where)
            if place in self.sheet.map.region_of or place in self.sheet.map.edges:
                return place
        return None

    def around(self, edge: Edge) -> tuple[Point, ...]:
        start, end = self.layout.edge(edge)
        return start, self.layout.centre(edge.one), end, self.layout.centre(edge.other)

    def outline(self, where: str) -> tuple[Point, ...]:
        place = self.place(where)
        if isinstance(place, Hex):
            return self.layout.corners(place)
        if isinstance(place, Edge):
            return self.around(place)
        return (
            bounds(c for box in BOXES[where] for c in box.corners).grown(1.2).corners if where in BOXES else ()
        )

    def close_up(self, where: str) -> Rect:
        if self.place(where):
            return Rect(*bounds(self.outline(where)).centre, 0, 0).grown(1.75 * self.layout.radius)
        if where == "engine":
            return bounds(c for box in (*BOXES[where], *WHEELS) for c in box.corners).grown(1.5)
        return bounds(self.outline(where)).grown(0.3) if where in BOXES else PICTURE_AREA

    def _path(self, hexes: Iterable[Hex]) -> str:
        return "".join(piece_path(self.layout, at, self.sheet.tracks[at]) for at in sorted(hexes))
