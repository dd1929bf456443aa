"""Whether two readings may be of one piece of paper, going by their marks."""

from collections.abc import Hashable

from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS

FEW_PIECES = 4  # sheets with this little track can match by chance
MIN_SHARED_TRACK = 2 / 3
FINGERPRINTS = 3
MAX_COMPARED = 60  # sheets; a folder with more is no game, and gets a warning of its own

# Thresholds on the correlation of two photos' ink. Lowering them risks taking a copy for a retake.
# `benchmarks.same_paper` measures both sides.
SAME_INK, SIMILAR_INK = 0.6, 0.35


def have_same_marks(one: Sheet, other: Sheet) -> bool:
    """Equal, except in card points, which are often entered by hand, and in one mark if either has a doubt."""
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


def may_be_one_paper(one: Sheet, other: Sheet) -> bool:
    """For sheets with the same ticket. They are one paper unless the page was printed twice."""
    return not (one.tracks and other.tracks) or resemble(one, other) or may_be_earlier(one, other)


def fingerprints(sheet: Sheet) -> list[Hashable]:
    """Hash keys for finding duplicates. Two readings that differ in under three hexes share at least one."""
    parts: list[set[object]] = [set() for _ in range(FINGERPRINTS)]
    for at, piece in sheet.tracks.items():
        parts[(at.column + at.row) % FINGERPRINTS].add((at, piece))
    return [frozenset(part) for part in parts if part]


def may_be_earlier(one: Sheet, other: Sheet) -> bool:
    """Whether one may be an early photo of the other: it has little track, and all of it is on the other."""
    fewer, more = sorted((one.tracks, other.tracks), key=len)
    return len(fewer) <= FEW_PIECES and fewer.items() <= more.items() and bool(fewer) == bool(more)
