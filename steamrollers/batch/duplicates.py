"""Find the results of one game that show the same piece of paper, such as a phone's original and its edit."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from steamrollers.batch.executor import Executor
from steamrollers.batch.run import InputSheet, is_photo, with_picture
from steamrollers.scorer.places import Count
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.twins import MOST_COMPARED, SAME_INK, resemble
from steamrollers.store.records import file_digest
from steamrollers.templates.board import COUNTS


def find_duplicates(game: Sequence[InputSheet], executor: Executor) -> Iterator[tuple[int, int]]:
    """The number of each duplicate, and of the best reading of its paper. Typed sheets are never duplicates."""
    read = {
        n: sheet.reading.outcome
        for n, sheet in enumerate(game)
        if is_photo(sheet.input) and isinstance(sheet.reading.outcome, Sheet)
    }
    judge, counted = _Judge(game, executor), list[int]()
    for n in sorted(read, key=lambda n: _merit(read[n]), reverse=True):
        alike = (other for other in counted[-MOST_COMPARED:] if resemble(read[n], read[other]))
        best = next((other for other in alike if judge.are_one_paper(n, other)), None)
        if best is None:
            counted.append(n)
        else:
            yield n, best


def _merit(sheet: Sheet) -> tuple[int, int]:
    """Most sure marks, since a later photo shows more; then fewest doubts."""
    doubted = {place for doubt in sheet.doubts for place in doubt.places}
    points = sum(getattr(sheet, name) for name in COUNTS if Count(name) not in doubted)
    return len(sheet.tracks.keys() - doubted) + sheet.power + points, -len(doubted)


class _Judge:
    """Two players can make the same marks, so only the same bytes or the same strokes prove anything."""

    def __init__(self, game: Sequence[InputSheet], executor: Executor) -> None:
        self._game, self._executor = game, executor
        self._pictures: dict[int, bytes] = {}

    def are_one_paper(self, first: int, second: int) -> bool:
        one, other = self._game[first], self._game[second]
        if one.page == other.page and _have_the_same_bytes(one.input.content, other.input.content):
            return one.number == other.number
        design = one.reading.design
        if design is None or type(design) is not type(other.reading.design):
            return False
        from steamrollers.scanner.same_ink import ink_likeness

        return (ink_likeness(self._picture(first), self._picture(second), design) or 0) >= SAME_INK

    def _picture(self, n: int) -> bytes:
        if n not in self._pictures:
            jpeg = with_picture(self._game[n], self._executor).jpeg
            self._pictures[n] = jpeg.read_bytes() if jpeg else b""
        return self._pictures[n]


def _have_the_same_bytes(one: object, other: object) -> bool:
    if isinstance(one, Path) and isinstance(other, Path):
        return one == other or file_digest(one) == file_digest(other) != ""
    return one is other or (isinstance(one, bytes) and one == other)
