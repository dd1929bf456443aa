"""One player's finished sheet, or why there is none."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from steamrollers.scorer.doubts import Doubt
from steamrollers.templates.board import Barriers, Blank, Map
from steamrollers.templates.hexes import Hex, Piece
from steamrollers.templates.ticket import Ticket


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
    ticket: Ticket | None = None

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Sheet":
        """Check a sheet file's keys, and build the sheet. The error names every problem."""
        from steamrollers.scorer.sheet_file import parse_sheet

        return parse_sheet(data)

    def to_data(self) -> dict[str, Any]:
        """The sheet as a sheet file's keys: the inverse of `from_data`."""
        from steamrollers.scorer.hand_built import checked
        from steamrollers.scorer.sheet_file import sheet_to_data

        return sheet_to_data(checked(self))

    @property
    def blank(self) -> Blank:
        return Blank(self.map, self.barriers)

    @property
    def power(self) -> int:
        return len(self.engine)

    @property
    def has_marks(self) -> bool:
        """Inked barriers are none, since they are there before the game."""
        return bool(self.tracks or self.engine or self.deliveries or self.bonus or self.penalty)

    def with_track(self, at: Hex, piece: Piece | None) -> "Sheet":
        tracks = {there: laid for there, laid in self.tracks.items() if there != at}
        return replace(self, tracks=tracks if piece is None else tracks | {at: piece})

    def with_count(self, name: str, count: int) -> "Sheet":
        changes: dict[str, Any] = {name: count}
        return replace(self, **changes)


@dataclass(frozen=True)
class Failure:
    """Stands where a sheet should be, from the step that gave up to the result and the saved file."""

    why: str  # the cause and the remedy


Outcome = Sheet | Failure
