"""The geometry of a reading drawn over its sheet, in its design's units. SVG and PNG both draw from this."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from steamrollers.scanner.core.reading import Reading
from steamrollers.scanner.core.saved_picture import design_of
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.places import Count, Engine, Place
from steamrollers.scorer.routes import Route
from steamrollers.scorer.score import Link, find_links
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS, Blank
from steamrollers.templates.design import Design, Frame
from steamrollers.templates.drawing import point_on_curve
from steamrollers.templates.formats import PRINTED_FORMAT
from steamrollers.templates.geometry import MapLayout, Rect, around, bounds
from steamrollers.templates.hexes import Edge, Hex, Point
from steamrollers.templates.learnt_pad import LearntDesign

# Dark enough for white letters. Each link also has a letter, so colour is never the only sign.
LINK_COLOURS = (
    *("#0060c7", "#c93c00", "#00794f", "#a81c9b", "#8a6100", "#007689"),
    *("#c2124e", "#5739c9", "#527500", "#7c3a18", "#243b73", "#6b1740"),
)
MAX_ZOOM_OUT, MAX_CLOSE_UPS = 2, 8  # for one doubt
STRAY_INK_UNITS = 9


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    is_curved: bool = False  # a quadratic Bézier curve, whose middle point is the control point

    def at(self, share: float) -> Point:
        """The point that far along a curve."""
        start, control, end = self.points
        return point_on_curve(start, control, end, share)


class DrawnLink(NamedTuple):
    link: Link
    letter: str
    colour: str
    track: list[Stroke]
    badge: Point


def overlay_of(reading: Reading) -> "Overlay":
    sheet = reading.outcome
    assert isinstance(sheet, Sheet)
    design = design_of(reading)
    if isinstance(design, LearntDesign) and not reading.jpeg:
        design = None  # it has no artwork to draw
    return Overlay(sheet, design or PRINTED_FORMAT(sheet.blank))


@dataclass(frozen=True)
class Overlay:
    sheet: Sheet
    design: Design

    @property
    def frame(self) -> Frame:
        return self.design.frame

    @cached_property
    def layout(self) -> MapLayout:
        return self.design.layout

    @cached_property
    def links(self) -> list[DrawnLink]:
        drawn = []
        for n, link in enumerate(find_links(self.sheet)):
            letter, colour = chr(ord("a") + n), LINK_COLOURS[n % len(LINK_COLOURS)]
            drawn.append(DrawnLink(link, letter, colour, self._track(link.hexes), self._badge(link)))
        return drawn

    @property
    def idle_track(self) -> list[Stroke]:
        return self._track(self.sheet.tracks.keys() - {at for drawn in self.links for at in drawn.link.hexes})

    def track_of(self, route: Route) -> list[Stroke]:
        return self._track(at for link in route.links for at in link.hexes)

    @property
    def barriers(self) -> list[Stroke]:
        return [Stroke(self.layout.edge(edge)) for edge in sorted(self.sheet.barriers)]

    @property
    def counted_boxes(self) -> list[Rect]:
        boxes = self.frame.boxes
        counted = [box for name in COUNTS for box in boxes[name][: getattr(self.sheet, name)]]
        return counted + [box for die, box in enumerate(boxes["engine"], 1) if die in self.sheet.engine]

    @property
    def without_barriers(self) -> Design:
        """Its design without barriers, which are drawn as part of the reading."""
        return replace(self.design, blank=Blank(self.sheet.map))

    @property
    def map_alone(self) -> Rect:
        return bounds(corner for at in self.layout.centres for corner in self.layout.corners(at))

    @property
    def map_view(self) -> Rect:
        view = self.map_alone.grown(3.4)
        return view._replace(height=view.height - 2)  # no labels below

    def outline(self, place: Place) -> tuple[Point, ...]:
        """Empty for the whole sheet, and for a place that is not on this one."""
        if isinstance(place, Engine | Count) and not self.frame.boxes[str(place)]:
            return ()
        if isinstance(place, Engine) and place.box:
            return self.frame.boxes["engine"][place.box - 1].grown(0.9).corners
        if isinstance(place, Engine | Count):
            return around(self.frame.boxes[str(place)]).grown(1.2).corners
        if isinstance(place, Hex) and place in self.sheet.map.region_of:
            return self.layout.corners(place)
        if isinstance(place, Edge) and place in self.sheet.map.edges:
            start, end = self.layout.edge(place)
            return start, self.layout.centre(place.one), end, self.layout.centre(place.other)
        return ()

    def handwriting(self, field: str | None = None) -> Rect | None:
        """That field of the row of sums, or else the whole row. None if the sheet has no such field."""
        fields = [rect for name, rect in self.frame.sums.items() if field in (None, name)]
        return around(fields).grown(1.6) if fields else None

    def close_ups(self, doubt: Doubt) -> list[tuple[Place, Rect]]:
        """One for all its places, named after the first. Where that would show them too small, one for each."""
        places = doubt.places
        each = [(place, self.close_up(place)) for place in places]
        if doubt.kind is DoubtKind.UNEXPLAINED and isinstance(doubt.place, Count | Engine):
            each = [(place, self._with_paper_beside(view)) for place, view in each]
        whole = around(view for _, view in each)
        is_legible = max(whole[2:]) <= MAX_ZOOM_OUT * max(view.width for _, view in each)
        return [(places[0], whole)] if is_legible or len(places) > MAX_CLOSE_UPS else each

    def close_up(self, place: Place) -> Rect:
        if not (outline := self.outline(place)):
            return self.frame.picture_area
        if isinstance(place, Engine):
            return around((*self.frame.boxes["engine"], *self.frame.wheels)).grown(1.5)
        if isinstance(place, Count):
            return bounds(outline).grown(0.3)
        return Rect(*bounds(outline).centre, 0, 0).grown(1.75 * self.layout.radius)

    def _with_paper_beside(self, view: Rect) -> Rect:
        """Stray ink may lie anywhere along a row of boxes, or just over or under it."""
        sheet, near = self.frame.picture_area, view.grown(STRAY_INK_UNITS)
        return view if view == sheet else near._replace(x=sheet.x, width=sheet.width)

    def _track(self, hexes: Iterable[Hex]) -> list[Stroke]:
        return [self._piece(at) for at in sorted(hexes)]

    def _piece(self, at: Hex) -> Stroke:
        """In a town it runs straight to the dot."""
        start, end = (self.layout.side_middle(at, side) for side in self.sheet.tracks[at])
        return Stroke((start, self.layout.centre(at), end), is_curved=at not in self.sheet.map.towns)

    def _badge(self, link: Link) -> Point:
        """Near the link's middle, and clear of its towns."""
        middle = (len(link.hexes) - 1) / 2
        best = min(link.hexes, key=lambda at: (at in link.towns, abs(link.hexes.index(at) - middle)))
        piece = self._piece(best)
        return piece.at(0.5) if piece.is_curved else bounds(piece.points[:2]).centre
