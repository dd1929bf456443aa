"""One player's finished sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from templates.board import Barriers, Map
from templates.hexes import Hex, Piece


@dataclass(frozen=True)
class Doubt:
    where: str  # a hex, a barrier, "engine", "deliveries", "bonus", "penalty" or "sheet"
    why: str


@dataclass(frozen=True)
class Sheet:
    map: Map
    barriers: Barriers = frozenset()
    tracks: Mapping[Hex, Piece] = field(default_factory=dict)
    engine: frozenset[int] = frozenset()
    deliveries: int = 0
    bonus: int = 0
    penalty: int = 0
    player: str | None = None
    doubts: tuple[Doubt, ...] = ()

    @property
    def power(self) -> int:
        return len(self.engine)

    def with_track(self, at: Hex, piece: Piece | None) -> "Sheet":
        tracks = {there: laid for there, laid in self.tracks.items() if there != at}
        return replace(self, tracks=tracks if piece is None else tracks | {at: piece})

    def with_count(self, name: str, count: int) -> "Sheet":
        changes: dict[str, Any] = {name: count}
        return replace(self, **changes)
