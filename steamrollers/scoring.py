"""Score any mix of photos, scans, sheet files, folders and values in memory."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Protocol, TypeAlias

from steamrollers.batch.blank_pages import without_blank_pages
from steamrollers.batch.executor import Executor
from steamrollers.batch.games import Sorted, into_games
from steamrollers.batch.inputs import Input, gather
from steamrollers.batch.photos import PageReading
from steamrollers.batch.run import InputSheet, executor_for, is_photo, read_inputs
from steamrollers.options import PadFiles, check, chosen_pads, optional_path, process_count
from steamrollers.results import Results
from steamrollers.scorer.sheet import Sheet
from steamrollers.show.progress import progress_bar
from steamrollers.store.files import real_path, write_file
from steamrollers.store.outputs import CSV, PLAYERS_CSV, REPORT, OutputKind, check_replaceable
from steamrollers.templates.errors import OptionError, SteamrollersError

if TYPE_CHECKING:
    from steamrollers.store.saving import Saved


class Pixels(Protocol):
    """A Pillow image or a numpy array, named without loading either library."""

    @property
    def __array_interface__(self) -> Any: ...


Scorable: TypeAlias = (
    str | PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Pixels | Sheet | Mapping[str, Any]
)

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
    players_csv: str | Path | None = None,
    csv_separator: str = "comma",
    pad: PadFiles = (),
) -> Results:
    """A result for each sheet, and for each input that gave none.

    Bad files fail alone, and raise nothing; a wrong value raises `SteamrollersError`. Without `pictures`,
    reading is quicker, and `Result.picture` draws on a blank sheet. `pad` is one pad file or several.
    """
    check("game_per", game_per, ("folder", "photo"))
    check("csv_separator", csv_separator, ("comma", "semicolon"))
    processes = process_count(jobs)
    csv, report = optional_path("csv", csv), optional_path("report", report)
    save, debug = optional_path("save", save), optional_path("debug", debug)
    players_csv = optional_path("players_csv", players_csv)
    gathered, skipped = gather(inputs, [folder for folder in (save, debug) if folder])
    if pads := chosen_pads(pad):
        gathered = [entry._replace(pads=pads) for entry in gathered]
    _check_outputs(gathered, [(csv, CSV), (players_csv, PLAYERS_CSV), (report, REPORT)])

    write_errors: list[str] = []
    photos = [entry for entry in gathered if is_photo(entry)]
    with executor_for(photos, processes) as executor:
        log.info("inputs: %d, photos: %d, by %s", len(gathered), len(photos), type(executor).__name__)
        pages = _read(
            gathered, executor, bool(pictures or report or save or debug), debug, progress, write_errors
        )
        sheets, blank_pages = without_blank_pages(pages)
        sorted_out = into_games(sheets, game_per, executor)
    facts, notes = sorted_out.facts, []
    for name, saved in _save(save, inputs, sheets, sorted_out, overwrite) if save else ():
        facts[name] = facts[name].waiting_for(*saved.twice)
        notes += saved.notes
        write_errors += [saved.error] if saved.error else []
    results = Results.ranked(sorted_out.results, facts)
    results.notes, results.write_errors, results.skipped = notes, write_errors, skipped + blank_pages

    if csv:
        from steamrollers.show.spreadsheet import csv_text

        with _noting(write_errors):
            write_file(csv, csv_text(results, csv_separator))
    if players_csv:
        from steamrollers.show.spreadsheet import players_csv_text

        if not results.players:
            notes.append(
                f"No played sheet has a name, so {players_csv} lists no player. Print with --roster, for names."
            )
        with _noting(write_errors):
            write_file(players_csv, players_csv_text(results, csv_separator))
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


def _save(
    root: Path,
    inputs: Sequence[Scorable],
    sheets: Sequence[InputSheet],
    sorted_out: Sorted,
    overwrite: bool,
) -> Iterator[tuple[str, "Saved"]]:
    from steamrollers.store.arrivals import Arrivals
    from steamrollers.store.saving import save_games

    results, games, facts, best_of = sorted_out
    arrivals = []
    for league in Results.ranked(results, facts).leagues:
        for game in league.games:
            own = games[game.name]
            places = {n: place for place, n in enumerate(own)}
            repeats = {places[n]: places[best_of[n]] for n in own if n in best_of}
            arrivals.append(
                Arrivals(game.name, [sheets[n] for n in own], repeats, game.table, league.names_at(game))
            )
    named = [Path(value) for value in inputs if isinstance(value, str | PathLike)]
    return zip((game.name for game in arrivals), save_games(root, arrivals, named, overwrite), strict=True)


@contextmanager
def _noting(write_errors: list[str]) -> Iterator[None]:
    """A file that cannot be written must not cost the results, nor the other files."""
    try:
        yield
    except SteamrollersError as error:
        log.info("not written", exc_info=error)
        write_errors.append(str(error))


def _check_outputs(inputs: Sequence[Input], wanted: Sequence[tuple[Path | None, OutputKind]]) -> None:
    outputs = [(path, kind) for path, kind in wanted if path]
    taken = {real_path(entry.file) for entry in inputs if entry.file and entry.file_type} if outputs else set()
    for path, kind in outputs:
        if real_path(path) in taken:
            raise OptionError(
                f"{path} is already an input or an output, and would be lost. Choose another name."
            )
        check_replaceable(path, kind)
        taken.add(real_path(path))
