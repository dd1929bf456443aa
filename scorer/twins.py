"""Whether two readings may be of one piece of paper, going by their marks."""

from collections.abc import Hashable

from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS

FEW_PIECES = 4  # sheets with no more can nearly match by chance
LEAST_SHARED_TRACK = 2 / 3
FINGERPRINTS = 3
MOST_COMPARED = 60  # sheets; a folder with more is no game, and gets a warning of its own

# Correlations of two photos' ink. Lower ones ask less often, and take a copy for a retake sooner.
# `benchmarks.same_paper` measures both sides.
SAME_INK, SIMILAR_INK = 0.6, 0.35


def are_twins(one: Sheet, other: Sheet) -> bool:
    """Alike, but for one misread mark if either has a doubt, and for cards, which are often tapped in."""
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
    needed = LEAST_SHARED_TRACK * (fewer if fewer > FEW_PIECES else more)
    return one.map.regions == other.map.regions and shared > 0 and shared >= needed


def may_be_one_paper(one: Sheet, other: Sheet) -> bool:
    """For two with the same ticket, which are one paper unless a page was printed twice."""
    return not (one.tracks and other.tracks) or resemble(one, other) or may_be_earlier(one, other)


def fingerprints(sheet: Sheet) -> list[Hashable]:
    """Two readings of one paper share at least one, unless they differ in three hexes or more."""
    parts: list[set[object]] = [set() for _ in range(FINGERPRINTS)]
    for at, piece in sheet.tracks.items():
        parts[(at.column + at.row) % FINGERPRINTS].add((at, piece))
    return [frozenset(part) for part in parts if part]


def may_be_earlier(one: Sheet, other: Sheet) -> bool:
    """One has too little track to tell by, and all of it is on the other. Or neither has any."""
    fewer, more = sorted((one.tracks, other.tracks), key=len)
    return len(fewer) <= FEW_PIECES and fewer.items() <= more.items() and bool(fewer) == bool(more)
