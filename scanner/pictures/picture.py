"""What the scanner takes, and what decoding makes of it. Importing this loads no library."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from pathlib import Path

    from PIL.Image import Image

    from steamrollers.scanner.canvas import Array

Source: TypeAlias = "Path | bytes | Image"


@dataclass(frozen=True, eq=False)
class Picture:
    """One page of a file. The pixels stay as stored, since sheets are found at any turn."""

    rgb: "Array"
    orientation: int = 1  # EXIF: how a viewer would turn it
    pages: int = 1  # in the whole file
    is_whole: bool = True  # there is no larger size to ask for
    taken: datetime | None = None  # as the camera recorded it
