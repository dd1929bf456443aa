"""Draw shapes, text and QR codes on a reportlab canvas, and say which characters the embedded font lacks."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import groupby

import segno
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from steamrollers.sheets.fonts import font_file
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point
from steamrollers.templates.shapes import Disc, Face, Label, Outline, Shape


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
    """Adds the player's roster number if the font lacks some of the name's letters."""
    return printable(name) + (f" #{entrant}" if entrant and missing_characters(name) else "")


def qr_matrix(content: bytes) -> Sequence[bytearray]:
    """The fewest modules survive blur best; spare room in them goes to error correction."""
    return segno.make_qr(content, error="L", mask=2).matrix


class PdfCanvas:
    def __init__(self, canvas: Canvas, page_height_mm: float, form_area: Rect) -> None:
        self.canvas, self._page_height_mm, self._form_area = canvas, page_height_mm, form_area
        self._forms: dict[Hashable, str] = {}

    @contextmanager
    def page(self) -> Iterator[None]:
        self.canvas.transform(mm, 0, 0, -mm, 0, self._page_height_mm * mm)
        yield
        self.canvas.showPage()

    @contextmanager
    def placed(self, origin: Point, scale: float) -> Iterator[None]:
        self.canvas.saveState()
        self.canvas.transform(scale, 0, 0, scale, *origin)
        yield
        self.canvas.restoreState()

    def form(self, key: Hashable, draw: Callable[[], None]) -> None:
        """Draws only the first time that it sees the key, which keeps a long pad small and quick."""
        if key not in self._forms:
            self._forms[key] = f"F{len(self._forms)}"
            top_left, _, bottom_right, _ = self._form_area.corners
            self.canvas.beginForm(self._forms[key], *map(round, (*top_left, *bottom_right)))
            draw()
            self.canvas.endForm()
        self.canvas.doForm(self._forms[key])

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            if isinstance(shape, Outline):
                self._outline(shape)
            elif isinstance(shape, Disc):
                self.canvas.setFillColorRGB(*shape.fill)
                self.canvas.circle(*shape.centre, shape.radius, stroke=0, fill=1)
            else:
                self._label(shape)

    def code(self, content: bytes, area: Rect) -> None:
        matrix = qr_matrix(content)
        runs = []
        for y, row in enumerate(matrix):
            x = 0
            for dark, cells in groupby(row):
                length = len(list(cells))
                if dark:
                    runs.append(f"{x} {y} {length} 1 re")
                x += length
        with self.placed((area.x, area.y), area.width / len(matrix)):
            self.canvas.addLiteral(f"0 g {' '.join(runs)} f")

    def _outline(self, shape: Outline) -> None:
        # Written as operators: reportlab's path object takes several times as long.
        first, *rest = (f"{x:.2f} {y:.2f}" for x, y in shape.points)
        operators = []
        if shape.fill:
            operators.append("{:.3g} {:.3g} {:.3g} rg".format(*shape.fill))
        if shape.stroke:
            operators.append("{:.3g} {:.3g} {:.3g} RG {:.3g} w 1 j".format(*shape.stroke, shape.width))
            operators.append("0 J [{:.3f} {:.3f}] 0 d".format(*shape.dash) if shape.dash else "1 J [] 0 d")
        operators += [f"{first} m", *(f"{point} l" for point in rest), "h" * shape.closed]
        operators.append("B" if shape.fill and shape.stroke else "f" if shape.fill else "S")
        self.canvas.addLiteral(" ".join(operators))

    def _label(self, label: Label) -> None:
        face, size = font(label.bold, label.face), label.size
        width = face.stringWidth(label.text, size)
        if label.room and width > label.room:
            size, width = size * label.room / width, label.room
        text = self.canvas.beginText()
        text.setFont(face.fontName, size)
        text.setFillColorRGB(*label.colour)
        indent = {"left": 0, "centre": width / 2, "right": width}[label.align]
        text.setTextTransform(1, 0, 0, -1, label.at[0] - indent, label.at[1])
        text.textOut(label.text)
        self.canvas.drawText(text)
