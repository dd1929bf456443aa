"""A pad as a vector PDF. Whatever repeats is drawn once, as a form, which keeps a long pad small and quick."""

import io
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import segno
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from steamrollers.sheets.lettering import font, printable
from steamrollers.sheets.pad import GRIDS, Pad, PlannedGame, Slot
from steamrollers.templates.board import Blank
from steamrollers.templates.design import PageFormat
from steamrollers.templates.hexes import Point
from steamrollers.templates.map_file import TABLES
from steamrollers.templates.shapes import DARK, RULE, Disc, Label, Outline, Shape, line

CUT_MARK_MM = 9  # from the edge, so that some of it outlasts a printer's margin


def render(pad: Pad, colour: bool = True, tables: bool = False) -> bytes:
    output = io.BytesIO()
    size = pad.size[0] * mm, pad.size[1] * mm
    canvas = Canvas(output, size, invariant=True, pageCompression=1, **_own_font())
    canvas.setTitle("SteamRollers maps")
    canvas.setCreator("steamrollers")
    canvas.setViewerPreference("PrintScaling", "None")
    if pad.duplex:
        canvas.setViewerPreference(
            "Duplex", "DuplexFlipShortEdge" if size[0] > size[1] else "DuplexFlipLongEdge"
        )
    press = _Press(canvas, pad, colour)
    for page in pad.pages:
        with press.page():
            press.draw(_cut_marks(pad))
            for slot, game in page:
                press.sheet(slot, game)
    if tables:
        with press.page():
            press.tables()
    canvas.save()
    return output.getvalue()


def _own_font() -> dict[str, Any]:
    """Otherwise every page would name Helvetica, which is not embedded."""
    return {"initialFontName": font().fontName}


def _cut_marks(pad: Pad) -> Iterator[Shape]:
    (width, height), (columns, rows) = pad.size, GRIDS[pad.per_page]
    if columns > 1:
        for y in (0, height - CUT_MARK_MM):
            yield line((width / 2, y), (width / 2, y + CUT_MARK_MM), RULE, 0.15)
    if rows > 1:
        for x in (0, width - CUT_MARK_MM):
            yield line((x, height / 2), (x + CUT_MARK_MM, height / 2), RULE, 0.15)


def _caption(game: PlannedGame) -> Iterable[Shape]:
    how = f", roll {game.roll}" if game.roll else "" if game.difficulty == "easy" else ", fresh"
    title = f"Game {game.number} · {game.difficulty}{how}"
    return game.design.caption_art(title, printable(game.design.blank.map.name))


class _Press:
    """Draws in coordinates that run y down, as the layout's do."""

    def __init__(self, canvas: Canvas, pad: Pad, colour: bool) -> None:
        self.canvas, self.pad, self.colour = canvas, pad, colour
        self.frame, self.map = pad.design.frame, pad.design.blank.map
        self._forms: dict[Hashable, str] = {}

    @contextmanager
    def page(self) -> Iterator[None]:
        self.canvas.transform(mm, 0, 0, -mm, 0, self.pad.size[1] * mm)
        yield
        self.canvas.showPage()

    def sheet(self, slot: Slot, game: PlannedGame) -> None:
        with self._placed(slot.point((0, 0)), slot.scale):
            self._form("frame", lambda: self.draw(self.frame.art()))
            self._map()
            self._form(game.design.blank.barriers, partial(self._barriers_and_code, game.design))
            self.draw(_caption(game))

    def tables(self) -> None:
        width, height = self.pad.size
        columns, rows = (4, 3) if width > height else (3, 4)
        across, down = (width - 16) / columns, (height - 24) / rows
        area = self.frame.map_area.grown(5)
        scale = min(across / area.width, (down - 4) / area.height)
        title = f"Barriers of {printable(self.map.name)}: roll, and ink that set boldly on an easy sheet"
        self.draw([Label(title, (width / 2, 12), 3.6, DARK, "centre", room=width - 20)])
        sets = [(level, *entry) for level in TABLES for entry in enumerate(self.map.tables.get(level, ()), 1)]
        for n, (level, roll, barriers) in enumerate(sets):
            x, y = 8 + (n % columns + 0.5) * across, 20 + n // columns * down
            self.draw([Label(f"{level}, roll {roll}", (x, y), 3.2, DARK, "centre", bold=True)])
            with self._placed((x - area.centre[0] * scale, y + 0.5 - area.y * scale), scale):
                self._map()
                self.draw(replace(self.pad.design, blank=Blank(self.map, barriers)).barrier_art())

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            if isinstance(shape, Outline):
                self._outline(shape)
            elif isinstance(shape, Disc):
                self.canvas.setFillColorRGB(*shape.fill)
                self.canvas.circle(*shape.centre, shape.radius, stroke=0, fill=1)
            else:
                self._label(shape)

    def _map(self) -> None:
        self._form("map", lambda: self.draw(self.pad.design.map_art(self.colour)))

    def _barriers_and_code(self, design: PageFormat) -> None:
        self.draw(design.barrier_art())
        # The fewest modules survive blur best; spare room in them goes to error correction.
        matrix = segno.make_qr(design.to_code(), error="L", mode="byte", mask=2).matrix
        runs = []
        for y, row in enumerate(matrix):
            x = 0
            for dark, cells in groupby(row):
                length = len(list(cells))
                if dark:
                    runs.append(f"{x} {y} {length} 1 re")
                x += length
        code = self.frame.code
        with self._placed((code.x, code.y), code.width / len(matrix)):
            self.canvas.addLiteral(f"0 g {' '.join(runs)} f")

    @contextmanager
    def _placed(self, origin: Point, scale: float) -> Iterator[None]:
        self.canvas.saveState()
        self.canvas.transform(scale, 0, 0, scale, *origin)
        yield
        self.canvas.restoreState()

    def _form(self, key: Hashable, draw: Callable[[], None]) -> None:
        if key not in self._forms:
            self._forms[key] = f"F{len(self._forms)}"
            self.canvas.beginForm(self._forms[key], -1, -1, self.frame.width + 1, self.frame.height + 1)
            draw()
            self.canvas.endForm()
        self.canvas.doForm(self._forms[key])

    def _outline(self, shape: Outline) -> None:
        # Written as operators: reportlab's path object takes several times as long.
        first, *rest = (f"{x:.2f} {y:.2f}" for x, y in shape.points)
        operators = []
        if shape.fill:
            operators.append("{:.3g} {:.3g} {:.3g} rg".format(*shape.fill))
        if shape.stroke:
            operators.append("{:.3g} {:.3g} {:.3g} RG {:.3g} w 1 J 1 j".format(*shape.stroke, shape.width))
        operators += [f"{first} m", *(f"{point} l" for point in rest), "h" * shape.closed]
        operators.append("B" if shape.fill and shape.stroke else "f" if shape.fill else "S")
        self.canvas.addLiteral(" ".join(operators))

    def _label(self, label: Label) -> None:
        face, size = font(label.bold), label.size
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
