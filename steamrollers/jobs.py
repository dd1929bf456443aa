"""What a worker process is asked, and what it answers."""

from pathlib import Path
from typing import NamedTuple

from scorer.sheet import Sheet


class Job(NamedTuple):
    path: Path
    page: int = 0
    pictures: Path | None = None  # the folder to leave flattened sheets in


class Found(NamedTuple):
    outcome: Sheet | str  # or why there is none
    picture: Path | None = None


class Page(NamedTuple):
    found: list[Found]
    pages: int = 1  # in the whole file
