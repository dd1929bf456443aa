"""Results as CSV."""

import csv
import io
from dataclasses import astuple, fields

from steamrollers.results import Results
from steamrollers.scorer.score import Score

_PARTS = [part.name for part in fields(Score)]
_HEADER = ["game", "source", "player", "status", "rank", *_PARTS]
_HEADER += ["power", "bonus", "penalty", "provisional", "page", "number", "doubts", "error"]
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
        doubts = " ".join(f"{doubt.where}: {doubt.why}" for doubt in result.doubts)
        row = [result.game, result.source, result.player, result.status, result.rank, *points, *marks]
        row += [provisional[result.game], result.page, result.number, doubts, result.error]
        writer.writerow(map(_as_text, row))
    return _BYTE_ORDER_MARK + text.getvalue()


def _as_text(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell
