"""What the scanner gives for each sheet. Importing this loads no library."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from steamrollers.scorer.sheet import Failure, Outcome, Sheet

if TYPE_CHECKING:
    from steamrollers.scanner.warp import Warp
    from steamrollers.templates.design import Design

BLANK_PAGE = Failure(
    "There is no sheet in this picture: it is blank. Photograph or scan the side that was played on."
)
BACK_OF_A_SHEET = Failure("There is no sheet in this picture, only the back of one. Turn the paper over.")


class Jpeg(Protocol):
    """A picture's bytes, wherever they wait: in memory, or in a file such as a `Path`."""

    def read_bytes(self) -> bytes: ...


@dataclass(frozen=True, repr=False)
class JpegInMemory:
    content: bytes

    def read_bytes(self) -> bytes:
        return self.content


@dataclass(frozen=True)
class Reading:
    outcome: Outcome
    design: "Design | None" = None  # that the sheet was printed in; a saved one leaves that to its picture
    jpeg: Jpeg | None = None  # the flattened sheet, covering its frame's picture area; or else the photo

    @property
    def is_unused(self) -> bool:
        """A photographed sheet with no mark on it. A name that someone typed for it makes it a player's."""
        sheet = self.outcome
        if not isinstance(sheet, Sheet) or sheet.has_marks or (sheet.player and not sheet.ticket):
            return False
        return bool(self.design or self.jpeg)


class PlacedReading(NamedTuple):
    warp: "Warp"  # where in its photo the sheet lies
    reading: Reading
