"""The template engine for the report and the web pages. It escapes by default."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from steamrollers import breakdown, overlay
from steamrollers.plain_text import counted
from templates.layout import NAME, PICTURE_AREA
from templates.shapes import Colour


def _css(colour: Colour | None) -> str:
    return "#" + bytes(round(255 * part) for part in colour).hex() if colour else "none"


@cache
def environment() -> Environment:
    folders = [Path(__file__).parent / name for name in ("html", "web/pages")]
    engine = Environment(
        loader=FileSystemLoader(folders),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    engine.globals.update(
        Overlay=overlay.Overlay,
        parts=breakdown.parts,
        link_text=breakdown.link_text,
        counted=counted,
        WHOLE=PICTURE_AREA,
        NAME=NAME.grown(1),
    )
    engine.filters.update(pairs=overlay.pairs, css=_css, view=lambda rect: " ".join(f"{n:.2f}" for n in rect))
    return engine
