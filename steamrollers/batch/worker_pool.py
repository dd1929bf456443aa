"""Work in other processes, so that all cores help, and a decoder that crashes or hangs costs only its own job.

They are plain subprocesses: unlike `multiprocessing`, those are safe beside threads, ask nothing of the calling
script, and never leave a caller waiting for one that has died.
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

PATIENCE_S = 180  # for one job
DYING_S = 5
_PROGRAM = Path(__file__).with_name("worker.py")
_KILLS = [-getattr(signal, name) for name in ("SIGKILL", "SIGTERM") if hasattr(signal, name)]

log = logging.getLogger("steamrollers")


class _Worker:
    def __init__(self) -> None:
        is_verbose = log.isEnabledFor(logging.INFO)
        python = [sys.executable, "-P", "-X", "faulthandler"]  # -P: our own folder is not to be searched
        self._process = subprocess.Popen(
            [*python, _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if is_verbose else subprocess.DEVNULL,  # decoders chatter there
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: bytes) -> bytes:
        process, hung = self._process, threading.Event()
        assert process.stdin and process.stdout

        def give_up() -> None:
            hung.set()
            process.kill()

        watchdog = threading.Timer(PATIENCE_S, give_up)
        watchdog.start()
        try:
            pickle.dump((request, log.getEffectiveLevel()), process.stdin)
            process.stdin.flush()
            return cast(bytes, pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            raise self._lost(hung.is_set()) from None
        finally:
            watchdog.cancel()

    def _lost(self, hung: bool) -> WorkerLostError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(DYING_S)
        status = self._process.returncode
        self.end()
        if hung:
            return WorkerLostError(f"A worker process hung for {PATIENCE_S} seconds, and was stopped.")
        if status in _KILLS:
            return WorkerKilledError(
                "A worker process was killed, perhaps for lack of memory. Try again, with --jobs 1 if need be."
            )
        return WorkerLostError(f"A worker process crashed, with status {status}. Try again with --verbose.")

    def kill(self) -> None:
        self._process.kill()

    def end(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes its pipes and waits
            pass


class WorkerPool(Executor):
    """Up to `workers` processes, each started when first needed, and tended by a thread of its own."""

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
            worker.end()

    def submit(self, work: Callable[[Job], Answer], job: Job) -> Callable[[], Answer]:
        reply = self._threads.submit(lambda: self._worker().ask(pickle.dumps((work, job))))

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
                raise WorkerKilledError("The work was stopped. Try again.")
            if thread not in self._worker_of or not self._worker_of[thread].is_alive:
                try:
                    self._worker_of[thread] = _Worker()
                except OSError as error:
                    raise WorkerKilledError(
                        f"A worker cannot be started ({error.strerror}). Close other programs, and retry."
                    ) from error
            return self._worker_of[thread]
