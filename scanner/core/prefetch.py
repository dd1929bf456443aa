"""Warm caches in a background thread. Importing this loads no library."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def prefetch(prepare: Callable[[], object]) -> Iterator[None]:
    """If `prepare` fails, or threads are unavailable, the work is simply done on demand."""

    def quietly() -> None:
        with suppress(Exception):  # whoever needs it meets the error again, and reports it
            prepare()

    helper = threading.Thread(target=quietly)
    with suppress(RuntimeError):
        helper.start()
    try:
        yield
    finally:
        if helper.is_alive():
            helper.join()  # a program that forked during an import would hang
