"""Set the blank backs of a two-sided scan aside."""

from collections.abc import Sequence

from steamrollers.batch.run import InputSheet
from steamrollers.results import Skipped
from steamrollers.scanner.reading import BACK_OF_A_SHEET, BLANK_PAGE


def without_blank_pages(sheets: Sequence[InputSheet]) -> tuple[list[InputSheet], list[Skipped]]:
    """A file with nothing else still fails, unless it is plainly the back of a sheet that lies beside it."""
    fronts = [sheet for sheet in sheets if not _is_blank(sheet)]
    files, folders = {id(sheet.input) for sheet in fronts}, {sheet.input.folder for sheet in fronts} - {None}
    kept, skipped = [], []
    for sheet in sheets:
        is_a_back = sheet.reading.outcome == BACK_OF_A_SHEET
        is_accounted_for = id(sheet.input) in files or (is_a_back and sheet.input.folder in folders)
        if _is_blank(sheet) and is_accounted_for:
            why = "It is the blank back of a sheet." if is_a_back else "The page is blank."
            skipped.append(Skipped(sheet.input.name, why, sheet.page))
        else:
            kept.append(sheet)
            files.add(id(sheet.input))
    return kept, skipped


def _is_blank(sheet: InputSheet) -> bool:
    return sheet.reading.outcome in (BLANK_PAGE, BACK_OF_A_SHEET)
