"""`Design`: the one value that says what is printed where. The printer, reader and overlays all use it.

Lengths are in units, y down from the frame's top left corner. A unit is about a millimetre on half an A4 page.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from steamrollers.templates.board import Blank
from steamrollers.templates.geometry import MapLayout, Rect
from steamrollers.templates.shapes import BLACK, WHITE, Colour, Outline, Shape
from steamrollers.templates.ticket import Ticket

INKS = ("colour", "grey", "saver")
SIXTH_COLOURS = ("both", "purple", "green")
_SEAM = 0.02  # white cells overlap by this, so that no line shows between them


class Look(NamedTuple):
    """How a design is inked. Its code does not say, so the reader must cope with every look."""

    ink: str = "colour"
    sixth: str = "both"  # the colour of city 6: the first boxes have purple cubes, and the retail one green
    is_expected: bool = False  # as the reader expects it, which suits the sheets of every release


DEFAULT_LOOK, EXPECTED_LOOK = Look(), Look(is_expected=True)


class Caption(NamedTuple):
    """The words that differ from sheet to sheet, in characters that the font has."""

    game: str
    map_name: str  # left out if there is a ticket
    player: str = ""


class Marker(NamedTuple):
    rect: Rect
    pattern: int  # its 4 x 4 inner cells, row by row from the highest bit, 1 for white

    @property
    def cells(self) -> list[list[bool]]:
        """Six rows of six cells, the black border included; True is white."""
        bits = [bit == "1" for bit in f"{self.pattern:016b}"]
        inner = [[False, *bits[start : start + 4], False] for start in range(0, 16, 4)]
        return [[False] * 6, *inner, [False] * 6]

    def art(self, dark: Colour = BLACK) -> Iterator[Shape]:
        left, top, width, _ = self.rect
        size = width / 6
        yield Outline(self.rect.corners, dark)
        for row, cells in enumerate(self.cells):
            for column in (column for column, is_white in enumerate(cells) if is_white):
                cell = Rect(left + column * size, top + row * size, size, size)
                yield Outline(cell.grown(_SEAM).corners, WHITE)


@dataclass(frozen=True, eq=False)
class Frame:
    """The part of a design that is the same whatever the map, and so is known before the code is read."""

    width: float
    height: float
    picture_area: Rect  # what a flattened picture covers
    map_area: Rect
    name: Rect
    notes: Rect  # the whole row of sums
    sums: Mapping[str, Rect]  # its fields
    boxes: Mapping[str, tuple[Rect, ...]]  # the engine's and each count's, in marking order
    wheels: tuple[Rect, ...]  # numbered wheels by the engine boxes, which some players mark instead
    markers: tuple[Marker, ...]
    code: Rect
    art: Callable[[Look], Iterable[Shape]]
    varying: tuple[Rect, ...] = ()  # areas whose print, such as a caption, the QR code does not determine
    is_turned: bool = False  # a quarter clockwise from how its player holds it

    @property
    def outline(self) -> Rect:
        return Rect(0, 0, self.width, self.height)


@dataclass(frozen=True)
class Design(ABC):
    """One blank as it looks on paper. It is small, and is compared, hashed and pickled by value."""

    blank: Blank

    is_learnt: ClassVar[bool] = False  # whether it is known only from a picture of a blank

    @property
    @abstractmethod
    def frame(self) -> Frame: ...

    @property
    @abstractmethod
    def layout(self) -> MapLayout: ...

    @abstractmethod
    def map_art(self, look: Look = DEFAULT_LOOK) -> Iterable[Shape]:
        """The hexes, cities and towns, with the letters and numbers round them."""

    @abstractmethod
    def barrier_art(self, look: Look = DEFAULT_LOOK) -> Iterable[Shape]: ...


@dataclass(frozen=True)
class PageFormat(Design):
    """A design that we print, and that its code names. Each subclass is one numbered format."""

    ticket: Ticket | None = None  # format 1 has no room for one
    player: str = ""  # the ticket's holder

    NUMBER: ClassVar[int]
    FRAME: ClassVar[Frame]
    SITE_CODE: ClassVar[Rect | None] = None  # where the code of a web address goes

    @property
    def frame(self) -> Frame:
        return self.FRAME

    @classmethod
    @abstractmethod
    def from_code(cls, code: bytes) -> Self: ...

    @abstractmethod
    def to_code(self) -> bytes: ...

    @abstractmethod
    def caption_art(self, caption: Caption, look: Look) -> Iterable[Shape]: ...

    def reader_art(self, site: str | None, event: str, look: Look) -> Iterable[Shape]:
        """The note that names the scoring program or site, and the event."""
        return ()
