"""Results and standings as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields

from steamrollers.messages import FormatMsg
from steamrollers.model.results import Results
from steamrollers.render.breakdown import describe_doubts
from steamrollers.scorer.score import Score
from steamrollers.scorer.standings import PlayerStanding

SEPARATORS = {"comma": ",", "semicolon": ";"}
_PARTS = [part.name for part in fields(Score)]
_HEADER = ["game", "source", "player", "status", "rank", *_PARTS]
_HEADER += ["power", "bonus", "penalty", "provisional", "page", "number", "doubts", "error"]
_HEADER += ["lowest_total", "highest_total", "duplicate_of", "unused"]
_HEADER += ["event", "round", "table", "seat", "date"]
_PLAYERS_HEADER = ["place", "player", "wins", "total", "games", "provisional", "event", "event_id"]
_FIGURES_HEADER = ["place_points", "best", "mean"]
DECIMALS = 2
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel garbles accents
_FORMULA = r'[\s"]*[=+\-@]'


class _OwnText(str):
    """Text whose line breaks are our own, so a line that begins with "-" is a bullet and no formula."""


def csv_text(results: Results, separator: str = "comma") -> str:
    return _written([_HEADER, *_result_rows(results)], separator)


def players_csv_text(players: Sequence[PlayerStanding], separator: str = "comma") -> str:
    rounds = max((len(row.rounds) for row in players), default=0)
    rows: list[Sequence[object]] = [
        [*_PLAYERS_HEADER, *(f"round_{n}" for n in range(1, rounds + 1)), *_FIGURES_HEADER]
    ]
    for row in players:
        record = row.place, row.player, row.wins, row.total, row.games, _yes_or_no(row.provisional)
        totals = *row.rounds, *[None] * (rounds - len(row.rounds))
        rows.append(
            [*record, *(row.event or (None, None)), *totals, float(row.place_points), row.best, row.mean]
        )
    return _written(rows, separator)


def _result_rows(results: Results) -> Iterator[list[object]]:
    provisional = {game.title: _yes_or_no(game.provisional) for game in results.games}
    games = {game.title: game for game in results.games}
    for result in results:
        sheet, ticket = result.sheet, result.ticket
        points = astuple(result.score) if result.score else [None] * len(_PARTS)
        marks = (sheet.power, sheet.bonus, sheet.penalty) if sheet else [None] * 3
        doubts = " ".join(
            str(FormatMsg.AT(where=shown.heading, cause=shown.words)) for shown in describe_doubts(sheet)
        )
        row = [result.game, result.source, result.player, result.status, result.rank, *points, *marks]
        row += [provisional[result.game_title], result.page, result.number]
        row += [doubts, _OwnText(result.error or "")]
        row += result.total_range or [None, None]
        row += [result.duplicate_of and str(result.duplicate_of.label), _yes_or_no(result.unused)]
        table = (game := games[result.game_title]).table
        seat = ticket.seat if ticket and ticket.table_key == table else None
        yield row + ([table.event.name, table.round, table.table, seat] if table else [None] * 4) + [game.date]


def _yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"


def _written(rows: Iterable[Sequence[object]], separator: str) -> str:
    text, delimiter = io.StringIO(), SEPARATORS[separator]
    csv.writer(text, delimiter=delimiter).writerows([_as_text(cell, delimiter) for cell in row] for row in rows)
    return _BYTE_ORDER_MARK + text.getvalue()


def _as_text(cell: object, delimiter: str) -> object:
    """A spreadsheet runs a cell that starts like a formula, and may start one at any separator."""
    if isinstance(cell, float):  # where semicolons part the columns, Excel takes 28.5 for text or a date
        return f"{round(cell, DECIMALS):g}".replace(".", "," if delimiter == ";" else ".")
    if not isinstance(cell, str):
        return cell
    breaks = ",;\t".replace(delimiter, "") + ("" if isinstance(cell, _OwnText) else "\r\n")
    return re.sub(f"(^|[{breaks}])(?={_FORMULA})", r"\1'", cell)
