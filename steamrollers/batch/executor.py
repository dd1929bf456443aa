"""Where work runs. `SerialExecutor` needs neither processes nor threads; `worker_pool` has the other kind."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Self, TypeVar

from steamrollers.exceptions import SteamrollersError

Job = TypeVar("Job")
Answer = TypeVar("Answer")

JOBS_AHEAD = 32  # for each worker: enough to keep the others busy past a slow job, and few answers to hold


class WorkerLostError(SteamrollersError):
    """The process that had a job crashed, hung or was killed."""


class WorkerKilledError(WorkerLostError):
    """The process was killed from outside, or never started, so the job's input is not at fault."""


class Executor(ABC):
    workers = 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:  # noqa: B027 (not every executor holds anything)
        """Give up whatever has not been done."""

    @abstractmethod
    def submit(self, work: Callable[[Job], Answer], job: Job) -> Callable[[], Answer]:
        """Returns a function to call once, which waits for the answer, or raises what the work raised."""

    def submit_each(self, work: Callable[[Job], Answer], jobs: Iterable[Job]) -> Iterator[Callable[[], Answer]]:
        """The same for many jobs, in their order, handing out only so many ahead."""
        waiting: deque[Callable[[], Answer]] = deque()
        for job in jobs:
            waiting.append(self.submit(work, job))
            if len(waiting) > JOBS_AHEAD * self.workers:
                yield waiting.popleft()
        while waiting:
            yield waiting.popleft()


class SerialExecutor(Executor):
    """Does each job in this process, when its answer is asked for."""

    def submit(self, work: Callable[[Job], Answer], job: Job) -> Callable[[], Answer]:
        return partial(work, job)
