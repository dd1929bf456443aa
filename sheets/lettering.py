"""The embedded fonts, and what to do about characters that the plain one lacks."""

from functools import cache

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from steamrollers.sheets.fonts import font_file
from steamrollers.templates.shapes import Face


@cache
def font(bold: bool = False, face: Face = "plain") -> TTFont:
    path = font_file(bold, face)
    loaded = TTFont(path.stem, str(path))
    pdfmetrics.registerFont(loaded)
    return loaded


def missing_characters(text: str) -> list[str]:
    known = font().face.charToGlyph
    return [c for c in dict.fromkeys(text) if not (c.isprintable() and known.get(ord(c)))]


def printable(text: str) -> str:
    return text.translate(dict.fromkeys(map(ord, missing_characters(text)), "?"))


def printable_name(name: str, entrant: int | None) -> str:
    """Where letters are lost, the player's number on the roster tells whose name it is."""
    return printable(name) + (f" #{entrant}" if entrant and missing_characters(name) else "")
