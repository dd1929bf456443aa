"""Learn a pad that we did not print, from one blank sheet of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from steamrollers.batch.executor import Executor, WorkerLostError
from steamrollers.batch.in_memory import content_of
from steamrollers.batch.photos import CRASHED
from steamrollers.batch.worker_pool import WorkerPool
from steamrollers.options import as_path, check, optional_path
from steamrollers.scanner.learn.jobs import BlankJob, learnt_from
from steamrollers.scanner.pictures.limits import MAX_PAGES
from steamrollers.scanner.pictures.picture import Source
from steamrollers.scorer.sheet import Failure, Sheet
from steamrollers.scorer.sheet_file import parse_json
from steamrollers.scoring import Scorable
from steamrollers.store.files import real_path, write_file
from steamrollers.store.outputs import PAD_FILE, PAD_PICTURE, check_replaceable
from steamrollers.templates.errors import IllegalError, OptionError, SteamrollersError, quoted
from steamrollers.templates.learnt import LearntPad
from steamrollers.templates.map_file import MAX_NAME_CHARACTERS
from steamrollers.templates.pad_file import pad_bytes
from steamrollers.templates.text_file import read_text

USUAL_NAME = "Box pad"
_BY_TAPPING = "Or run steamrollers serve, and place the grid with a few taps under Pads and maps."
NO_GRID = (
    "No map of hexes was found in it. Give a sharp picture of one whole blank sheet, from above. " + _BY_TAPPING
)

Job = TypeVar("Job")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Learnt:
    content: bytes = field(repr=False)  # the pad file
    picture: bytes = field(repr=False)  # a PNG of what was understood
    summary: str
    unsure: tuple[str, ...]
    picture_file: Path | None = None


def learn(
    blank: Scorable,
    output: str | Path | None = None,
    *,
    layout: str | Path | None = None,
    name: str | None = None,
    page: int = 1,
) -> Learnt:
    """Guess the pad from a photo, scan or PDF. The pad file goes to `output`, and its picture beside that.

    With a `layout` file, `blank` is a flat picture of exactly that file's first page, and nothing is guessed.
    """
    check("page", page, range(1, MAX_PAGES + 1))
    output, layout = optional_path("output", output), optional_path("layout", layout)
    picture_file = output and output.with_name(f"{output.name}.png")
    source = _source(blank)
    if output and picture_file:
        _check_outputs(output, picture_file, source)
    job = BlankJob(source, _name(name, output), page - 1, layout and _layout_data(layout))
    about = f"{as_path('blank', blank)}: " if isinstance(source, Path) else ""
    try:
        with WorkerPool(1) as executor:
            draft, _ = in_a_worker(executor, learnt_from, job)
        if not draft.plan:
            raise SteamrollersError(NO_GRID)
        if draft.problems and not layout:
            found = "; ".join(draft.problems[:3])
            raise SteamrollersError(f"What was found is no playable map ({found}). Retake it. {_BY_TAPPING}")
        pad = draft.pad
    except IllegalError as error:
        raise IllegalError(f"The layout {layout}" if layout else error.subject, error.problems) from None
    except SteamrollersError as error:
        raise type(error)(f"{about}{error}") from None
    from steamrollers.show.learnt_png import understood_png

    learnt = Learnt(pad_bytes(pad), understood_png(pad), summary_of(pad), pad.unsure, picture_file)
    if output and picture_file:
        write_file(output, learnt.content)
        write_file(picture_file, learnt.picture)
    return learnt


def in_a_worker(executor: Executor, work: Callable[[Job], Answer], job: Job) -> Answer:
    """A decoder may crash on a damaged file."""
    try:
        return executor.submit(work, job)()
    except WorkerLostError as error:
        raise SteamrollersError(CRASHED.why) from error


def summary_of(pad: LearntPad) -> str:
    boxes = pad.plan.boxes
    found = [
        f"{len(pad.map.region_of)} hexes",
        f"{len(boxes.engine)} engine boxes",
        f"{len(boxes.deliveries)} delivery boxes",
    ]
    cards = len(boxes.bonus) + len(boxes.penalty)
    return ", ".join(found) + f" and {cards or 'none'} for cards"


def _source(blank: object) -> Source:
    if isinstance(blank, str) or hasattr(blank, "__fspath__"):
        path = as_path("blank", blank).absolute()
        if path.is_dir():
            raise OptionError(f"{blank} is a folder. Give one photo, scan or PDF of a blank sheet.")
        return path
    content = content_of(blank)
    if isinstance(content, Failure):
        raise SteamrollersError(content.why)
    if isinstance(content, Sheet):
        raise OptionError("A pad is learnt from a picture. Give a photo, scan or PDF of a blank sheet.")
    return content


def _name(name: object, output: Path | None) -> str:
    if name is None:
        return (output.stem.strip()[:MAX_NAME_CHARACTERS] if output else "") or USUAL_NAME
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_CHARACTERS:
        raise OptionError(f"The name cannot be {quoted(name)}. Use 1 to {MAX_NAME_CHARACTERS} characters.")
    return name


def _layout_data(path: Path) -> object:
    try:
        return parse_json(read_text(path)) or {}
    except SteamrollersError as error:
        raise type(error)(f"{path}: {error}") from None


def _check_outputs(output: Path, picture_file: Path, source: Source) -> None:
    if isinstance(source, Path) and real_path(source) in map(real_path, (output, picture_file)):
        raise OptionError(f"{source.name} is the blank itself, and would be lost. Choose another name for -o.")
    check_replaceable(output, PAD_FILE)
    check_replaceable(picture_file, PAD_PICTURE)
