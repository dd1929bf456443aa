"""Score any mix of photos, scans, sheet files and folders."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from os.path import realpath
from pathlib import Path
from typing import TYPE_CHECKING

from scanner.kinds import SHEET_FILE
from scorer.sheet_file import read_sheet
from steamrollers.files import picture_beside
from steamrollers.inputs import Input, gather
from steamrollers.jobs import Found, Job
from steamrollers.options import check, process_count
from steamrollers.progress import progress_bar
from steamrollers.results import Result, Results
from templates.errors import OptionError, SteamrollersError

if TYPE_CHECKING:
    from steamrollers.readers import Readers

Pages = list[list[Found]]


def score(
    *inputs: str | Path,
    game_per: str = "folder",
    jobs: int | None = None,
    csv: str | Path | None = None,
    report: str | Path | None = None,
    save: str | Path | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """A result for each sheet, and for each input that gave none. Bad files fail alone, and raise nothing."""
    check("game_per", game_per, ("folder", "photo"))
    files = gather(inputs, Path(save) if save else None)
    _check_outputs(files, [Path(path) for path in (csv, report) if path])
    with ExitStack() as stack:
        spool = None
        if report or save:  # pictures wait on disk, so that a long batch needs no more memory
            from tempfile import TemporaryDirectory

            spool = Path(stack.enter_context(TemporaryDirectory(prefix="steamrollers-")))
        read = _read_files(files, process_count(jobs), spool, progress)
        games = _game_names(files, game_per)
        unranked = (result for entry in zip(files, games, read, strict=True) for result in _results(*entry))
        results = Results.ranked(list(unranked))
        pictures = [found.picture for pages in read for page in pages for found in page]
        if csv:
            from steamrollers.spreadsheet import write_csv

            with _keeping(results):
                write_csv(Path(csv), results)
        if save:
            from steamrollers.saving import save_results

            with _keeping(results):
                results.notes += save_results(Path(save), results, pictures, inputs, overwrite)
        if report:
            from steamrollers.report import write_report

            with _keeping(results):
                write_report(Path(report), results, pictures)
    return results


@contextmanager
def _keeping(results: Results) -> Iterator[None]:
    """A file that cannot be written must not cost the results, nor the other files."""
    try:
        yield
    except SteamrollersError as error:
        results.write_errors.append(str(error))


def _check_outputs(files: Sequence[Input], outputs: Sequence[Path]) -> None:
    taken = {file.path.resolve() for file in files if file.kind} if outputs else set()
    for path in outputs:
        if path.resolve() in taken:
            raise OptionError(
                f"{path} is already an input or an output, and would be lost. Choose another name."
            )
        taken.add(path.resolve())


def read_sheet_file(path: Path) -> Found:
    try:
        picture = picture_beside(path)
        return Found(read_sheet(path), picture if picture.is_file() else None)
    except SteamrollersError as error:
        return Found(str(error))


def read_photos(
    readers: "Readers", paths: Sequence[Path], spool: Path | None, advance: Callable[[float], object] = bool
) -> Iterator[Pages]:
    """Each file's pages, in order. A file's first page tells how many more there are to hand out."""
    for path, first in [(path, readers.submit(Job(path, 0, spool))) for path in paths]:
        count = first.result().pages
        pages = []
        for page in [first, *(readers.submit(Job(path, n, spool)) for n in range(1, count))]:
            pages.append(page.result().found)
            advance(1 / count)
        yield pages


def _read_files(files: Sequence[Input], jobs: int, spool: Path | None, progress: bool) -> list[Pages]:
    photos = {n: file.path for n, file in enumerate(files) if file.kind != SHEET_FILE and not file.error}
    read: dict[int, Pages] = {}
    if photos:
        from steamrollers.readers import Readers

        with Readers(jobs) as readers, progress_bar(len(photos), "files", progress) as advance:
            read = dict(zip(photos, read_photos(readers, list(photos.values()), spool, advance), strict=True))
    return [
        read.get(n) or [[Found(file.error) if file.error else read_sheet_file(file.path)]]
        for n, file in enumerate(files)
    ]


def _game_names(files: Sequence[Input], game_per: str) -> list[str]:
    """A folder is one game however its path is spelt."""
    names: dict[Path, str] = {}
    places = (file.folder if game_per == "folder" else file.path for file in files)
    return [names.setdefault(Path(realpath(place)), str(place)) for place in places]


def _results(file: Input, game: str, pages: Pages) -> Iterator[Result]:
    for page, sheets in enumerate(pages, 1):
        for number, (outcome, _) in enumerate(sheets, 1):
            place = number if len(sheets) > 1 else None, page if len(pages) > 1 else None
            yield Result.of(str(file.path), game, outcome, *place)
