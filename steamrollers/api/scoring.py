"""Score any mix of photos, scans, sheet files, folders and values in memory."""

import logging
import os.path
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

from steamrollers.api.run_games import RunGames, is_saved_beside, saved_inputs
from steamrollers.api.run_results import RunResults
from steamrollers.batch.executor import Executor
from steamrollers.batch.games import Rereader, RunSheet
from steamrollers.batch.inputs import Input, gather
from steamrollers.batch.reading import (
    InputSheet,
    PageReading,
    executor_for,
    is_photo,
    read_inputs,
    without_blank_pages,
)
from steamrollers.exceptions import SteamrollersError
from steamrollers.files.atomic import write_file
from steamrollers.files.names import numbered, safe_stem
from steamrollers.files.outputs import CSV, PLAYERS_CSV, REPORT, check_outputs
from steamrollers.messages import CliMsg, FormatMsg, OptionMsg, SaveMsg, SkipMsg
from steamrollers.model.results import Results, Skipped
from steamrollers.options import (
    PadFiles,
    check,
    language_of,
    optional_path,
    process_count,
    resolve_pads,
    takes_language,
)
from steamrollers.render.progress import progress_bar
from steamrollers.scorer import routes as rules
from steamrollers.scorer.routes import Route
from steamrollers.scorer.sheet import Failure, Sheet
from steamrollers.scorer.standings import RANK_BY
from steamrollers.store.transaction import transaction


class Pixels(Protocol):
    """A Pillow image or a numpy array, named without loading either library."""

    @property
    def __array_interface__(self) -> Any: ...


Scorable: TypeAlias = (
    str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Pixels | Sheet | Mapping[str, Any]
)

log = logging.getLogger(__name__)


@takes_language
def score(
    *inputs: Scorable,
    game_per: str = "folder",
    jobs: int | None = None,
    csv: str | Path | None = None,
    report: str | Path | None = None,
    save: str | Path | None = None,
    overwrite: bool = False,
    progress: bool = False,
    pictures: bool = True,
    debug: str | Path | None = None,
    players_csv: str | Path | None = None,
    csv_separator: str = "comma",
    pad: PadFiles = (),
    force: bool = False,
    rank_by: str | None = None,
    lang: str | None = None,
) -> Results:
    """A result for each sheet, and for each input that gave none.

    Bad files fail alone, and raise nothing; a wrong value raises `SteamrollersError`. Without `pictures`,
    reading is quicker, and `Result.picture` draws on a blank sheet. `pad` is one pad file or several.
    With `save`, the results are those of the saved games, whole and with their corrections.
    `rank_by` places the players by "wins", "place-points" or "total", whatever a saved event has chosen.
    `lang` is the language of the report and of the results' words: "en", "fr", "de" or "zh-Hant".
    """
    check("game_per", game_per, ("folder", "photo"))
    check("csv_separator", csv_separator, ("comma", "semicolon"))
    check("rank_by", RANK_BY[0] if rank_by is None else rank_by, RANK_BY)
    processes = process_count(jobs)
    csv, report = optional_path("csv", csv), optional_path("report", report)
    save, debug = optional_path("save", save), optional_path("debug", debug)
    players_csv = optional_path("players_csv", players_csv)
    found = gather(inputs, [folder for folder in (save, debug) if folder])
    pad_files = pad if isinstance(pad, list | tuple) else [pad]
    read_from = [*pad_files, *(entry.file for entry in found.inputs if entry.file_type or force)]
    check_outputs([(csv, CSV), (players_csv, PLAYERS_CSV), (report, REPORT)], read_from, force)
    pads, saved = resolve_pads(pad), saved_inputs(found, save)
    gathered = []
    for entry in found.inputs:
        if is_saved_beside(entry, saved):
            found.skipped.append(Skipped(entry.name, SkipMsg.ALREADY_SAVED))
        else:
            gathered.append(entry._replace(pads=pads))

    write_errors: list[str] = []
    photos = [entry for entry in gathered if is_photo(entry)]
    with executor_for(photos, processes) as executor:
        log.info("inputs: %d, photos: %d, by %s", len(gathered), len(photos), type(executor).__name__)
        keep_pictures = bool(pictures or report or save or debug or saved)
        pages = _read(gathered, executor, keep_pictures, debug, progress, write_errors)
        sheets, blank_pages = without_blank_pages(pages)
        rereader = Rereader(executor)
        papers, results = [RunSheet(sheet, rereader) for sheet in sheets], None
        if save and any(paper.read.input.is_a_file for paper in papers):
            named = [Path(value) for value in inputs if isinstance(value, str | PathLike)]
            with _collecting_errors(write_errors), transaction(save) as store:
                results = RunResults(RunGames(papers, saved, game_per, store, named), overwrite).results()
        if results is None:
            results = RunResults(RunGames(papers, saved, game_per)).results()
            if save and write_errors and os.path.isdir(save):
                unknown = SaveMsg.NOT_OPENED(folder=save)
                results.facts = {title: facts.waiting_for(unknown) for title, facts in results.facts.items()}
    skipped = [*found.skipped, *results.skipped, *blank_pages]
    results = replace(results, write_errors=write_errors, skipped=skipped, rank_by=rank_by)

    if csv:
        from steamrollers.render.spreadsheet import csv_text

        with _collecting_errors(write_errors):
            write_file(csv, csv_text(results, csv_separator))
    if players_csv:
        from steamrollers.render.spreadsheet import players_csv_text

        if not results.players:
            results.notes.append(CliMsg.NO_NAMED_PLAYERS(path=players_csv))
        with _collecting_errors(write_errors):
            write_file(players_csv, players_csv_text(results.players, csv_separator))
    if report:
        from steamrollers.render.templating import report_html

        with _collecting_errors(write_errors):
            write_file(report, report_html(results))
    return results.in_language(language_of(lang))


def _read(
    inputs: Sequence[Input],
    executor: Executor,
    pictures: bool,
    debug: Path | None,
    progress: bool,
    write_errors: list[str],
) -> list[InputSheet]:
    with progress_bar(sum(map(is_photo, inputs)), CliMsg.PROGRESS_UNIT, progress) as advance:

        def on_page(photo: Input, number: int, page: PageReading) -> None:
            advance(1 / page.pages)
            if debug and not write_errors:
                with _collecting_errors(write_errors):
                    _write_debug_pictures(debug, photo, number, page)

        return list(read_inputs(inputs, executor, pictures, bool(debug), on_page))


@contextmanager
def _collecting_errors(write_errors: list[str]) -> Iterator[None]:
    """Records a write error and goes on, so that the results and the other outputs are not lost."""
    try:
        yield
    except SteamrollersError as error:
        log.info("not written", exc_info=error)
        write_errors.append(str(error))


def read_sheet(source: Scorable, pad: PadFiles = ()) -> Sheet:
    """The only sheet in anything that `score` takes. Look at its `doubts` before trusting it."""
    first, *others = score(source, pictures=False, pad=pad)
    if others:
        name = first.source if all(other.source == first.source for other in others) else first.game_title
        raise SteamrollersError(OptionMsg.SEVERAL_SHEETS(name=name, count=1 + len(others)))
    if isinstance(outcome := first.reading.outcome, Failure):
        raise SteamrollersError(FormatMsg.AT(where=first.source, cause=outcome.message))
    return outcome


def routes(sheet: Scorable, start: int, cube: str, cards: Iterable[str] = ()) -> list[Route]:
    """Every legal delivery of a cube from city `start`, longest first."""
    return rules.routes(read_sheet(sheet), start, cube, cards)


def _write_debug_pictures(root: Path, photo: Input, page_number: int, page: PageReading) -> None:
    """Writes into a new folder each time, so that no file is replaced and no two runs are mixed."""
    from steamrollers.render.png import reading_png

    name = (safe_stem(photo.name).lstrip("-") or "input") + (f"-p{page_number:03}" if page.pages > 1 else "")
    folder = next(root / free for free in numbered(name) if not (root / free).exists())
    for step, jpeg in page.steps.items():
        write_file(folder / step, jpeg)
    for number, reading in enumerate(page.readings, 1):
        if reading.jpeg and reading.design:
            write_file(folder / f"reading-{number}.png", reading_png(reading))
