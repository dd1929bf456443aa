"""Find the results that show the same piece of paper, such as a phone's original and its edit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from steamrollers.batch.executor import Executor
from steamrollers.batch.run import InputSheet, is_photo, with_picture
from steamrollers.scorer.places import Count
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.twins import MOST_COMPARED, SAME_INK, fingerprints, may_be_one_paper, resemble
from steamrollers.store.records import file_digest
from steamrollers.templates.board import COUNTS

MOST_TRIED_A_FINGERPRINT = 3  # keeps the cost in line, though many players draw the same track


class Duplicate(NamedTuple):
    """Both are numbers among the sheets."""

    own: int
    best: int  # the reading that counts
    is_disputed: bool = False  # it has the ticket, but not the track


class Papers:
    """Two players can make the same marks, so only the same ticket, bytes or strokes prove anything."""

    def __init__(self, sheets: Sequence[InputSheet], executor: Executor) -> None:
        self._sheets, self._executor = sheets, executor
        outcomes = enumerate(sheet.reading.outcome for sheet in sheets)
        self._read = {n: outcome for n, outcome in outcomes if isinstance(outcome, Sheet)}
        self._pictures: dict[int, bytes] = {}
        self._digest = cache(file_digest)

    def duplicates(self, game: Iterable[int]) -> Iterator[Duplicate]:
        """Typed sheets are never duplicates."""
        read = sorted((n for n in game if n in self._read), key=lambda n: _merit(self._read[n]), reverse=True)
        yield from self._by_ticket([n for n in read if self._read[n].ticket])
        yield from self._by_looks([n for n in read if self._is_plain_photo(n)])

    def _by_ticket(self, best_first: Sequence[int]) -> Iterator[Duplicate]:
        """A sheet file comes before any photo, since it may hold corrections."""

        def is_played_file(n: int) -> bool:
            return not is_photo(self._sheets[n].input) and self._read[n].has_marks

        holders: dict[object, int] = {}
        for n in sorted(best_first, key=is_played_file, reverse=True):
            sheet = self._read[n]
            best = holders.setdefault(sheet.ticket and sheet.ticket.seat_key, n)
            if best != n and is_photo(self._sheets[n].input):
                yield Duplicate(n, best, not may_be_one_paper(sheet, self._read[best]))

    def _by_looks(self, best_first: Sequence[int]) -> Iterator[Duplicate]:
        counted: list[int] = []
        for n in best_first:
            best = next((other for other in counted[-MOST_COMPARED:] if self._are_one_paper(n, other)), None)
            if best is None:
                counted.append(n)
            else:
                yield Duplicate(n, best)

    def in_two_games(self, games: Iterable[Iterable[int]]) -> Iterator[tuple[int, int]]:
        """Pairs of an earlier and a later game's sheet. `games` are without their duplicates."""
        earlier: dict[object, list[int]] = defaultdict(list)
        for game in games:
            own = [(n, fingerprints(self._read[n])) for n in game if self._is_plain_photo(n)]
            for n, keys in own:
                tried = dict.fromkeys(o for key in keys for o in earlier[key][-MOST_TRIED_A_FINGERPRINT:])
                if (
                    first := next((other for other in tried if self._are_one_paper(n, other)), None)
                ) is not None:
                    yield first, n
            for n, keys in own:
                for key in keys:
                    earlier[key].append(n)

    def _is_plain_photo(self, n: int) -> bool:
        return n in self._read and is_photo(self._sheets[n].input) and not self._read[n].ticket

    def _are_one_paper(self, first: int, second: int) -> bool:
        marks, other_marks = self._read[first], self._read[second]
        if not (resemble(marks, other_marks) or marks == other_marks):
            return False
        one, other = self._sheets[first], self._sheets[second]
        if one.page == other.page and self._have_the_same_bytes(one.input.content, other.input.content):
            return one.number == other.number
        design = one.reading.design
        if design is None or type(design) is not type(other.reading.design) or not marks.tracks:
            return False
        from steamrollers.scanner.same_ink import ink_likeness

        return (ink_likeness(self._picture(first), self._picture(second), design) or 0) >= SAME_INK

    def _picture(self, n: int) -> bytes:
        if jpeg := self._sheets[n].reading.jpeg:
            return jpeg.read_bytes()
        if n not in self._pictures:
            if len(self._pictures) > MOST_COMPARED:
                del self._pictures[next(iter(self._pictures))]
            jpeg = with_picture(self._sheets[n], self._executor).jpeg
            self._pictures[n] = jpeg.read_bytes() if jpeg else b""
        return self._pictures[n]

    def _have_the_same_bytes(self, one: object, other: object) -> bool:
        if isinstance(one, Path) and isinstance(other, Path):
            return one == other or self._digest(one) == self._digest(other) != ""
        return one is other or (isinstance(one, bytes) and one == other)


def _merit(sheet: Sheet) -> tuple[int, int]:
    """Most sure marks, since a later photo shows more; then fewest doubts."""
    doubted = {place for doubt in sheet.doubts for place in doubt.places}
    points = sum(getattr(sheet, name) for name in COUNTS if Count(name) not in doubted)
    return len(sheet.tracks.keys() - doubted) + sheet.power + points, -len(doubted)
