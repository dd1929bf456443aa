"""The boxes for points, five to a wagon, with the count so far behind each."""

from collections.abc import Iterator, Sequence

from steamrollers.templates.drawing import ring, rounded
from steamrollers.templates.format2.layout import BOX_LINE, BOXES, WAGON_BOXES, WAGON_PITCH
from steamrollers.templates.format2.palette import IRON, Palette
from steamrollers.templates.geometry import Rect, around
from steamrollers.templates.shapes import WHITE, Label, Outline, Shape, line

# Pale, so that a mark which spills over its box still shows.
_LIVERIES = ("#f8dc86", "#f5b9ad", "#b5d6f5", "#b9dcb4")
_BONUS, _PENALTY = "#cde7c8", "#f8d0c8"
_WALL = 0.5  # of a wagon, round its boxes


def goods_train(palette: Palette) -> Iterator[Shape]:
    fives = _fives(BOXES["deliveries"])
    for n, load in enumerate(fives):
        row, place = divmod(n, len(_LIVERIES))
        left, right, floor = load.x, load.x + load.width, load.y + load.height + _WALL
        coupled_to = left + WAGON_PITCH if place < len(_LIVERIES) - 1 else right + _WALL
        yield Outline(rounded(load.grown(_WALL), 0.6), palette.wash(_LIVERIES[(place - row) % len(_LIVERIES)]))
        yield line((left - _WALL, floor), (coupled_to, floor), palette.soft, 0.22)
        for x in () if palette.saves_ink else (left + 2.7, left + 4.6, right - 4.6, right - 2.7):
            yield from ring((x, floor + 0.55), 0.75, 0.45, palette.paint(IRON), WHITE)
    yield from _numbered(BOXES["deliveries"], palette)


def card_boxes(palette: Palette) -> Iterator[Shape]:
    for name, tint in (("bonus", _BONUS), ("penalty", _PENALTY)):
        yield from (
            Outline(rounded(five.grown(_WALL), 0.6), palette.wash(tint)) for five in _fives(BOXES[name])
        )
        yield from _numbered(BOXES[name], palette)


def _fives(boxes: Sequence[Rect]) -> list[Rect]:
    return [around(boxes[start : start + WAGON_BOXES]) for start in range(0, len(boxes), WAGON_BOXES)]


def _numbered(boxes: Sequence[Rect], palette: Palette) -> Iterator[Shape]:
    yield from (Outline(rounded(box, 0.5), WHITE, palette.ink, BOX_LINE) for box in boxes)
    for n, five in enumerate(_fives(boxes), 1):
        place = five.x + five.width + _WALL + 0.3, five.y + 3.3
        yield Label(str(n * WAGON_BOXES), place, 2.8, palette.green, bold=True, face="narrow")
