"""The template engine for the report and the web pages. It escapes by default."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from steamrollers.scorer.places import parse_place, place_key
from steamrollers.show import breakdown
from steamrollers.show.blank_svg import blank_svg, pairs
from steamrollers.show.doubt_words import doubt_remarks, shown_doubts
from steamrollers.show.overlay import Stroke, overlay_of
from steamrollers.show.plain_text import counted
from steamrollers.templates.geometry import Rect

HTML = Path(__file__).with_name("html")


def _path(strokes: Iterable[Stroke]) -> str:
    return "".join(f"M{pairs(s.points[:1])}{'Q' if s.is_curved else 'L'}{pairs(s.points[1:])}" for s in strokes)


def _view(rect: Rect) -> str:
    return " ".join(f"{n:.2f}" for n in rect)


@cache
def environment(*more_folders: Path) -> Environment:
    engine = Environment(
        loader=FileSystemLoader([HTML, *more_folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    engine.globals.update(
        overlay_of=overlay_of, parts=breakdown.parts, link_text=breakdown.link_text, counted=counted
    )
    engine.globals.update(blank_svg=blank_svg, shown_doubts=shown_doubts, doubt_remarks=doubt_remarks)
    engine.filters.update(place_key=place_key, pairs=pairs, path=_path, view=_view, place=parse_place)
    return engine
