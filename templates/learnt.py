"""A pad that somebody else printed, as it was learnt from a picture of one blank."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from steamrollers.templates.board import Blank, Map
from steamrollers.templates.design import USUAL_LOOK, Design, Frame, Look
from steamrollers.templates.geometry import MapLayout, Rect, bounds
from steamrollers.templates.hexes import Point
from steamrollers.templates.shapes import Shape

HEX_RADIUS = 9.0  # a learnt pad's units are chosen so that its hexes are about as large as ours
PICTURE_PX_PER_UNIT = 6
MOST_PADS = 12  # each is tried on every photo
NOWHERE = Rect(0, 0, 0, 0)


class Boxes(NamedTuple):
    """Each in marking order. Any may be missing."""

    engine: tuple[Rect, ...] = ()
    deliveries: tuple[Rect, ...] = ()
    bonus: tuple[Rect, ...] = ()
    penalty: tuple[Rect, ...] = ()

    def moved(self, by: Point, zoom: float = 1) -> "Boxes":
        return Boxes(*(tuple(box.moved(by, zoom) for box in row) for row in self))


class PadPlan(NamedTuple):
    """Where things lie on the pad's picture, in which hexes are always flat-topped."""

    width: float
    height: float
    radius: float
    origin: Point  # the centre of A1
    boxes: Boxes = Boxes()
    name: Rect = NOWHERE
    is_turned: bool = False  # its hexes are pointy, so its picture is turned a quarter clockwise


@dataclass(frozen=True)
class LearntDesign(Design):
    """It has no artwork: its print is a picture, which is divided out before the sheet is read."""

    plan: PadPlan

    @property
    def is_learnt(self) -> bool:
        return True

    @property
    def frame(self) -> Frame:
        return _frame(self.plan, self.blank.map)

    @property
    def layout(self) -> MapLayout:
        return _layout(self.plan, self.blank.map)

    def map_art(self, look: Look = USUAL_LOOK) -> Iterable[Shape]:
        return ()

    def barrier_art(self, look: Look = USUAL_LOOK) -> Iterable[Shape]:
        return ()


@dataclass(frozen=True)
class LearntPad:
    map: Map
    plan: PadPlan
    picture: bytes = field(repr=False)  # a JPEG of the flat blank
    unsure: tuple[str, ...] = ()  # what its owner should check

    @property
    def design(self) -> LearntDesign:
        return LearntDesign(Blank(self.map), self.plan)


@lru_cache(maxsize=16)
def _layout(plan: PadPlan, board: Map) -> MapLayout:
    return MapLayout(board, plan.radius, plan.origin)


@lru_cache(maxsize=16)
def _frame(plan: PadPlan, board: Map) -> Frame:
    layout = _layout(plan, board)
    return Frame(
        width=plan.width,
        height=plan.height,
        picture_area=Rect(0, 0, plan.width, plan.height),
        map_area=bounds(corner for at in layout.centres for corner in layout.corners(at)),
        name=plan.name,
        notes=NOWHERE,
        boxes=plan.boxes._asdict(),
        wheels=(),
        markers=(),
        code=NOWHERE,
        art=lambda _: (),
        is_turned=plan.is_turned,
    )
