"""Which of a roster's rows are titles, its header, remarks, and players."""

from collections.abc import Sequence
from typing import NamedTuple

from steamrollers.events import roster_words as words
from steamrollers.events.roster_text import Row

MOST_ROWS_ABOVE_THE_HEADER = 10


class Parts(NamedTuple):
    header: Row | None  # if one of its words for the names is known
    players: list[Row]
    passed_over: list[Row]


def parts_of(all_rows: Sequence[Row]) -> Parts:
    rows = [row for row in all_rows if not _is_rule(row)]
    ruled = {row.line - 1 for row in all_rows if _is_rule(row)}
    number = _header_number(rows)
    header = None if number is None else rows[number]
    start = _title_count(rows, ruled) if number is None else number + 1
    body = [row for row in rows[start:] if not (header and row.cells == header.cells)]
    players = [row for row in body if not _is_remark(row)]
    return Parts(header, players, [row for row in rows[:start] if row != header] + [*filter(_is_remark, body)])


def _header_number(rows: Sequence[Row]) -> int | None:
    for number, row in enumerate(rows[:MOST_ROWS_ABOVE_THE_HEADER]):
        like_players = [above for above in rows[:number] if _is_like_a_player(above, row)]
        if _is_header(row) and len(like_players) <= (len(row.cells) == 1):  # a bare list may have any title
            # "Players" may be a title, with the header still to come.
            is_title = len(row.cells) == 1 and any(map(_is_header, rows[number + 1 : number + 2]))
            return number + is_title
    return None


def _is_like_a_player(above: Row, header: Row) -> bool:
    return len(above.cells) >= len(header.cells) and not words.is_title(above.cells[0])


def _is_header(row: Row) -> bool:
    """Nick or Member heads a column only among other headings, and "Name:" may label the cell beside it."""
    if len(row.cells) > 1 and row.cells[0].endswith(":") and not row.cells[1].endswith(":"):
        return False
    headings = [cell for cell in row.cells if words.is_name_heading(cell)]
    has_company = len(headings) > 1 or any(map(words.is_other_heading, row.cells))
    return bool(headings) and (has_company or words.plain(headings[0]) not in ("nick", "member"))


def _title_count(rows: Sequence[Row], ruled: set[int]) -> int:
    """`ruled` are the lines that are underlined."""
    if len(rows) < 2 or all(words.is_title(row.cells[0]) for row in rows):  # names such as "Ann 1984"
        return 0
    has_columns = _most([len(row.cells) > 1 for row in rows])
    has_bullets = _most([bool(words.BULLET.match(row.cells[0])) for row in rows])

    def is_title(row: Row, following: Row) -> bool:
        if len(row.cells) > 1:
            return False
        is_set_apart = row.line in ruled or (has_columns and following.line > row.line + 1)
        lacks_its_bullet = has_bullets and not words.BULLET.match(row.cells[0])
        return is_set_apart or lacks_its_bullet or words.is_title(row.cells[0])

    count = next((n for n in range(len(rows) - 1) if not is_title(rows[n], rows[n + 1])), len(rows) - 1)
    return count + (has_columns and _is_foreign_header(rows[count], rows[count + 1 :]))


def _is_foreign_header(row: Row, below: Sequence[Row]) -> bool:
    """All words, none of them repeated below; and one is a known heading, or stands over dates or numbers."""
    cells = [cell for cell in row.cells if cell and cell != "#"]
    repeated = {cell.casefold() for other in below for cell in other.cells} & {
        cell.casefold() for cell in cells
    }
    if repeated or not all(words.may_be_a_name(cell) or words.is_other_heading(cell) for cell in cells):
        return False
    columns = ([other.cell(n) for other in below if other.cell(n)] for n, cell in enumerate(row.cells) if cell)
    over_values = any(column and not any(map(words.may_be_a_name, column)) for column in columns)
    return over_values or any(map(words.is_other_heading, cells))


def _is_rule(row: Row) -> bool:
    return words.is_rule("".join(row.cells))


def _is_remark(row: Row) -> bool:
    filled = [cell for cell in row.cells if cell]
    return words.is_footer(filled[0]) or (len(filled) == 1 and words.is_subheading(filled[0]))


def _most(answers: Sequence[bool]) -> bool:
    return 2 * sum(answers) > len(answers)
