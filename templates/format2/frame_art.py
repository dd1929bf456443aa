"""Everything round the map: the border with its markers, the title, the rules and key, and the sums."""

import re
from collections.abc import Iterator
from itertools import product

from steamrollers.templates.design import Caption, Look, Marker
from steamrollers.templates.drawing import curve, placed, rounded, square, towards
from steamrollers.templates.format2.layout import (
    BOXES,
    HEIGHT,
    MARKER_INSET,
    MARKERS,
    NAME,
    NOTES,
    RULES,
    SITE_CODE,
    SUM_FIELDS,
    SUM_GAP,
    WIDTH,
)
from steamrollers.templates.format2.map_art import die, mountains, station
from steamrollers.templates.format2.palette import BODY, BRASS, CREAM, Palette
from steamrollers.templates.format2.train import card_boxes, goods_train, locomotive
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import APOTHEM, Side
from steamrollers.templates.shapes import WHITE, Colour, Face, Label, Outline, Shape, line

ONE_LINE_NAME_CHARACTERS = 24
MAP_NAME_CHARACTERS = 32
ADDRESS_CHARACTERS = 30  # of a longer address only the host is legible; its code has all of it
_SUMS = (
    ("Deliveries", "boxes marked", "+"),
    ("Links", "1 each, joining 2 cities", "+"),
    ("Towns", "1 each, on links", "+"),
    ("Engine", "1, 2 or 3", "+"),
    ("Cards", "bonus − penalty", "="),
    ("Total", "highest wins", ""),
)
TEXT_SIZE, LEADING, PADDING, ABOVE_BANNER = 2.3, 2.52, 1.1, 1.8
_TURN = "Take a white die. Use\nits number for one of:"
_TRACK = "In an empty hex of that\nregion, draw a shape\nthe black die allows:"
_OTHER_ACTIONS = {
    "Engine": "Mark that engine box.\nEach adds 1 power.",
    "Deliver": "Take a cube from that\ncity along your track\nto a city of its colour,\nno city twice. Each\n"
    "town or city reached\nneeds 1 power and\nscores 1. Remove it.",
    "Card": "Take that card, unless\nit is tapped. Tap it\nuntil your next turn.",
}
_END = "After a round with 3 or\nmore cities empty.\nTies go by power."
_SHAPES = {"straight": Side.N, "gentle": Side.NE, "sharp": Side.SE}  # where track from the south leaves
_HEX = tuple(towards((0, 0), 1, angle) for angle in range(0, 360, 60))


def frame_art(look: Look) -> Iterator[Shape]:
    palette = Palette(look)
    yield from _border(palette)
    for marker in MARKERS:
        yield from _corner_block(marker, palette)
    yield from _title(palette)
    yield from rules_art(palette)
    yield from locomotive(palette)
    yield from goods_train(palette)
    yield from card_boxes(palette)
    yield from _headings(palette)
    yield from _sums(palette)


def caption_art(caption: Caption, palette: Palette) -> Iterator[Shape]:
    map_name, right = caption.map_name, NAME.x + NAME.width
    if caption.player:
        yield Label(caption.game, (right, 11.8), 3.1, palette.ink, "right", True, room=45, face="narrow")
        yield from _player_art(caption.player, palette)
        return
    if len(map_name) > MAP_NAME_CHARACTERS:
        map_name = map_name[: MAP_NAME_CHARACTERS - 1] + "…"
    face: Face = "narrow" if map_name.isascii() else "plain"
    yield Label(f"{caption.game} · {map_name}", (right, 11.6), 2.3, palette.ink, "right", room=45, face=face)


def _player_art(player: str, palette: Palette) -> Iterator[Shape]:
    """A long name takes two lines, broken at the space nearest its middle."""
    left, baseline, room = NAME.x + 0.5, NAME.y + 5.8, NAME.width - 1
    if len(player) > ONE_LINE_NAME_CHARACTERS:
        middle = len(player) // 2
        spaces = [n for n, character in enumerate(player) if character == " " and abs(n - middle) < middle / 2]
        cut = min(spaces, key=lambda n: abs(n - middle), default=middle)
        yield Label(player[:cut], (left, baseline - 3), 2.8, palette.ink, bold=True, room=room)
        yield Label(player[cut:].lstrip(), (left, baseline), 2.8, palette.ink, bold=True, room=room)
    else:
        yield Label(player, (left, baseline), 4.4, palette.ink, bold=True, room=room)


def reader_art(site: str | None, event: str, palette: Palette) -> Iterator[Shape]:
    right = SITE_CODE.x - 1.6 if site else SITE_CODE.x + SITE_CODE.width
    last_box = BOXES["penalty"][-1]
    room = right - last_box.x - 9.5

    def words(text: str, baseline: float, bold: bool = False) -> Label:
        return Label(text, (right, last_box.y + baseline), 2.3, palette.ink, "right", bold, room, "narrow")

    def users_words(text: str, baseline: float) -> Label:
        return words(text, baseline, bold=True)._replace(face="narrow" if text.isascii() else "plain")

    if event:
        yield users_words(event, 2)
    else:
        yield words("Score it with steamrollers at" if site else "The free steamrollers program scores", 2)
    if site:
        address = site.split("://", 1)[-1].rstrip("/")
        yield users_words(address if len(address) <= ADDRESS_CHARACTERS else re.split("[/?#]", address)[0], 4.6)
    else:
        rest = "The steamrollers program scores it." if event else "a photo that shows all of this sheet."
        yield words(rest, 4.6)


def _border(palette: Palette) -> Iterator[Shape]:
    """A double rule, whose inner line frames each marker as a corner block."""
    whole = Rect(0, 0, WIDTH, HEIGHT)
    yield Outline(rounded(whole.grown(-0.3), 1.6), None, palette.green, 0.15 if palette.saves_ink else 0.45)
    for rect in (whole.grown(-1), *(marker.rect.grown(MARKER_INSET - 1) for marker in MARKERS)):
        yield Outline(rounded(rect, 0.9), None, palette.paint(BRASS), 0.3)


def _corner_block(marker: Marker, palette: Palette) -> Iterator[Shape]:
    """The marker as an enamel tile. Its cells are rounded, where no detector looks."""
    left, top, width, _ = marker.rect
    size = width / 6
    yield Outline(marker.rect.corners, palette.green)
    for row, column, down, across in product(range(1, 5), range(1, 5), (0, 1), (0, 1)):
        covered = product(range(row, row + down + 1), range(column, column + across + 1))
        if all(marker.cells[r][c] for r, c in covered):
            block = Rect(left + column * size, top + row * size, (across + 1) * size, (down + 1) * size)
            yield Outline(rounded(block, 0.36 * size), WHITE)


def _title(palette: Palette) -> Iterator[Shape]:
    """Drawn as a station's name board."""
    board = Rect(12.8, 1.9, 55.4, 9.8)
    yield Outline(rounded(board, 2.4), palette.wash(BODY), palette.green, 0.3)
    yield Outline(rounded(board.grown(-0.7), 1.8), None, palette.paint(BRASS), 0.25)
    place = board.centre[0], board.y + 7.5
    yield Label("SteamRollers", place, 7.1, palette.on_green, "centre", room=board.width - 4, face="poster")
    baseline = NAME.y + NAME.height - 0.4
    yield _words("Name", (NAME.x - 6.6, baseline), palette.green, bold=True)
    yield line((NAME.x, baseline), (NAME.x + NAME.width, baseline), palette.soft, 0.2)


def _headings(palette: Palette) -> Iterator[Shape]:
    left, top, _, _ = BOXES["deliveries"][0]
    yield _words("Deliveries", (left, top - 1.2), palette.red, 3, bold=True)
    yield _words("Mark one box for each point, in order.", (left + 13.6, top - 1.2), palette.ink)
    top = BOXES["bonus"][0].y
    yield _words("Cards", (left, top + 1.9), palette.red, 3, bold=True)
    for n, words in enumerate(("At the end,", "one box a", "card point.")):
        yield _words(words, (left, top + 4.6 + 2.3 * n), palette.ink, 2.1)
    for name, sign, colour in (("bonus", "+", palette.green), ("penalty", "−", palette.red)):
        x, y = BOXES[name][0].x - 4.2, BOXES[name][0].y
        yield Label(sign, (x, y + 2.6), 4.4, colour, "centre", True, face="narrow")
        yield Label(name, (x, y + 4.3), 2.1, colour, "centre", True, face="narrow")


def _sums(palette: Palette) -> Iterator[Shape]:
    bottom = NOTES.y + NOTES.height
    for (x, _, width, _), (title, hint, sign) in zip(SUM_FIELDS.values(), _SUMS, strict=True):
        colour = palette.green if sign else palette.red
        yield Outline(rounded(Rect(x, NOTES.y, width, NOTES.height), 1), None, colour, 0.2 if sign else 0.5)
        yield Label(title, (x + 0.8, NOTES.y + 2.2), 2.1, colour, bold=True, face="narrow")
        below = x + width / 2, bottom + 2.5
        yield Label(hint, below, 2.2, palette.ink, "centre", room=width + 2.4, face="narrow")
        yield Label(sign, (x + width + SUM_GAP / 2, bottom - 1.8), 4, palette.green, "centre", face="narrow")


def _words(text: str, at: tuple[float, float], colour: Colour, size: float = 2.4, bold: bool = False) -> Label:
    return Label(text, at, size, colour, bold=bold, face="narrow")


def rules_art(palette: Palette) -> list[Shape]:
    column = _Column(palette)
    column.banner("YOUR TURN")
    column.text(_TURN)
    column.heading("Track")
    column.text(_TRACK)
    column.track_shapes()
    for action, words in _OTHER_ACTIONS.items():
        column.heading(action)
        column.text(words)
    column.banner("THE END")
    column.text(_END)
    column.banner("KEY")
    city_hex = [Outline(_HEX, palette.city(2), palette.ink, 0.06), *die(2, square((0, 0), 1.05), palette)]
    column.key(city_hex, 2.5, "City: no\ntrack inside")
    column.key(list(station(palette)), 8.5, "Town: track\nruns through")
    column.key(list(mountains([((-0.4, 0.05), (0.4, 0.05))], 1, palette)), 5.6, "Barrier: no\nway across")
    column.key(_border_key(palette), 1, "Two regions:\nfree to cross")
    panel = Outline(rounded(RULES, 1), palette.wash(CREAM), palette.green, 0.24)
    return [panel, *column.shapes]


def _border_key(palette: Palette) -> list[Shape]:
    lines = [line((x, -1.9), (x, 1.9), palette.ink, 0.26) for x in (-0.45, 0.45)]
    digits = (("2", -1.7), ("3", 1.7))
    return [*lines, *(Label(digit, (x, 1), 2.9, palette.soft, "centre", face="narrow") for digit, x in digits)]


class _Column:
    """Stacks text and pictures from top to bottom."""

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self.shapes: list[Shape] = []
        self._y = RULES.y - ABOVE_BANNER

    def banner(self, words: str) -> None:
        band = Rect(RULES.x, self._y + ABOVE_BANNER, RULES.width, 3.6)
        self.shapes.append(Outline(rounded(band, 1), self.palette.wash(BODY), self.palette.green, 0.24))
        at = band.centre[0], band.y + 2.7
        self.shapes.append(Label(words, at, 2.6, self.palette.on_green, "centre", True, face="narrow"))
        self._y = band.y + band.height + 0.2

    def heading(self, words: str) -> None:
        self._y += 0.8
        self._line(words, self.palette.red, size=2.7, bold=True)

    def text(self, lines: str, indent: float = 0) -> None:
        for words in lines.splitlines():
            self._line(words, self.palette.ink, indent=indent)

    def track_shapes(self) -> None:
        radius, palette = 2.8, self.palette
        for n, (name, side) in enumerate(_SHAPES.items()):
            x, y = RULES.centre[0] + 6.6 * (n - 1) + 0.2, self._y + 3.5
            leaves = APOTHEM * side.direction[0], APOTHEM * side.direction[1]
            track = Outline(curve((0, APOTHEM), (0, 0), leaves), None, palette.red, 0.17, closed=False)
            self.shapes += placed([Outline(_HEX, WHITE, palette.ink, 0.07), track], (x, y), radius)
            self.shapes.append(Label(name, (x, y + 4.5), 2, palette.ink, "centre", face="narrow"))
        self._y += 8.2

    def key(self, picture: list[Shape], scale: float, lines: str) -> None:
        self._y += 0.55
        self.shapes += placed(picture, (RULES.x + 4.1, self._y + 3.1), scale)
        self.text(lines, indent=6.9)

    def _line(
        self, words: str, colour: Colour, size: float = TEXT_SIZE, bold: bool = False, indent: float = 0
    ) -> None:
        self._y += LEADING
        room = RULES.width - 2 * PADDING - indent + 0.2
        at = RULES.x + PADDING + indent, self._y
        self.shapes.append(Label(words, at, size, colour, "left", bold, room, "narrow"))
