"""A pad as a vector PDF."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from steamrollers.sheets.lettering import font, printable, printable_name
from steamrollers.sheets.pad import GRIDS, Pad, PlannedGame, Slot, printable_area
from steamrollers.sheets.press import Press
from steamrollers.templates.design import USUAL_LOOK, Caption, Look
from steamrollers.templates.map_file import TABLES
from steamrollers.templates.shapes import BLACK, DARK, RULE, Label, Shape, line

CUT_MARK_MM = 9  # from the edge, so that some of it outlasts a printer's margin
TABLES_TITLE_MM, TABLES_CAPTION_MM, BAR_RADII = 10, 4, 0.3


def render(
    pad: Pad,
    look: Look = USUAL_LOOK,
    tables: bool = False,
    site: str | None = None,
    last_pages: Sequence[Sequence[Shape]] = (),
) -> bytes:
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
    press = Press(canvas, pad.size[1], pad.design.frame.picture_area)
    job = _Job(press, pad, look, site)
    for page in pad.pages:
        with press.page():
            press.draw(_cut_marks(pad))
            for slot, game in page:
                job.sheet(slot, game)
    if tables:
        with press.page():
            job.tables()
    for shapes in last_pages:
        with press.page():
            press.draw(shapes)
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


def _caption(game: PlannedGame) -> Caption:
    how = f", roll {game.roll}" if game.roll else "" if game.difficulty == "easy" else ", fresh"
    title = f"Game {game.number} · {game.difficulty}" if game.number else game.difficulty.capitalize()
    map_name = printable(game.design.blank.map.name)
    if ticket := game.design.ticket:
        seat = f"Round {ticket.round} · table {ticket.table} · seat {ticket.seat}"
        player = printable_name(game.design.player, ticket.entrant_at(ticket.seat))
        return Caption(seat, map_name, player)
    return Caption(title + how, map_name)


@dataclass(frozen=True)
class _Job:
    press: Press
    pad: Pad
    look: Look
    site: str | None

    def sheet(self, slot: Slot, game: PlannedGame) -> None:
        press, design = self.press, game.design
        with press.placed(slot.point((0, 0)), slot.scale):
            press.form("frame", self._frame)
            press.form("map", self._map)
            press.form(("barriers", design.blank), lambda: press.draw(design.barrier_art(self.look)))
            press.form(design, lambda: press.code(design.to_code(), design.frame.code))
            press.draw(design.caption_art(_caption(game), self.look))

    def tables(self) -> None:
        """Each barrier is the plain bar that a player is to ink."""
        press, design, page = self.press, self.pad.design, printable_area(self.pad.size)
        board, layout, area = design.blank.map, design.layout, design.frame.map_area.grown(4)
        is_wide = page.width > page.height
        columns, rows = (4, 3) if is_wide else (3, 4)
        across, down = page.width / columns, (page.height - TABLES_TITLE_MM) / rows
        scale = min(across / area.width, (down - TABLES_CAPTION_MM) / area.height)
        title = f"Barriers of {printable(board.name)}. Roll a die, and ink that set on an easy sheet."
        press.draw([Label(title, (page.centre[0], page.y + 5), 3.6, DARK, "centre", room=page.width)])
        for half, level in enumerate(TABLES):
            for n, barriers in enumerate(board.tables.get(level, ())):
                row, column = (n // 2, n % 2 + 2 * half) if is_wide else (n // 3 + 2 * half, n % 3)
                x = page.x + (column + 0.5) * across
                y = page.y + TABLES_TITLE_MM + row * down + TABLES_CAPTION_MM
                press.draw(
                    [Label(f"{level}, roll {n + 1}", (x, y - 0.5), 3.6, DARK, "centre", True, face="narrow")]
                )
                with press.placed((x - area.centre[0] * scale, y - area.y * scale), scale):
                    press.form("map", self._map)
                    press.draw(
                        line(*layout.edge(edge), BLACK, BAR_RADII * layout.radius) for edge in sorted(barriers)
                    )

    def _frame(self) -> None:
        design = self.pad.design
        self.press.draw(design.frame.art(self.look))
        event = printable(design.ticket.event_key.label) if design.ticket else ""
        self.press.draw(design.reader_art(self.site and printable(self.site), event, self.look))
        if self.site and design.SITE_CODE:
            self.press.code(self.site.encode(), design.SITE_CODE)

    def _map(self) -> None:
        self.press.draw(self.pad.design.map_art(self.look))
