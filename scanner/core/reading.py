"""What the scanner gives for each sheet. Importing this loads no library."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

from steamrollers.messages import PhotoMsg
from steamrollers.scorer.sheet import Failure, Outcome, Sheet

if TYPE_CHECKING:
    from steamrollers.scanner.core.warp import Warp
    from steamrollers.templates.design import Design

BLANK_PAGE = Failure(PhotoMsg.BLANK_PAGE)
BACK_OF_A_SHEET = Failure(PhotoMsg.BACK_OF_A_SHEET)


class Jpeg(Protocol):
    """JPEG bytes, in memory or in a file. A `Path` qualifies."""

    def read_bytes(self) -> bytes: ...


@dataclass(frozen=True, repr=False)
class JpegInMemory:
    content: bytes

    def read_bytes(self) -> bytes:
        return self.content


@dataclass(frozen=True)
class Reading:
    outcome: Outcome
    # None for a saved sheet, whose design is recovered from its picture.
    design: "Design | None" = field(default=None, compare=False)
    jpeg: Jpeg | None = field(default=None, compare=False)  # the rectified sheet, or else the whole photo

    @property
    def is_unused(self) -> bool:
        """A photographed sheet with no marks, unless someone typed a player's name for it."""
        sheet = self.outcome
        if not isinstance(sheet, Sheet) or sheet.has_marks or (sheet.player and not sheet.ticket):
            return False
        return bool(self.design or self.jpeg)


class PlacedReading(NamedTuple):
    warp: "Warp"  # where in its photo the sheet lies
    reading: Reading
