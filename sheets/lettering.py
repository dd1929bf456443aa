"""The embedded font, and what to do about characters that it lacks."""

from functools import cache
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont


@cache
def font(bold: bool = False) -> TTFont:
    name = "OpenSans-Bold" if bold else "OpenSans-Regular"
    loaded = TTFont(name, str(Path(__file__).with_name("fonts") / f"{name}.ttf"))
    pdfmetrics.registerFont(loaded)
    return loaded


def missing_characters(text: str) -> list[str]:
    known = font().face.charToGlyph
    return [c for c in dict.fromkeys(text) if not (c.isprintable() and known.get(ord(c)))]


def printable(text: str) -> str:
    return text.translate(dict.fromkeys(map(ord, missing_characters(text)), "?"))
