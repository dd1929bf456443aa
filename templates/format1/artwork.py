"""The look of a sheet. The reader expects every line and tint here; only labels may change freely."""

from collections.abc import Iterator

from steamrollers.templates.board import CITY_COLOURS, DIE_FACES, Barriers
from steamrollers.templates.drawing import PIPS, rounded
from steamrollers.templates.format1.layout import (
    BOXES,
    BOXES_IN_ROW,
    CODE,
    MARKERS,
    NAME,
    NOTES,
    SUM_FIELDS,
    SUM_GAP,
    WHEELS,
)
from steamrollers.templates.geometry import MapLayout, Rect
from steamrollers.templates.hexes import APOTHEM, SIDES, Hex, Point
from steamrollers.templates.shapes import (
    BLACK,
    DARK,
    RULE,
    SOFT,
    WHITE,
    Colour,
    Disc,
    Label,
    Outline,
    Shape,
    grey,
    line,
)

CAPTION_CHARACTERS = 48

# Light enough for pencil. Borders, and each hex's own number, tell regions apart without colour.
TINTS: dict[int, Colour] = {
    1: (1, 0.97, 0.78),
    2: (1, 0.86, 0.84),
    3: grey(0.965),
    4: grey(0.875),
    5: (0.85, 0.93, 1),
    6: (0.92, 0.86, 0.98),
}
GREY_TINTS = {1: 0.98, 2: 0.91, 3: 0.9, 4: 0.845, 5: 0.935, 6: 0.965}
CITY_TINTS: dict[int, Colour] = {
    1: (0.99, 0.83, 0.25),
    2: (0.95, 0.52, 0.47),
    3: grey(0.72),
    4: grey(0.66),
    5: (0.47, 0.7, 0.95),
    6: (0.74, 0.58, 0.9),
}
_SUMS = (
    ("Deliveries", "+"),
    ("Links, 1 each", "+"),
    ("Towns on links", "+"),
    ("Power 4/5/6: 1/2/3", "+"),
    ("Bonus − penalty", "="),
    ("Total", ""),
)


def map_art(layout: MapLayout, colour: bool = True) -> Iterator[Shape]:
    board, radius = layout.map, layout.radius
    for at, region in board.region_of.items():
        if at in board.cities:
            yield Outline(layout.corners(at), CITY_TINTS[region] if colour else grey(0.72))
        else:
            yield Outline(layout.corners(at), TINTS[region] if colour else grey(GREY_TINTS[region]))
    borders = []
    for at, region in board.region_of.items():
        for side in SIDES:
            beyond = board.region_of.get(at.neighbour(side))
            if beyond == region and side < 3:
                yield line(*layout.side(at, side), RULE, 0.24)
            elif beyond != region and (side < 3 or beyond is None):
                borders.append(line(*layout.side(at, side), SOFT, 0.42))
    yield from borders
    for at, region in board.region_of.items():
        x, y = layout.centre(at)
        if at in board.cities:
            yield from _city((x, y), radius, region)
            continue
        yield Label(str(region), (x - 0.76 * radius, y + 0.075 * radius), 0.21 * radius, grey(0.52), "centre")
        if at in board.towns:
            yield Disc((x, y), 0.15 * radius, BLACK)


def barrier_art(layout: MapLayout, barriers: Barriers) -> Iterator[Shape]:
    return (line(*layout.edge(edge), BLACK, 0.16 * layout.radius) for edge in sorted(barriers))


def coordinates_art(layout: MapLayout) -> Iterator[Shape]:
    columns, rows = (range(min(axis), max(axis) + 1) for axis in zip(*layout.centres, strict=True))
    top = min(y for _, y in layout.centres.values()) - APOTHEM * layout.radius
    for column in columns:
        x, y = layout.centre(Hex(column, rows[0]))
        above = max(top, y - APOTHEM * layout.radius) - 1.2
        yield Label(chr(ord("A") + column), (x, above), 2.5, SOFT, "centre", bold=True)
    for row in rows:
        for column, way in ((columns[0], -1), (columns[-1], 1)):
            x, y = layout.centre(Hex(column, row))
            size = 2.5 if row < 9 else 2
            yield Label(
                str(row + 1), (x + way * (layout.radius + 1.6), y + 0.9), size, SOFT, "centre", bold=True
            )


def frame_art() -> Iterator[Shape]:
    """All that is the same on every sheet."""
    for marker in MARKERS:
        yield from marker.art()
    yield Label("SteamRollers", (13, 4.6), 5.8, DARK, bold=True)
    baseline = NAME.y + NAME.height - 1
    yield Label("Name", (13, baseline), 2.6, SOFT)
    yield line((NAME.x, baseline), (NAME.x + NAME.width, baseline), RULE, 0.24)
    yield from _locomotive()
    for boxes in BOXES.values():
        yield from (Outline(box.corners, WHITE, RULE, 0.24) for box in boxes)
    yield from _count_labels()
    yield from _sums()


def caption_art(game: str, map_name: str) -> Iterator[Shape]:
    right = CODE.x + CODE.width
    if len(map_name) > CAPTION_CHARACTERS:
        map_name = map_name[: CAPTION_CHARACTERS - 1] + "…"
    yield Label(game, (right, 180), 2.8, DARK, "right", bold=True)
    yield Label(f"Map: {map_name}", (right, 183.4), 2.4, SOFT, "right", room=58)


def _city(centre: Point, radius: float, face: int) -> Iterator[Shape]:
    x, y, half = centre[0], centre[1] - 0.29 * radius, 0.35 * radius
    yield Outline(rounded(Rect(x - half, y - half, 2 * half, 2 * half), 0.3 * half), WHITE, DARK, 0.03 * radius)
    for across, down in PIPS[face]:
        yield Disc((x + 0.5 * half * across, y + 0.52 * half * down), 0.18 * half, BLACK)
    name = "purple/green" if face == 6 else CITY_COLOURS[face]
    yield Label(name, (x, y + 0.65 * radius), 0.26 * radius, BLACK, "centre", bold=True, room=1.3 * radius)


def _locomotive() -> Iterator[Shape]:
    """It faces right. The engine boxes are its boiler, and the wheel under each shows its die."""
    body = grey(0.93)
    for x, y, radius in ((109.6, 0.9, 0.85), (106.9, 1.1, 1.05), (103.7, 1.2, 0.8)):
        yield Disc((x, y), radius, grey(0.8))
    yield Outline(((113, 3.2), (112, 0.3), (116.6, 0.3), (115.6, 3.2)), DARK)
    yield Outline(rounded(Rect(91.5, 1.4, 5, 4), 1.7), body, DARK, 0.35)
    yield Outline(((117.6, 11.5), (119.6, 11.5), (122, 16.4), (117.6, 16.4)), body, DARK, 0.35)
    yield Outline(rounded(Rect(71, 3.1, 49.2, 8.6), 2.2), body, DARK, 0.35)
    yield Outline(Rect(65.6, 1.2, 8.4, 12).corners, body, DARK, 0.35)
    yield Outline(Rect(67.2, 2.9, 5.2, 4).corners, WHITE, DARK, 0.3)
    yield line((64.8, 1), (74.8, 1), DARK, 0.9)
    yield Label("Engine", (69.8, 10.9), 2.1, DARK, "centre", bold=True)
    yield line((65, 16.7), (117.6, 16.7), RULE, 0.3)
    yield Disc((69.8, 14.9), 1.6, DARK)
    for face, wheel in zip(DIE_FACES, WHEELS, strict=True):
        x, y = wheel.centre
        yield Disc((x, y), wheel.width / 2, DARK)
        yield Disc((x, y), wheel.width / 2 - 0.4, WHITE)
        yield Label(str(face), (x, y + 1.1), 3.1, BLACK, "centre", bold=True)


def _count_labels() -> Iterator[Shape]:
    for field, title, hint, indent in (
        ("deliveries", "Deliveries", "one box a point", 16.5),
        ("bonus", "Cards", "at the end, mark the cards you hold", 10),
    ):
        x, y, _, _ = BOXES[field][0]
        yield Label(title, (x, y - 1.6), 2.9, DARK, bold=True)
        yield Label(hint, (x + indent, y - 1.6), 2.4, SOFT)
    rows = [(f"{n + 1}–{n + BOXES_IN_ROW}", box) for n, box in enumerate(BOXES["deliveries"])][::BOXES_IN_ROW]
    for text, box in [*rows, ("bonus", BOXES["bonus"][0]), ("penalty", BOXES["penalty"][0])]:
        yield Label(text, (box.x - 1.4, box.y + 3.1), 2.3, SOFT, "right")


def _sums() -> Iterator[Shape]:
    bottom = NOTES.y + NOTES.height
    for (x, _, width, _), (caption, sign) in zip(SUM_FIELDS.values(), _SUMS, strict=True):
        yield line((x, bottom), (x + width, bottom), RULE if sign else DARK, 0.24 if sign else 0.45)
        yield Label(caption, (x + width / 2, bottom + 2.5), 2, SOFT, "centre", bold=not sign, room=width + 2.6)
        yield Label(sign, (x + width + SUM_GAP / 2, bottom - 1.2), 3.4, SOFT, "centre")
