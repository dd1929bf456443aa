"""What a command's exit status says. An error carries its own."""

from collections.abc import Iterable

OK, FAILED, REVIEW, INTERRUPTED = 0, 1, 3, 130


def worst_of(statuses: Iterable[str]) -> int:
    seen = set(statuses)
    return FAILED if "failed" in seen else REVIEW if "review" in seen else OK
