"""The pages that say who sits where."""

from collections.abc import Iterator, Sequence
from itertools import count

from steamrollers.messages import PrintMsg
from steamrollers.sheets.pdf_canvas import printable
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point
from steamrollers.templates.shapes import BLACK, DARK, RULE, SOFT, Label, Shape, line

# In millimetres.
TITLE_HEIGHT, ROUND_HEIGHT, TABLE_HEIGHT, NAME_HEIGHT = 13, 8, 7, 4.6
TITLE_SIZE, ROUND_SIZE, TEXT_SIZE = 7, 4.6, 3.3
MIN_COLUMN_WIDTH, GUTTER, SEAT_WIDTH = 60, 6, 4.5

Names = Sequence[str]  # at one table, seat by seat
_Column = tuple[int, list[tuple[int, Names]]]  # a round's number, and some of its tables with theirs


def seating_pages(event: str, rounds: Sequence[Sequence[Names]], area: Rect) -> list[list[Shape]]:
    """Each round begins a new column."""
    columns = list(_columns(rounds, area.height - TITLE_HEIGHT - ROUND_HEIGHT))
    on_a_page = min(len(columns), int((area.width + GUTTER) // MIN_COLUMN_WIDTH))
    pitch = (area.width + GUTTER) / max(on_a_page, 2)
    heading = str(PrintMsg.SEATING_TITLE(event=printable(event)))
    title = Label(heading, (area.x, area.y + TITLE_SIZE), TITLE_SIZE, DARK, bold=True, room=area.width)
    pages = []
    for start in range(0, len(columns), on_a_page):
        page: list[Shape] = [title]
        for place, column in enumerate(columns[start : start + on_a_page]):
            page += _column_art(column, (area.x + place * pitch, area.y + TITLE_HEIGHT), pitch - GUTTER)
        pages.append(page)
    return pages


def _columns(rounds: Sequence[Sequence[Names]], height: float) -> Iterator[_Column]:
    for number, tables in enumerate(rounds, 1):
        fitting = int(height // (TABLE_HEIGHT + NAME_HEIGHT * max(map(len, tables), default=0)))
        for start in range(0, len(tables), fitting):
            yield number, list(zip(count(start + 1), tables[start : start + fitting]))


def _column_art(column: _Column, corner: Point, width: float) -> Iterator[Shape]:
    (x, y), (round_number, tables) = corner, column
    yield Label(str(PrintMsg.ROUND(round=round_number)), (x, y + ROUND_SIZE), ROUND_SIZE, DARK, bold=True)
    y += ROUND_HEIGHT
    yield line((x, y - 1), (x + width, y - 1), RULE, 0.3)
    for number, names in tables:
        y += TABLE_HEIGHT
        yield Label(str(PrintMsg.TABLE(table=number)), (x, y - 2), TEXT_SIZE, DARK, bold=True)
        for seat, name in enumerate(names, 1):
            y += NAME_HEIGHT
            yield Label(str(seat), (x, y - 2), TEXT_SIZE, SOFT)
            yield Label(name, (x + SEAT_WIDTH, y - 2), TEXT_SIZE, BLACK, room=width - SEAT_WIDTH)
