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


class _Collector(logging.Handler):
    """Keeps a job's log, to be sent back with its answer."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[tuple[str, int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append((record.name, record.levelno, self.format(record)))


def _load_our_package() -> None:
    """Putting its folder first on the path would put all that lies beside it ahead of the standard library."""
    spec = importlib.util.spec_from_file_location("steamrollers", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules["steamrollers"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


def _answer(request: bytes, log_level: int) -> bytes:
    log, collector = logging.getLogger("steamrollers"), _Collector()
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
    os.dup2(2, 1)  # so that nothing a library prints gets among the replies
    # Last, so that it finds what the parent would, but nothing of the user's hides a library.
    sys.path += [folder for folder in sys.argv[1:] if folder not in sys.path]
    _load_our_package()
    from steamrollers.batch.tuning import keep_freed_memory, tune_start

    tune_start()
    keep_freed_memory()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_answer(*pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


if __name__ == "__main__":
    main()
