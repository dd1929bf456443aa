"""A decoded picture, and the limits checked before decoding. Importing this loads no library."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, TypeAlias

from steamrollers.exceptions import MalformedError
from steamrollers.messages import PhotoMsg

if TYPE_CHECKING:
    from pathlib import Path

    from PIL.Image import Image

    from steamrollers.scanner.core.canvas import Array

Source: TypeAlias = "Path | bytes | Image"
MAX_PIXELS = 250_000_000
MAX_FILE_BYTES = 200_000_000
MAX_PAGES = 500
# By EXIF orientation: quarter turns anticlockwise, and whether to mirror after them.
_QUARTER_TURNS, _MIRRORED = {1: 0, 2: 0, 3: 2, 4: 2, 5: 3, 6: 3, 7: 1, 8: 1}, (2, 4, 5, 7)


@dataclass(frozen=True, eq=False)
class Picture:
    """One page of a file. Pixels are not rotated, since sheets are found at any angle."""

    rgb: "Array"
    orientation: int = 1  # EXIF: how a viewer would turn it
    pages: int = 1  # in the whole file
    is_whole: bool = True  # there is no larger size to ask for
    taken: datetime | None = None  # as the camera recorded it


def check_bytes(count: int) -> None:
    if count > MAX_FILE_BYTES:
        raise MalformedError(PhotoMsg.FILE_TOO_LARGE)


def check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise MalformedError(PhotoMsg.TOO_MANY_PAGES(count=count, limit=MAX_PAGES))


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise MalformedError(PhotoMsg.TOO_MANY_PIXELS(width=width, height=height))


def exif_transpose(picture: Picture, long_side: int) -> "Array":
    """Upright, and shrunk to at most `long_side`."""
    import cv2
    import numpy as np

    rgb, zoom = picture.rgb, long_side / max(picture.rgb.shape[:2])
    if zoom < 1:
        size = [max(1, round(side * zoom)) for side in rgb.shape[1::-1]]
        rgb = cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)
    turned = np.rot90(rgb, _QUARTER_TURNS[picture.orientation])
    return np.ascontiguousarray(turned[:, ::-1] if picture.orientation in _MIRRORED else turned)
