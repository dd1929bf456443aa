"""Name each input's game, and find the sheets of a run that show one piece of paper."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from os.path import realpath
from pathlib import Path

from steamrollers.batch.executor import Executor
from steamrollers.batch.inputs import Input
from steamrollers.batch.reading import InputSheet, is_photo, picture_bytes
from steamrollers.files.names import digest, file_digest
from steamrollers.model.duplicates import MAX_COMPARED, Likeness, fingerprints, have_one_ticket, likeness
from steamrollers.model.result import Origin
from steamrollers.scanner.core.reading import Jpeg
from steamrollers.scorer.places import Count
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS
from steamrollers.templates.ticket import Ticket

IN_MEMORY = "(in memory)"  # the game of all inputs that are in no folder
MAX_TRIED_A_FINGERPRINT = 3  # keeps the cost linear, even if many players draw the same track


class GameNames:
    """A game is named after its folder or its file. All spellings of one path give one name."""

    def __init__(self) -> None:
        self._first_spellings: dict[str, str] = {}

    def of(self, entry: Input, game_per: str) -> str:
        path, fallback = (entry.folder, IN_MEMORY) if game_per == "folder" else (entry.path, entry.name)
        return self._first_spellings.setdefault(realpath(path), str(path)) if path else fallback


class Rereader:
    """Gives the pictures and digests that a comparison turns out to need."""

    def __init__(self, executor: Executor) -> None:
        self.picture = lru_cache(MAX_COMPARED + 1)(lambda paper: picture_bytes(paper.read, executor))
        self.digest = lru_cache(MAX_COMPARED + 1)(file_digest)


@dataclass(eq=False)
class RunSheet:
    """One of a run's sheets, as a `Paper`."""

    read: InputSheet
    rereader: Rereader
    is_typed_over = False

    @property
    def sheet(self) -> Sheet | None:
        return outcome if isinstance(outcome := self.read.reading.outcome, Sheet) else None

    first_read = sheet

    @property
    def ticket(self) -> Ticket | None:
        return self.sheet.ticket if self.sheet else None

    @property
    def is_photo(self) -> bool:
        return is_photo(self.read.input)

    @property
    def jpeg(self) -> Jpeg | None:
        return self.read.reading.jpeg or (self if self.is_photo else None)

    def read_bytes(self) -> bytes:
        return self.rereader.picture(self)

    @cached_property
    def view(self) -> tuple[str, int, int]:
        content = self.read.input.content
        if isinstance(content, Path):
            photo = self.rereader.digest(content)
        else:
            photo = digest(content) if isinstance(content, bytes) else ""
        return photo, self.read.page or 0, self.read.number or 0

    @property
    def origin(self) -> Origin:
        return Origin(self.read.input.name, self.read.page, self.read.number)


@dataclass
class Comparison:
    repeats: dict[RunSheet, RunSheet] = field(default_factory=dict)  # a duplicate: the reading that counts
    verdicts: dict[tuple[RunSheet, RunSheet], Likeness] = field(default_factory=dict)  # on look-alikes
    rivals: dict[RunSheet, RunSheet] = field(default_factory=dict)  # another paper with a better one's ticket


def compare_papers(game: Iterable[RunSheet]) -> Comparison:
    """Only a photo can be a duplicate. A sheet file comes before any, since it may hold corrections."""
    read, found = [paper for paper in game if paper.sheet], Comparison()
    if len(read) < 2 or not any(paper.is_photo for paper in read):
        return found
    counted: list[RunSheet] = []
    for paper in sorted(read, key=_quality, reverse=True):
        others = (other for other in counted[-MAX_COMPARED:] if other.is_photo or paper.is_photo)
        verdicts = {other: likeness(other, paper) for other in others}
        best = next((other for other, verdict in verdicts.items() if verdict is Likeness.SAME), None)
        if best and paper.is_photo:
            found.repeats[paper] = best
        elif paper.is_photo and (holder := next((o for o in verdicts if have_one_ticket(o, paper)), None)):
            found.rivals[paper] = holder
        else:
            counted.append(paper)
            found.verdicts |= {(other, paper): v for other, v in verdicts.items() if v is not Likeness.OTHER}
    return found


def in_two_games(games: Sequence[Sequence[RunSheet]]) -> Iterator[tuple[RunSheet, RunSheet]]:
    """Pairs of an earlier and a later game's photo. `games` are without their duplicates."""
    earlier: dict[object, list[RunSheet]] = defaultdict(list)
    for game in games if len(games) > 1 else ():
        own = [(p, fingerprints(p.sheet)) for p in game if p.is_photo and p.sheet and not p.sheet.ticket]
        for paper, keys in own:
            tried = dict.fromkeys(other for key in keys for other in earlier[key][-MAX_TRIED_A_FINGERPRINT:])
            if first := next((other for other in tried if likeness(other, paper) is Likeness.SAME), None):
                yield first, paper
        for paper, keys in own:
            for key in keys:
                earlier[key].append(paper)


def _quality(paper: RunSheet) -> tuple[bool, int, int]:
    """Played sheet files; then most undoubted marks, since a later photo shows more; then fewest doubts."""
    sheet = paper.sheet
    assert sheet
    doubted = {place for doubt in sheet.doubts for place in doubt.places}
    points = sum(getattr(sheet, name) for name in COUNTS if Count(name) not in doubted)
    marks = len(sheet.tracks.keys() - doubted) + sheet.power + points
    return sheet.has_marks and not paper.is_photo, marks, -len(doubted)
