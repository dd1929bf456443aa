"""The column of rules and the key: enough to play with the box alone."""

from steamrollers.templates.drawing import curve, placed, rounded, square, towards
from steamrollers.templates.format2 import scenery
from steamrollers.templates.format2.layout import RULES
from steamrollers.templates.format2.palette import BODY, CREAM, Palette
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import APOTHEM, Side
from steamrollers.templates.shapes import WHITE, Colour, Label, Outline, Shape, line

TEXT, LEADING, PADDING, ABOVE_BANNER = 2.3, 2.52, 1.1, 1.8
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
    city = [Outline(_HEX, palette.city(2), palette.ink, 0.06), *scenery.die(2, square((0, 0), 1.05), palette)]
    column.key(city, 2.5, "City: no\ntrack inside")
    column.key(list(scenery.station(palette)), 8.5, "Town: track\nruns through")
    column.key(
        list(scenery.mountains([((-0.4, 0.05), (0.4, 0.05))], 1, palette)), 5.6, "Barrier: no\nway across"
    )
    column.key(_border(palette), 1, "Two regions:\nfree to cross")
    panel = Outline(rounded(RULES, 1), palette.wash(CREAM), palette.green, 0.24)
    return [panel, *column.shapes]


def _border(palette: Palette) -> list[Shape]:
    lines = [line((x, -1.9), (x, 1.9), palette.ink, 0.26) for x in (-0.45, 0.45)]
    digits = [
        Label(digit, (x, 1), 2.9, palette.soft, "centre", face="narrow")
        for digit, x in (("2", -1.7), ("3", 1.7))
    ]
    return [*lines, *digits]


class _Column:
    """Sets one thing below another."""

    def __init__(self, palette: Palette) -> None:
        self.palette = palette
        self.shapes: list[Shape] = []
        self._y = RULES.y - ABOVE_BANNER

    def banner(self, words: str) -> None:
        band = Rect(RULES.x, self._y + ABOVE_BANNER, RULES.width, 3.6)
        self.shapes.append(Outline(rounded(band, 1), self.palette.wash(BODY), self.palette.green, 0.24))
        colour = self.palette.on_green
        self.shapes.append(
            Label(words, (band.centre[0], band.y + 2.7), 2.6, colour, "centre", True, face="narrow")
        )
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
        self, words: str, colour: Colour, size: float = TEXT, bold: bool = False, indent: float = 0
    ) -> None:
        self._y += LEADING
        room = RULES.width - 2 * PADDING - indent + 0.2
        self.shapes.append(
            Label(words, (RULES.x + PADDING + indent, self._y), size, colour, "left", bold, room, "narrow")
        )
