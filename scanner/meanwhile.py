"""Get ready on another core what will be needed in a moment. Importing this loads no library."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def meanwhile(prepare: Callable[[], object]) -> Iterator[None]:
    """It only fills caches. So if it fails, or there are no threads, the work is done when it is needed."""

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
