"""Results as CSV."""

import csv
import io
from dataclasses import astuple, fields

from steamrollers.results import Results
from steamrollers.scorer.score import Score
from steamrollers.show.doubt_words import shown_doubts

_PARTS = [part.name for part in fields(Score)]
_HEADER = ["game", "source", "player", "status", "rank", *_PARTS]
_HEADER += ["power", "bonus", "penalty", "provisional", "page", "number", "doubts", "error"]
_HEADER += ["lowest_total", "highest_total", "duplicate_of"]
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel garbles accents


def csv_text(results: Results) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_HEADER)
    provisional = {game.name: "yes" if game.provisional else "no" for game in results.games}
    for result in results:
        sheet = result.sheet
        points = astuple(result.score) if result.score else [None] * len(_PARTS)
        marks = (sheet.power, sheet.bonus, sheet.penalty) if sheet else [None] * 3
        doubts = " ".join(f"{shown.heading}: {shown.words}" for shown in shown_doubts(sheet))
        row = [result.game, result.source, result.player, result.status, result.rank, *points, *marks]
        row += [provisional[result.game], result.page, result.number, doubts, result.error]
        row += result.total_range or [None, None]
        row.append(result.duplicate_of and result.duplicate_of.label)
        writer.writerow(map(_as_text, row))
    return _BYTE_ORDER_MARK + text.getvalue()


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
