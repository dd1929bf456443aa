"""Read every input, each by the means that suits it."""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from steamrollers.batch.executor import Executor, SerialExecutor
from steamrollers.batch.inputs import Input
from steamrollers.batch.photos import PageJob, PageReading, awaited, read_page, read_photos
from steamrollers.batch.shelf import Shelf
from steamrollers.scanner.pictures.file_types import FileType
from steamrollers.scanner.reading import Reading
from steamrollers.scorer.sheet import Failure, Sheet
from steamrollers.scorer.sheet_file import parse_outcome
from steamrollers.store.saved_sheet import load_reading

# These have one page, and decoders that browsers have hardened for decades. The last two are for pixels,
# and for files that are refused unopened.
_SAFE_IN_THIS_PROCESS = (FileType.JPEG, FileType.PNG, FileType.OTHER_PICTURE, None)

OnPage = Callable[[Input, int, PageReading], object]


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
    photos, shelf = read_photos(executor, jobs), Shelf()
    for entry in inputs:
        if not is_photo(entry):
            yield InputSheet(entry, _typed_reading(entry))
            continue
        for page_number, page in enumerate(next(photos), 1):
            on_page(entry, page_number, page)
            for number, reading in enumerate(page.readings, 1):
                yield InputSheet(
                    entry,
                    replace(reading, jpeg=reading.jpeg and shelf.keep(reading.jpeg)),
                    page_number if page.pages > 1 else None,
                    number if len(page.readings) > 1 else None,
                    page.taken,
                )


def with_picture(sheet: InputSheet, executor: Executor) -> Reading:
    """Its reading, made again if no picture was kept the first time."""
    if sheet.reading.jpeg:
        return sheet.reading
    job = _job(sheet.input, keep_pictures=True, keep_steps=False)._replace(page=(sheet.page or 1) - 1)
    readings, place = awaited(executor.submit(read_page, job)).readings, (sheet.number or 1) - 1
    return readings[place] if place < len(readings) else sheet.reading


def _job(photo: Input, keep_pictures: bool, keep_steps: bool) -> PageJob:
    assert not isinstance(photo.content, Sheet | Failure)
    source = photo.content.absolute() if isinstance(photo.content, Path) else photo.content
    return PageJob(photo.name, source, 0, keep_pictures, keep_steps, photo.pads)


def _typed_reading(entry: Input) -> Reading:
    if isinstance(entry.content, Path):
        return load_reading(entry.content)
    if isinstance(entry.content, bytes):
        return Reading(parse_outcome(entry.content))
    assert isinstance(entry.content, Sheet | Failure)
    return Reading(entry.content)
