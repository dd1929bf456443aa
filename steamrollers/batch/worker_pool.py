"""Work in other processes, so that all cores help, and a decoder that crashes or hangs costs only its own job.

They are plain subprocesses: unlike `multiprocessing`, those are safe beside threads, need no `__main__` guard
in the calling script, and never leave a caller waiting for a dead process.
"""

import logging
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import cast

from steamrollers.batch.executor import Answer, Executor, Job, WorkerKilledError, WorkerLostError
from steamrollers.messages import PhotoMsg

TIMEOUT_S = 180  # for one job
EXIT_WAIT_S = 5
_WORKER_SCRIPT = Path(__file__).with_name("worker.py")
_KILLED_STATUSES = [-getattr(signal, name) for name in ("SIGKILL", "SIGTERM") if hasattr(signal, name)]

log = logging.getLogger("steamrollers")


class _Worker:
    def __init__(self) -> None:
        is_verbose = log.isEnabledFor(logging.INFO)
        python = [sys.executable, "-P", "-X", "faulthandler"]  # -P: keep its folder off sys.path
        self._process = subprocess.Popen(
            [*python, _WORKER_SCRIPT, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if is_verbose else subprocess.DEVNULL,  # decoders print warnings there
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def call(self, request: bytes) -> bytes:
        process, hung = self._process, threading.Event()
        assert process.stdin and process.stdout

        def give_up() -> None:
            hung.set()
            process.kill()

        watchdog = threading.Timer(TIMEOUT_S, give_up)
        watchdog.start()
        try:
            pickle.dump((request, log.getEffectiveLevel()), process.stdin)
            process.stdin.flush()
            return cast(bytes, pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            raise self._lost_error(hung.is_set()) from None
        finally:
            watchdog.cancel()

    def _lost_error(self, hung: bool) -> WorkerLostError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(EXIT_WAIT_S)
        status = self._process.returncode
        self.close()
        if hung:
            return WorkerLostError(PhotoMsg.WORKER_HUNG(count=TIMEOUT_S))
        if status in _KILLED_STATUSES:
            return WorkerKilledError(PhotoMsg.WORKER_KILLED)
        return WorkerLostError(PhotoMsg.WORKER_CRASHED(status=status))

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes its pipes and waits
            pass


class WorkerPool(Executor):
    """Up to `workers` processes, each started when first needed, and driven by its own thread."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._threads = ThreadPoolExecutor(workers)
        self._worker_of: dict[int, _Worker] = {}
        self._lock, self._closed = threading.Lock(), False

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._worker_of.values():
            worker.kill()
        self._threads.shutdown()
        for worker in self._worker_of.values():
            worker.close()

    def submit(self, work: Callable[[Job], Answer], job: Job) -> Callable[[], Answer]:
        reply = self._threads.submit(lambda: self._worker().call(pickle.dumps((work, job))))

        def wait() -> Answer:
            answer, error, logged = pickle.loads(reply.result())
            for name, level, text in logged:
                logging.getLogger(name).log(level, "%s", text)
            if error:
                raise error
            return cast(Answer, answer)

        return wait

    def _worker(self) -> _Worker:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise WorkerKilledError(PhotoMsg.WORK_STOPPED)
            if thread not in self._worker_of or not self._worker_of[thread].is_alive:
                try:
                    self._worker_of[thread] = _Worker()
                except OSError as error:
                    raise WorkerKilledError(PhotoMsg.WORKER_NOT_STARTED(detail=error.strerror)) from error
            return self._worker_of[thread]
