"""Read every input: sheet files here, and photos and scans as one job for each page."""

import logging
import os.path
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from steamrollers.batch.executor import Executor, SerialExecutor, WorkerKilledError, WorkerLostError
from steamrollers.batch.image_spool import ImageSpool
from steamrollers.batch.inputs import Input
from steamrollers.exceptions import SteamrollersError
from steamrollers.files.folders import picture_of, saved_content
from steamrollers.messages import PhotoMsg, SkipMsg
from steamrollers.model.results import Skipped
from steamrollers.scanner.core.prefetch import prefetch
from steamrollers.scanner.core.reading import BACK_OF_A_SHEET, BLANK_PAGE, JpegInMemory, Reading
from steamrollers.scanner.decode.file_types import FileType
from steamrollers.scanner.decode.picture import Source
from steamrollers.scorer.sheet import Failure, Sheet, parse_outcome
from steamrollers.templates.learnt_pad import LearntPad

_SCANNER = "steamrollers.scanner.pipeline"

log = logging.getLogger(__name__)
# These have one page, and decoders that browsers have hardened for decades. The last two are for pixels,
# and for files that are refused unopened.
_SAFE_IN_THIS_PROCESS = (FileType.JPEG, FileType.PNG, FileType.OTHER_PICTURE, None)

OnPage = Callable[[Input, int, "PageReading"], object]


class PageJob(NamedTuple):
    name: str
    source: Source
    page: int = 0
    keeps_pictures: bool = False
    keeps_steps: bool = False
    pads: tuple[LearntPad, ...] = ()


class PageReading(NamedTuple):
    readings: Sequence[Reading]
    pages: int = 1  # in the whole file
    steps: Mapping[str, bytes] = {}
    taken: datetime | None = None


def read_photos(executor: Executor, jobs: Sequence[PageJob]) -> Iterator[Iterator[PageReading]]:
    """Each file's pages, in order. A file's first page tells how many more there are to hand out."""

    def pages_of(job: PageJob, first: PageReading) -> Iterator[PageReading]:
        yield first
        further = (job._replace(page=page) for page in range(1, first.pages))
        for answer in executor.submit_each(read_page, further):
            yield reading_or_failure(answer)._replace(pages=first.pages)

    for job, answer in zip(jobs, executor.submit_each(read_page, jobs), strict=True):
        yield pages_of(job, reading_or_failure(answer))


def reading_or_failure(answer: Callable[[], PageReading]) -> PageReading:
    try:
        return answer()
    except WorkerKilledError as error:
        return PageReading([Reading(Failure(error.message))])
    except WorkerLostError as error:
        log.info("%s", error)
        return PageReading([Reading(Failure(PhotoMsg.DECODER_CRASHED))])
    except Exception as error:  # the job never began
        return PageReading([Reading(_failure_from(error))])


def read_page(job: PageJob) -> PageReading:
    """It raises nothing, since one odd photo must not end a batch."""
    log.info("reading %s", job.name)
    pages, step_pictures, taken = 1, dict[str, bytes](), None
    try:
        from steamrollers.scanner.decode.pages import decode, growing_sizes

        with _prefetch_scanner():
            picture = decode(job.source, job.page)
        pages, taken = picture.pages, picture.taken

        from steamrollers.scanner.pipeline import Scanner
        from steamrollers.scanner.previews import Steps

        steps = Steps(job.keeps_steps, step_pictures)
        scanner = Scanner(pads=job.pads, keeps_pictures=job.keeps_pictures, steps=steps)
        readings = scanner.scan(growing_sizes(job.source, job.page, picture))
    except Exception as error:
        readings = [Reading(_failure_from(error))]
    return PageReading(readings, pages, step_pictures, taken)


def _failure_from(error: Exception) -> Failure:
    log.info("failed", exc_info=error)
    if isinstance(error, SteamrollersError):
        return Failure(error.message)
    if isinstance(error, ImportError):
        return Failure(PhotoMsg.READER_MISSING(detail=error))
    return Failure(PhotoMsg.READER_FAILED(detail=repr(error)))


def _prefetch_scanner() -> AbstractContextManager[None]:
    """Imports the scanner on another core while the photo is decoded."""
    return nullcontext() if _SCANNER in sys.modules else prefetch(lambda: import_module(_SCANNER))


class InputSheet(NamedTuple):
    """One sheet of an input, or the failure that stands for it."""

    input: Input
    reading: Reading
    page: int | None = None  # from 1, if its file has several
    number: int | None = None  # from 1, if its page holds several
    taken: datetime | None = None


def is_photo(entry: Input) -> bool:
    return entry.file_type is not FileType.SHEET_FILE and not isinstance(entry.content, Sheet | Failure)


def executor_for(photos: Sequence[Input], processes: int) -> Executor:
    """Starting a process takes as long as reading a photo, so a lone ordinary one is read here."""
    is_ordinary = all(photo.file_type in _SAFE_IN_THIS_PROCESS for photo in photos)
    # A calling program may have told Pillow to fill up cut-off files with grey, which would hide marks.
    is_lax = getattr(sys.modules.get("PIL.ImageFile"), "LOAD_TRUNCATED_IMAGES", False)
    if len(photos) <= 1 and is_ordinary and not is_lax:
        return SerialExecutor()
    from steamrollers.batch.worker_pool import WorkerPool

    return WorkerPool(processes)


def read_inputs(
    inputs: Sequence[Input],
    executor: Executor,
    keep_pictures: bool = True,
    keep_steps: bool = False,
    on_page: OnPage = lambda *_: None,
) -> Iterator[InputSheet]:
    jobs = [_job(entry, keep_pictures, keep_steps) for entry in inputs if is_photo(entry)]
    photos, spool = read_photos(executor, jobs), ImageSpool()
    for entry in inputs:
        if not is_photo(entry):
            reading = _typed_reading(entry)
            if reading.jpeg and entry.unpacked:  # results outlast the unpacked files
                reading = replace(reading, jpeg=spool.keep(JpegInMemory(reading.jpeg.read_bytes())))
            yield InputSheet(entry, reading)
            continue
        for page_number, page in enumerate(next(photos), 1):
            on_page(entry, page_number, page)
            in_file = page_number if page.pages > 1 else None
            for number, reading in enumerate(page.readings, 1):
                spooled = replace(reading, jpeg=reading.jpeg and spool.keep(reading.jpeg))
                on_its_page = number if len(page.readings) > 1 else None
                yield InputSheet(entry, spooled, in_file, on_its_page, page.taken)


def picture_bytes(sheet: InputSheet, executor: Executor) -> bytes:
    """Its flattened JPEG, or nothing. The page is read again if no picture was kept the first time."""
    if not (jpeg := sheet.reading.jpeg):
        job = _job(sheet.input, keep_pictures=True, keep_steps=False)._replace(page=(sheet.page or 1) - 1)
        readings, index = reading_or_failure(executor.submit(read_page, job)).readings, (sheet.number or 1) - 1
        jpeg = readings[index].jpeg if index < len(readings) else None
    return jpeg.read_bytes() if jpeg else b""


def _job(photo: Input, keep_pictures: bool, keep_steps: bool) -> PageJob:
    assert not isinstance(photo.content, Sheet | Failure)
    source = photo.content.absolute() if isinstance(photo.content, Path) else photo.content
    return PageJob(photo.name, source, 0, keep_pictures, keep_steps, photo.pads)


def _typed_reading(entry: Input) -> Reading:
    if isinstance(entry.content, Path):
        picture = picture_of(entry.content).absolute()
        saved_with_it = picture if os.path.isfile(picture) else None  # noqa: PTH113
        return Reading(parse_outcome(saved_content(entry.content)), None, saved_with_it)
    if isinstance(entry.content, bytes):
        return Reading(parse_outcome(entry.content))
    assert isinstance(entry.content, Sheet | Failure)
    return Reading(entry.content)


def without_blank_pages(sheets: Sequence[InputSheet]) -> tuple[list[InputSheet], list[Skipped]]:
    """Skips blank pages. A wholly blank file still fails, unless it is a sheet's back in a folder of sheets."""
    fronts = [sheet for sheet in sheets if not _is_blank(sheet)]
    files, folders = {id(sheet.input) for sheet in fronts}, {sheet.input.folder for sheet in fronts} - {None}
    kept, skipped = [], []
    for sheet in sheets:
        is_a_back = sheet.reading.outcome == BACK_OF_A_SHEET
        is_accounted_for = id(sheet.input) in files or (is_a_back and sheet.input.folder in folders)
        if _is_blank(sheet) and is_accounted_for:
            why = SkipMsg.BLANK_BACK if is_a_back else SkipMsg.BLANK_PAGE
            skipped.append(Skipped(sheet.input.name, why, sheet.page))
        else:
            kept.append(sheet)
            files.add(id(sheet.input))
    return kept, skipped


def _is_blank(sheet: InputSheet) -> bool:
    return sheet.reading.outcome in (BLANK_PAGE, BACK_OF_A_SHEET)
