"""Learn a pad that we did not print, from one blank sheet of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from steamrollers.api.scoring import Scorable
from steamrollers.batch.executor import Answer, Executor, Job, WorkerLostError
from steamrollers.batch.inputs import content_of
from steamrollers.batch.worker_pool import WorkerPool
from steamrollers.exceptions import OptionError, SteamrollersError, ValidationError, errors_in_file, quoted
from steamrollers.files.atomic import write_file
from steamrollers.files.outputs import PAD_FILE, PAD_PICTURE, check_outputs
from steamrollers.i18n import ListMsg, Message
from steamrollers.messages import CountMsg, FormatMsg, OptionMsg, PadMsg, PhotoMsg
from steamrollers.options import as_path, check, optional_path
from steamrollers.scanner.decode.picture import MAX_PAGES, Source
from steamrollers.scanner.learn.jobs import BlankJob, learnt_from
from steamrollers.scorer.sheet import Failure, Sheet, parse_json
from steamrollers.templates.learnt_pad import LearntPad, pad_bytes
from steamrollers.templates.map_file import MAX_NAME_CHARACTERS
from steamrollers.templates.text_file import read_text

DEFAULT_PAD_NAME = "Box pad"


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
    force: bool = False,
) -> Learnt:
    """Guess the pad from a photo, scan or PDF. The pad file goes to `output`, and its picture beside that.

    With a `layout` file, `blank` is a flat picture of exactly that file's first page, and nothing is guessed.
    """
    check("page", page, range(1, MAX_PAGES + 1))
    output, layout = optional_path("output", output), optional_path("layout", layout)
    picture_file = output and output.with_name(f"{output.name}.png")
    source = _source(blank)
    check_outputs([(output, PAD_FILE), (picture_file, PAD_PICTURE)], [source, layout], force)
    job = BlankJob(source, _name(name, output), page - 1, layout and _layout_data(layout))
    try:
        with WorkerPool(1) as executor:
            draft, _ = run_in_worker(executor, learnt_from, job)
        if not draft.plan:
            raise SteamrollersError(PadMsg.NO_GRID)
        if draft.problems and not layout:
            raise SteamrollersError(PadMsg.UNPLAYABLE(problems=list(draft.problems[:3])))
        pad = draft.pad
    except ValidationError as error:
        if not layout:
            raise
        raise ValidationError(FormatMsg.LAYOUT_FILE_INVALID(path=layout), error.problems) from None
    except SteamrollersError as error:
        if not isinstance(source, Path):
            raise
        raise type(error)(FormatMsg.AT(where=as_path("blank", blank), cause=error.message)) from None
    from steamrollers.render.png import learnt_pad_png

    unsure = tuple(map(str, pad.unsure))
    learnt = Learnt(pad_bytes(pad), learnt_pad_png(pad), str(_summary(pad)), unsure, picture_file)
    if output and picture_file:
        write_file(output, learnt.content)
        write_file(picture_file, learnt.picture)
    return learnt


def run_in_worker(executor: Executor, work: Callable[[Job], Answer], job: Job) -> Answer:
    """Runs the job in a worker, since a decoder may crash on a damaged file."""
    try:
        return executor.submit(work, job)()
    except WorkerLostError as error:
        raise SteamrollersError(PhotoMsg.DECODER_CRASHED) from error


def _summary(pad: LearntPad) -> Message:
    boxes = pad.plan.boxes
    cards = len(boxes.bonus) + len(boxes.penalty)
    found = [
        CountMsg.HEXES(count=len(pad.map.region_of)),
        CountMsg.ENGINE_BOXES(count=len(boxes.engine)),
        CountMsg.DELIVERY_BOXES(count=len(boxes.deliveries)),
        CountMsg.CARD_BOXES(count=cards) if cards else CountMsg.NO_CARD_BOXES,
    ]
    return ListMsg.ALL(items=found)


def _source(blank: object) -> Source:
    if isinstance(blank, str) or hasattr(blank, "__fspath__"):
        path = as_path("blank", blank).absolute()
        if path.is_dir():
            raise OptionError(OptionMsg.BLANK_IS_A_FOLDER(path=blank))
        return path
    content = content_of(blank)
    if isinstance(content, Failure):
        raise SteamrollersError(content.message)
    if isinstance(content, Sheet):
        raise OptionError(OptionMsg.BLANK_IS_A_SHEET)
    return content


def _name(name: object, output: Path | None) -> str:
    if name is None:
        return (output.stem.strip()[:MAX_NAME_CHARACTERS] if output else "") or DEFAULT_PAD_NAME
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_CHARACTERS:
        raise OptionError(OptionMsg.BAD_PAD_NAME(value=quoted(name), limit=MAX_NAME_CHARACTERS))
    return name


def _layout_data(path: Path) -> object:
    with errors_in_file(path):
        return parse_json(read_text(path)) or {}
