"""The small pictures on the map and in its key. Each is drawn round (0, 0), in hex radii."""

from collections.abc import Iterator

from steamrollers.templates.drawing import curve, path, pips, placed, rounded, square
from steamrollers.templates.format2 import palette as colours
from steamrollers.templates.format2.palette import Palette
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point
from steamrollers.templates.shapes import BLACK, WHITE, Disc, Label, Outline, Shape, line, mixed

_SKYLINE = path(
    "-.78,.3 -.78,-.02 -.68,-.12 -.58,-.02 -.58,-.3 -.5,-.3 -.5,-.42 -.44,-.6 -.38,-.42 -.38,-.2"
    " .36,-.2 .36,-.5 .39,-.5 .39,-.6 .45,-.6 .47,-.26 .6,-.26 .6,-.04 .69,-.14 .69,-.04 .78,-.12 .78,.3"
)
# Each peak of a barrier: how far along the side it stands, and its size.
_PEAKS = ((0.15, 0.9), (0.5, 1.25), (0.85, 0.98))


def station(palette: Palette) -> Iterator[Shape]:
    """Small, since track must be drawn through it."""
    ink, roof = palette.ink, palette.red
    yield Outline(Rect(-0.22, -0.04, 0.44, 0.2).corners, WHITE, ink, 0.022)
    yield Outline(path("-.27,-.03 -.2,-.14 .2,-.14 .27,-.03"), roof, ink, 0.018)
    yield Outline(path("-.085,.16 -.085,-.16 0,-.26 .085,-.16 .085,.16"), WHITE, ink, 0.022)
    yield Outline(path("-.115,-.135 0,-.27 .115,-.135"), None, roof, 0.04, closed=False)
    yield Disc((0, -0.11), 0.036, ink)
    yield Outline(path("-.04,.16 -.04,.04 ~0,-.04 .04,.04 .04,.16"), ink)
    for left in (-0.18, 0.125):
        yield Outline(Rect(left, 0.02, 0.055, 0.075).corners, ink)
    yield line((-0.28, 0.175), (0.28, 0.175), ink, 0.045)


def city(region: int, palette: Palette) -> Iterator[Shape]:
    if not palette.saves_ink:
        yield from placed([Outline(_SKYLINE, mixed(palette.city(region), BLACK, 0.3))], (0, -0.1), 0.94)
    yield from die(region, square((0, -0.2), 0.62), palette)
    yield Outline(rounded(Rect(-0.53, 0.17, 1.06, 0.33), 0.07), WHITE, palette.ink, 0.022)
    name = palette.cube_colour(region).upper()
    yield Label(name, (0, 0.435), 0.28, palette.ink, "centre", bold=True, room=0.96, face="narrow")


def die(face: int, rect: Rect, palette: Palette) -> Iterator[Shape]:
    yield Outline(rounded(rect, 0.16 * rect.width), WHITE, palette.ink, 0.045 * rect.width)
    yield from pips(rect, face, BLACK)


def mountains(sides: list[tuple[Point, Point]], radius: float, palette: Palette) -> Iterator[Shape]:
    """A ridge along each side. The peaks stand upright, and nearer ones hide those behind."""
    yield from (line(*side, palette.line(colours.SHADED_ROCK), 0.1 * radius) for side in sides)
    peaks = [
        (y0 + (y1 - y0) * along, x0 + (x1 - x0) * along, size)
        for (x0, y0), (x1, y1) in map(sorted, sides)
        for along, size in _PEAKS
    ]
    peak = list(_peak(palette))
    for y, x, size in sorted(peaks, key=lambda peak: (round(peak[0], 1), -peak[2])):
        yield from placed(peak, (x, y), size * radius)


def _peak(palette: Palette) -> Iterator[Shape]:
    outline = path("-.2,.1 0,-.2 .2,.1")
    yield Outline(outline, palette.paint(colours.ROCK))
    yield Outline(path("0,-.2 .2,.1 .03,.1 .045,0"), palette.line(colours.SHADED_ROCK))
    yield Outline(path("0,-.2 .08,-.08 .03,-.095 0,-.05 -.03,-.095 -.08,-.08"), WHITE)
    yield Outline(outline, None, palette.ink, 0.022)


def firs(palette: Palette) -> Iterator[Shape]:
    fir = path("0,-.26 .08,-.11 .04,-.11 .12,.04 .02,.04 .02,.1 -.02,.1 -.02,.04 -.12,.04 -.04,-.11 -.08,-.11")
    for at, size in (((-0.26, 0.03), 0.8), ((0.02, 0), 1.15), ((0.28, 0.04), 0.7)):
        yield from placed([Outline(fir, palette.paint(colours.FIR))], at, size)


def waves(palette: Palette) -> Iterator[Shape]:
    for x, y in ((-0.5, -0.4), (0.1, 0), (-0.4, 0.45)):
        crests = curve((x, y), (x + 0.12, y + 0.14), (x + 0.24, y)) + curve(
            (x + 0.24, y), (x + 0.36, y + 0.14), (x + 0.48, y)
        )
        yield Outline(crests, None, palette.line(colours.WAVE), 0.03, closed=False)


def boat(palette: Palette) -> Iterator[Shape]:
    yield Outline(path(".02,.08 .02,-.46 ~.24,-.2 .3,.08"), WHITE, palette.soft, 0.02)
    yield Outline(path("-.04,.08 -.04,-.34 -.26,.08"), WHITE, palette.soft, 0.02)
    yield Outline(path("-.34,.14 .38,.14 .26,.28 -.26,.28"), palette.line(colours.CRIMSON))
