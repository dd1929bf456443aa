"""Score any mix of photos, scans, sheet files, folders and values in memory."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from os.path import realpath
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

from steamrollers.batch.inputs import Input, gather
from steamrollers.batch.photos import PageReading
from steamrollers.batch.run import InputSheet, executor_for, is_photo, read_inputs
from steamrollers.options import check, optional_path, process_count
from steamrollers.results import Result, Results
from steamrollers.scorer.sheet import Sheet
from steamrollers.show.progress import progress_bar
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
    gathered = gather(inputs, [folder for folder in (save, debug) if folder])
    _check_outputs(gathered, [path for path in (csv, report) if path])

    write_errors: list[str] = []
    sheets = _read(
        gathered, processes, bool(pictures or report or save or debug), debug, progress, write_errors
    )
    game_of = _GameNames(game_per)
    results = Results.ranked(
        [Result.of(s.input.name, game_of(s.input), s.reading, s.number, s.page) for s in sheets]
    )
    results.write_errors = write_errors

    if csv:
        from steamrollers.show.spreadsheet import csv_text
        from steamrollers.store.files import write_file

        with _noting(write_errors):
            write_file(csv, csv_text(results))
    if save:
        from steamrollers.store.saving import save_results

        with _noting(write_errors):
            named = [Path(value) for value in inputs if isinstance(value, str | PathLike)]
            results.notes += save_results(save, results, named, overwrite)
    if report:
        from steamrollers.show.report import report_html
        from steamrollers.store.files import write_file

        with _noting(write_errors):
            write_file(report, report_html(results))
    return results


def _read(
    inputs: Sequence[Input],
    processes: int,
    pictures: bool,
    debug: Path | None,
    progress: bool,
    write_errors: list[str],
) -> list[InputSheet]:
    photos = [entry for entry in inputs if is_photo(entry)]
    with executor_for(photos, processes) as executor, progress_bar(len(photos), "files", progress) as advance:
        log.info("inputs: %d, photos: %d, by %s", len(inputs), len(photos), type(executor).__name__)

        def on_page(photo: Input, number: int, page: PageReading) -> None:
            advance(1 / page.pages)
            if debug and not write_errors:
                from steamrollers.batch.debug_folder import write_steps

                with _noting(write_errors):
                    write_steps(debug, photo, number, page)

        return list(read_inputs(inputs, executor, pictures, bool(debug), on_page))


@contextmanager
def _noting(write_errors: list[str]) -> Iterator[None]:
    """A file that cannot be written must not cost the results, nor the other files."""
    try:
        yield
    except SteamrollersError as error:
        log.info("not written", exc_info=error)
        write_errors.append(str(error))


def _check_outputs(inputs: Sequence[Input], outputs: Sequence[Path]) -> None:
    taken = {entry.path.resolve() for entry in inputs if entry.path and entry.file_type} if outputs else set()
    for path in outputs:
        if path.resolve() in taken:
            raise OptionError(
                f"{path} is already an input or an output, and would be lost. Choose another name."
            )
        taken.add(path.resolve())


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
