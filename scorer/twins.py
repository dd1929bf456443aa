"""Whether two readings may be of one piece of paper, going by their marks."""

from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS

FEW_PIECES = 4  # sheets with no more can nearly match by chance


def are_twins(one: Sheet, other: Sheet) -> bool:
    """Alike, but for one misread mark if either has a doubt."""
    if not one.tracks or (one.player and other.player and one.player != other.player):
        return False
    hexes = {at for at, _ in one.tracks.items() ^ other.tracks.items()}
    boxes = sum(getattr(one, name) != getattr(other, name) for name in ("engine", *COUNTS))
    may_be_misread = bool(one.doubts or other.doubts) and len(one.tracks) > FEW_PIECES
    return len(hexes) + boxes <= int(may_be_misread)
