"""The one font, for PDFs and pictures alike."""

from pathlib import Path


def font_file(bold: bool = False) -> Path:
    return Path(__file__).with_name("OpenSans-Bold.ttf" if bold else "OpenSans-Regular.ttf")
