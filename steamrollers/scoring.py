"""Score any mix of photos, scans, sheet files, folders and values in memory."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from os import PathLike
from os.path import isdir, realpath
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

from steamrollers.batch.blank_pages import without_blank_pages
from steamrollers.batch.duplicates import find_duplicates
from steamrollers.batch.executor import Executor
from steamrollers.batch.inputs import Input, gather
from steamrollers.batch.photos import PageReading
from steamrollers.batch.run import InputSheet, executor_for, is_photo, read_inputs
from steamrollers.options import check, optional_path, process_count
from steamrollers.results import GameFacts, Result, Results
from steamrollers.scorer.sheet import Sheet
from steamrollers.show.progress import progress_bar
from steamrollers.store.files import HIDDEN_FOLDER, real_path, write_file
from steamrollers.store.outputs import CSV, REPORT, check_replaceable
from steamrollers.templates.errors import OptionError, SteamrollersError


class Pixels(Protocol):
    """A Pillow image or a numpy array, named without loading either library."""

    @property
    def __array_interface__(self) -> Any: ...


Scorable: TypeAlias = (
    str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Pixels | Sheet | Mapping[str, Any]
)
IN_MEMORY = "(in memory)"  # the game of all inputs that are in no folder

log = logging.getLogger(__name__)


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
) -> Results:
    """A result for each sheet, and for each input that gave none.

    Bad files fail alone, and raise nothing; a wrong value raises `SteamrollersError`. Without `pictures`,
    reading is quicker, and `Result.picture` draws on a blank sheet.
    """
    check("game_per", game_per, ("folder", "photo"))
    processes = process_count(jobs)
    csv, report = optional_path("csv", csv), optional_path("report", report)
    save, debug = optional_path("save", save), optional_path("debug", debug)
    gathered, skipped = gather(inputs, [folder for folder in (save, debug) if folder])
    _check_outputs(gathered, csv, report)

    write_errors: list[str] = []
    photos = [entry for entry in gathered if is_photo(entry)]
    with executor_for(photos, processes) as executor:
        log.info("inputs: %d, photos: %d, by %s", len(gathered), len(photos), type(executor).__name__)
        pages = _read(
            gathered, executor, bool(pictures or report or save or debug), debug, progress, write_errors
        )
        sheets, blank_pages = without_blank_pages(pages)
        games, unranked = _in_games(sheets, _GameNames(game_per), executor)
    facts, notes = {name: _facts(game) for name, game in games.items()}, []
    if save:
        from steamrollers.store.arrivals import Arrivals
        from steamrollers.store.saving import save_games

        named = [Path(value) for value in inputs if isinstance(value, str | PathLike)]
        arrivals = [Arrivals(name, game) for name, game in games.items()]
        for name, saved in zip(games, save_games(save, arrivals, named, overwrite), strict=True):
            facts[name] = facts[name]._replace(waits_for=(*facts[name].waits_for, *saved.twice))
            notes += saved.notes
            write_errors += [saved.error] if saved.error else []
    results = Results.ranked(unranked, facts)
    results.notes, results.write_errors, results.skipped = notes, write_errors, skipped + blank_pages

    if csv:
        from steamrollers.show.spreadsheet import csv_text

        with _noting(write_errors):
            write_file(csv, csv_text(results))
    if report:
        from steamrollers.show.report import report_html

        with _noting(write_errors):
            write_file(report, report_html(results))
    return results


def _read(
    inputs: Sequence[Input],
    executor: Executor,
    pictures: bool,
    debug: Path | None,
    progress: bool,
    write_errors: list[str],
) -> list[InputSheet]:
    with progress_bar(sum(map(is_photo, inputs)), "files", progress) as advance:

        def on_page(photo: Input, number: int, page: PageReading) -> None:
            advance(1 / page.pages)
            if debug and not write_errors:
                from steamrollers.batch.debug_folder import write_steps

                with _noting(write_errors):
                    write_steps(debug, photo, number, page)

        return list(read_inputs(inputs, executor, pictures, bool(debug), on_page))


def _in_games(
    sheets: Sequence[InputSheet], game_of: "_GameNames", executor: Executor
) -> tuple[dict[str, list[InputSheet]], list[Result]]:
    """Each game's sheets, and a result for each sheet."""
    numbers: dict[str, list[int]] = defaultdict(list)
    results = []
    for n, sheet in enumerate(sheets):
        name = game_of(sheet.input)
        numbers[name].append(n)
        results.append(Result.of(sheet.input.name, name, sheet.reading, sheet.number, sheet.page))
    games = {name: [sheets[n] for n in own] for name, own in numbers.items()}
    for name, own in numbers.items():
        for duplicate, best in find_duplicates(games[name], executor):
            results[own[duplicate]] = replace(
                results[own[duplicate]], counted_instead=results[own[best]].origin
            )
    return games, results


def _facts(game: Sequence[InputSheet]) -> GameFacts:
    """A saved game that is scored as a whole still waits for what it waits for on the web page."""
    folder = game[0].input.folder
    if folder is None or not isdir(folder / HIDDEN_FOLDER):
        return GameFacts()
    from steamrollers.store.contents import Contents
    from steamrollers.store.saved_game import facts_of

    with suppress(OSError):
        contents = Contents.load(folder)
        if {sheet.name for sheet in contents.counted} == {Path(sheet.input.name).name for sheet in game}:
            return facts_of(contents)
    return GameFacts()


@contextmanager
def _noting(write_errors: list[str]) -> Iterator[None]:
    """A file that cannot be written must not cost the results, nor the other files."""
    try:
        yield
    except SteamrollersError as error:
        log.info("not written", exc_info=error)
        write_errors.append(str(error))


def _check_outputs(inputs: Sequence[Input], csv: Path | None, report: Path | None) -> None:
    outputs = [(path, kind) for path, kind in ((csv, CSV), (report, REPORT)) if path]
    taken = {real_path(entry.file) for entry in inputs if entry.file and entry.file_type} if outputs else set()
    for path, kind in outputs:
        if real_path(path) in taken:
            raise OptionError(
                f"{path} is already an input or an output, and would be lost. Choose another name."
            )
        check_replaceable(path, kind)
        taken.add(real_path(path))


class _GameNames:
    """A folder is one game however its path is spelt."""

    def __init__(self, game_per: str) -> None:
        self._by_folder = game_per == "folder"
        self._names: dict[str, str] = {}

    def __call__(self, entry: Input) -> str:
        place = entry.folder if self._by_folder else entry.path
        if place is None:
            return IN_MEMORY if self._by_folder else entry.name
        return self._names.setdefault(realpath(place), str(place))
