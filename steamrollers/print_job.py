"""What is to be printed: an ordinary pad, or a tournament's."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from steamrollers.sheets.pad import Pad
from steamrollers.templates.shapes import Shape

if TYPE_CHECKING:
    from steamrollers.events.event import Event


class PrintJob(NamedTuple):
    pad: Pad
    summary: str
    notes: Sequence[str] = ()
    last_pages: Sequence[Sequence[Shape]] = ()
    event: "Event | None" = None
