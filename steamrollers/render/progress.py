"""A progress bar on a terminal, and none in a pipe."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from steamrollers.i18n import Text


@contextmanager
def progress_bar(total: int, unit: Text, wanted: bool) -> Iterator[Callable[[float], object]]:
    """Gives a function to call with each amount done."""
    if not (wanted and total and sys.stderr.isatty()):
        yield lambda _: None
        return
    from tqdm import tqdm

    shape = "{percentage:3.0f}%|{bar}| {n:.0f}/{total} {unit} [{elapsed}<{remaining}]"
    with tqdm(total=total, unit=str(unit), leave=False, bar_format=shape) as bar:
        yield lambda done: bar.update(min(done, total - bar.n))
