"""The fonts, for PDFs and pictures alike."""

from pathlib import Path

from steamrollers.templates.shapes import Face

_FILES: dict[Face, tuple[str, str]] = {  # regular, then bold
    "plain": ("OpenSans-Regular", "OpenSans-Bold"),
    "narrow": ("BarlowSemiCondensed-Medium", "BarlowSemiCondensed-Bold"),
    "poster": ("Rye-Regular", "Rye-Regular"),
}


def font_file(bold: bool = False, face: Face = "plain") -> Path:
    return Path(__file__).with_name(f"{_FILES[face][bold]}.ttf")
