"""Read photos and scans, one page to a job."""

import logging
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from importlib import import_module
from typing import NamedTuple

from steamrollers.batch.executor import Executor, WorkerKilledError, WorkerLostError
from steamrollers.scanner.meanwhile import meanwhile
from steamrollers.scanner.pictures.picture import Source
from steamrollers.scanner.reading import Reading
from steamrollers.scorer.sheet import Failure
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.learnt import LearntPad

CRASHED = Failure(
    "The decoder crashed or hung on this file, which is probably damaged. Save it again as a JPEG."
)
_SCANNER = "steamrollers.scanner.scan"

log = logging.getLogger(__name__)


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
            yield awaited(answer)._replace(pages=first.pages)

    for job, answer in zip(jobs, executor.submit_each(read_page, jobs), strict=True):
        yield pages_of(job, awaited(answer))


def awaited(answer: Callable[[], PageReading]) -> PageReading:
    try:
        return answer()
    except WorkerKilledError as error:
        return PageReading([Reading(Failure(str(error)))])
    except WorkerLostError as error:
        log.info("%s", error)
        return PageReading([Reading(CRASHED)])
    except Exception as error:  # the job never began
        return PageReading([Reading(_failure_from(error))])


def read_page(job: PageJob) -> PageReading:
    """It raises nothing, since one odd photo must not end a batch."""
    log.info("reading %s", job.name)
    pages, step_pictures, taken = 1, dict[str, bytes](), None
    try:
        from steamrollers.scanner.pictures.decode import decode, growing_sizes

        with _loading_the_scanner():
            picture = decode(job.source, job.page)
        pages, taken = picture.pages, picture.taken

        from steamrollers.scanner.scan import Scanner
        from steamrollers.scanner.steps import Steps

        steps = Steps(job.keeps_steps, step_pictures)
        scanner = Scanner(pads=job.pads, keeps_pictures=job.keeps_pictures, steps=steps)
        readings = scanner.scan(growing_sizes(job.source, job.page, picture))
    except Exception as error:
        readings = [Reading(_failure_from(error))]
    return PageReading(readings, pages, step_pictures, taken)


def _failure_from(error: Exception) -> Failure:
    log.info("failed", exc_info=error)
    if isinstance(error, SteamrollersError):
        return Failure(str(error))
    if isinstance(error, ImportError):
        return Failure(f"The reader cannot start ({error}). Install steamrollers again.")
    return Failure(f"The reader broke down on this picture ({error!r}). Retake it, and please report this.")


def _loading_the_scanner() -> AbstractContextManager[None]:
    """Loading takes longer than decoding a photo, and needs the other core."""
    return nullcontext() if _SCANNER in sys.modules else meanwhile(lambda: import_module(_SCANNER))
