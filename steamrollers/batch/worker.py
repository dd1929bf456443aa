"""The program that `worker_pool` runs. It answers jobs until its input closes.

It is run by its path, and imports nothing of ours until it has loaded the package that it lies in.
"""

import importlib.util
import logging
import os
import pickle
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path


class _LogCollector(logging.Handler):
    """Keeps a job's log, to be sent back with its answer."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[str, int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append((record.name, record.levelno, self.format(record)))


def _load_our_package() -> None:
    """Loads it by path. Adding its parent folder to `sys.path` could shadow the standard library."""
    spec = importlib.util.spec_from_file_location("steamrollers", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["steamrollers"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


def _run_job(request: bytes, log_level: int) -> bytes:
    log, collector = logging.getLogger("steamrollers"), _LogCollector()
    log.handlers = [collector]
    log.setLevel(log_level)
    try:
        work, job = pickle.loads(request)
        return pickle.dumps((work(job), None, collector.lines))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error, collector.lines))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that a library's prints cannot corrupt the replies
    # The parent's import path goes last, so that a user's module cannot shadow a library.
    sys.path += [folder for folder in sys.argv[1:] if folder not in sys.path]
    _load_our_package()
    from steamrollers.batch.process_settings import configure_process, keep_freed_memory

    configure_process()
    keep_freed_memory()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_run_job(*pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


if __name__ == "__main__":
    main()
