"""A blank sheet as SVG, to stand in for the photo of a sheet that has none."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from gettext import NullTranslations
from html import escape
from itertools import chain, groupby

from steamrollers.i18n import current_translations
from steamrollers.templates.design import DEFAULT_LOOK, Design
from steamrollers.templates.hexes import Point
from steamrollers.templates.shapes import Colour, Disc, Label, Outline, Shape, hex_code
from steamrollers.templates.text_layout import estimate, fitted

_ANCHORS = {"left": "start", "centre": "middle", "right": "end"}
_SYSTEM_FONT_SHARE = 0.92  # a browser's own fonts run larger than ours


def pairs(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.2f},{y:.2f}" for x, y in points)


def blank_art(design: Design) -> list[Shape]:
    return [*design.frame.art(DEFAULT_LOOK), *design.map_art()]


def blank_svg(design: Design) -> str:
    return _svg(design, current_translations())


@lru_cache(maxsize=8)
def _svg(design: Design, _language: NullTranslations) -> str:
    return shapes_svg(blank_art(design))


def shapes_svg(art: Iterable[Shape]) -> str:
    """A sheet has over a thousand shapes, so neighbours that look alike share their attributes."""
    lines = (fitted(shape, estimate) if isinstance(shape, Label) else [shape] for shape in art)
    runs = groupby(chain.from_iterable(lines), _attributes)
    return "".join(f"<g {attributes}>{''.join(_elements(list(shapes)))}</g>" for attributes, shapes in runs)


def _paint(colour: Colour | None) -> str:
    return hex_code(colour) if colour else "none"


def _attributes(shape: Shape) -> str:
    if isinstance(shape, Disc):
        return f'fill="{_paint(shape.fill)}"'
    if isinstance(shape, Label):
        font = f'font-size="{shape.size * _SYSTEM_FONT_SHARE:.2f}" font-weight="{700 if shape.bold else 400}"'
        family = ' font-family="serif"' * (shape.face == "poster")
        return f'fill="{_paint(shape.colour)}" text-anchor="{_ANCHORS[shape.align]}" {font}{family}'
    line = f' stroke="{_paint(shape.stroke)}" stroke-width="{shape.width:.2f}"' if shape.stroke else ""
    dashes = f' stroke-dasharray="{pairs([shape.dash])}" stroke-linecap="butt"' if shape.dash else ""
    return f'fill="{_paint(shape.fill)}"{line}{dashes}'


def _elements(alike: list[Shape]) -> Iterator[str]:
    if outlines := [shape for shape in alike if isinstance(shape, Outline)]:
        data = "".join(f"M{pairs(outline.points)}{'z' * outline.closed}" for outline in outlines)
        yield f'<path d="{data}"/>'
    for shape in alike:
        if isinstance(shape, Disc):
            yield '<circle cx="{:.2f}" cy="{:.2f}" r="{:.2f}"/>'.format(*shape.centre, shape.radius)
        elif isinstance(shape, Label):
            place = 'x="{:.2f}" y="{:.2f}" textLength="{:.2f}"'.format(
                *shape.at, estimate(shape, text := str(shape.text))
            )
            yield f'<text {place} lengthAdjust="spacingAndGlyphs">{escape(text)}</text>'
