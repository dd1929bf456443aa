"""Photos are read in worker processes, so that a decoder that crashes or hangs costs only its own file.

They are plain subprocesses: unlike `multiprocessing`, those are safe beside threads, and ask nothing of the
calling script.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from steamrollers.jobs import Found, Job, Page

PATIENCE_S = 180
WORKER = (
    sys.executable,
    "-P",
    "-m",
    "steamrollers.worker",
)  # -P: a scanner.py in the user's folder is not ours
_CRASHED = "The decoder crashed or hung on this file, which is probably damaged. Save it again as a JPEG."
_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",  # one process to a core
    # Keep freed memory for the next photo: fresh pages cost a tenth of the reading time.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


class Readers:
    """Up to `jobs` workers, each started when first needed."""

    def __init__(self, jobs: int) -> None:
        self._threads = ThreadPoolExecutor(jobs)
        self._own = threading.local()
        self._workers: list[subprocess.Popen[bytes]] = []
        self._lock, self._closed = threading.Lock(), False

    def __enter__(self) -> "Readers":
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            _end(worker)

    def submit(self, job: Job) -> Future[Page]:
        return self._threads.submit(self._read, job)

    def _read(self, job: Job) -> Page:
        worker = self._worker()
        assert worker.stdin and worker.stdout
        watchdog = threading.Timer(PATIENCE_S, worker.kill)
        watchdog.start()
        try:
            pickle.dump(job._replace(path=job.path.absolute()), worker.stdin)
            worker.stdin.flush()
            page: Page = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            _end(worker)
            return Page([Found(_CRASHED)])
        finally:
            watchdog.cancel()
        return page

    def _worker(self) -> subprocess.Popen[bytes]:
        worker: subprocess.Popen[bytes] | None = getattr(self._own, "worker", None)
        if worker is not None and worker.poll() is None:
            return worker
        with self._lock:
            if self._closed:
                raise RuntimeError("the readers are closed")
            paths = os.pathsep.join(
                filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")])
            )
            self._own.worker = worker = subprocess.Popen(
                WORKER,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # decoders chatter there
                env={**os.environ, **_SETTINGS, "PYTHONPATH": paths},
            )
            self._workers.append(worker)
        return worker


def _end(worker: subprocess.Popen[bytes]) -> None:
    worker.kill()
    with suppress(OSError), worker:  # closes its pipes and waits
        pass
