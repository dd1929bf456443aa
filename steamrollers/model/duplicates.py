"""The one answer to "are these two readings of the same piece of paper?"."""

from collections.abc import Hashable
from dataclasses import replace
from enum import Enum, auto
from typing import Protocol

from steamrollers.scanner.core.reading import Jpeg
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import name_key
from steamrollers.templates.board import COUNTS

FEW_PIECES = 4  # sheets with this little track can match by chance
MIN_SHARED_TRACK = 2 / 3
FINGERPRINTS = 3
MAX_COMPARED = 60  # sheets; a folder with more is no game, and gets a warning of its own

# Thresholds on the correlation of two photos' ink. Lowering them risks taking a copy for a retake.
# `benchmarks.same_paper` measures both sides.
SAME_INK, SIMILAR_INK = 0.6, 0.35


class Likeness(Enum):
    SAME = auto()
    MAYBE = auto()
    COPY = auto()  # the same marks, by another hand
    OTHER = auto()


class Paper(Protocol):
    """A sheet of a run or of a saved game. Its picture and its digest may cost time, and are asked for last."""

    @property
    def sheet(self) -> Sheet | None: ...  # None if it failed
    @property
    def first_read(self) -> Sheet | None: ...  # before any correction
    @property
    def jpeg(self) -> Jpeg | None: ...  # None if it was typed
    @property
    def view(self) -> tuple[str, int, int]: ...  # its photo's digest, and its page and number there
    @property
    def is_typed_over(self) -> bool: ...  # its photo failed, and someone entered its marks


def likeness(old: Paper, new: Paper) -> Likeness:
    if not (old.jpeg or new.jpeg):
        return Likeness.OTHER  # typed sheets are nobody's photo
    read = [sheet for sheet in (old.sheet, new.sheet) if sheet]
    if len(read) == 2 and all(sheet.ticket for sheet in read):
        is_same = have_one_ticket(old, new) and _may_be_one_print(*read)
        return Likeness.SAME if is_same else Likeness.OTHER
    looks_alike = _looks_alike(old, new)
    if len(read) == 2 and not (looks_alike or old.is_typed_over) and _contradict(*read):
        return Likeness.OTHER
    is_same_photo = bool(new.view[0]) and old.view[0] == new.view[0]
    if is_same_photo and old.view == new.view and (looks_alike or len(read) < 2 or old.first_read == new.sheet):
        return Likeness.SAME
    if not read or not all(sheet.has_marks or sheet.doubts for sheet in read):
        return Likeness.OTHER
    ink = _ink_likeness(old, new, read[0])
    if ink is not None and ink >= SIMILAR_INK:
        return Likeness.SAME if ink >= SAME_INK else Likeness.MAYBE
    if looks_alike:
        return Likeness.COPY if ink is not None and _is_sure(old) and _is_sure(new) else Likeness.MAYBE
    lacks_marks = old.is_typed_over and new.jpeg and ink is None  # perhaps only its counts were typed
    is_begun = len(read) == 2 and not is_same_photo and _may_be_earlier(*read)
    return Likeness.MAYBE if lacks_marks or is_begun else Likeness.OTHER


def have_one_ticket(one: Paper, other: Paper) -> bool:
    """A ticket says who played in which round. Its seat counts only where a name was not read from it."""
    first, second = (paper.first_read or paper.sheet for paper in (one, other))
    if not (first and second and first.ticket and second.ticket):
        return False
    if one.jpeg and other.jpeg and first.player and second.player:
        is_same_round = (first.ticket.event_key, first.ticket.round) == (
            second.ticket.event_key,
            second.ticket.round,
        )
        return is_same_round and name_key(first.player) == name_key(second.player)
    return first.ticket.seat_key == second.ticket.seat_key


def have_same_marks(one: Sheet, other: Sheet) -> bool:
    """For a warning where no ink was compared. Card points may differ, and one mark if either has a doubt."""
    if not one.tracks or (one.player and other.player and one.player != other.player):
        return False
    hexes = {at for at, _ in one.tracks.items() ^ other.tracks.items()}
    is_full = len(one.tracks) > FEW_PIECES
    compared = ("engine", "deliveries") if is_full else ("engine", *COUNTS)
    boxes = sum(getattr(one, name) != getattr(other, name) for name in compared)
    may_be_misread = bool(one.doubts or other.doubts) and is_full
    return len(hexes) + boxes <= int(may_be_misread)


def resemble(one: Sheet, other: Sheet) -> bool:
    """Most of the track on one is on the other, as after a poor photo, or a few more rounds."""
    shared = len(one.tracks.items() & other.tracks.items())
    fewer, more = sorted((len(one.tracks), len(other.tracks)))
    needed = MIN_SHARED_TRACK * (fewer if fewer > FEW_PIECES else more)
    return one.map.regions == other.map.regions and shared > 0 and shared >= needed


def is_from_a_corrected_pad(old: Sheet, new: Sheet) -> bool:
    """Its map differs, yet most of its cities have stayed."""
    if new.map.built_in or old.map.regions == new.map.regions:
        return False
    return len(old.map.cities.keys() & new.map.cities.keys()) > len(new.map.cities) / 2


def fingerprints(sheet: Sheet) -> list[Hashable]:
    """Hash keys for finding duplicates. Two readings that differ in under three hexes share at least one."""
    parts: list[set[object]] = [set() for _ in range(FINGERPRINTS)]
    for at, piece in sheet.tracks.items():
        parts[(at.column + at.row) % FINGERPRINTS].add((at, piece))
    return [frozenset(part) for part in parts if part]


def _looks_alike(old: Paper, new: Paper) -> bool:
    if not (now := new.sheet):
        return False
    earlier = (sheet for sheet in (old.sheet, old.first_read) if sheet)
    return any(
        resemble(replace(s, map=now.map) if is_from_a_corrected_pad(s, now) else s, now) for s in earlier
    )


def _contradict(one: Sheet, other: Sheet) -> bool:
    """Whether each has sure track that the other surely lacks, and much of it. Then no ink need be compared."""
    doubts = (*one.doubts, *other.doubts)
    if any(doubt.kind in (DoubtKind.BLURRED, DoubtKind.TINY) for doubt in doubts):
        return False
    doubted = {place for doubt in doubts for place in doubt.places}
    first, second = ({laid for laid in s.tracks.items() if laid[0] not in doubted} for s in (one, other))
    disputed = min(len(first - second), len(second - first))
    return disputed > max(1, (1 - MIN_SHARED_TRACK) * min(len(first), len(second)))


def _is_sure(paper: Paper) -> bool:
    """Whether it has enough track, and was read without a doubt. Then its ink was seen well too."""
    sheet, first_read = paper.sheet, paper.first_read
    if sheet is None or paper.is_typed_over or len(sheet.tracks) <= FEW_PIECES:
        return False
    return not (sheet.doubts or (first_read and first_read.doubts))


def _may_be_one_print(one: Sheet, other: Sheet) -> bool:
    """For sheets with the same ticket. They are one paper unless the page was printed twice."""
    return not (one.tracks and other.tracks) or resemble(one, other) or _may_be_earlier(one, other)


def _may_be_earlier(one: Sheet, other: Sheet) -> bool:
    """Whether one may be an early photo of the other: it has little track, and all of it is on the other."""
    fewer, more = sorted((one.tracks, other.tracks), key=len)
    return len(fewer) <= FEW_PIECES and fewer.items() <= more.items() and bool(fewer) == bool(more)


def _ink_likeness(old: Paper, new: Paper, either: Sheet) -> float | None:
    if not (old.jpeg and new.jpeg):
        return None
    from steamrollers.scanner.compare import ink_likeness
    from steamrollers.scanner.core.saved_picture import design_of_picture

    design, new_design = design_of_picture(old.jpeg, either.blank), design_of_picture(new.jpeg, either.blank)
    if not (design and new_design):
        return None
    if type(design) is not type(new_design):
        return 0
    if design.frame.picture_area != new_design.frame.picture_area:  # perhaps one pad, learnt twice
        return None
    try:
        return ink_likeness(old.jpeg.read_bytes(), new.jpeg.read_bytes(), design)
    except OSError:
        return None
