"""Stands in for `scanner.decode.raster`. The browser decodes the picture, and shrinks it as it does so."""

from typing import BinaryIO, NoReturn

import browser
import numpy as np

from phone.missing_resource import MissingResource, ResourceKind
from steamrollers.exceptions import MalformedError
from steamrollers.messages import PhotoMsg
from steamrollers.scanner.decode.file_types import FileType
from steamrollers.scanner.decode.picture import Picture, check_pixels
from steamrollers.templates.learnt_pad import jpeg_size

_EVERY_BROWSERS = (FileType.JPEG, FileType.PNG, FileType.WEBP, FileType.BMP)


def raster_page(file: BinaryIO, file_type: FileType, _page: int, long_side: int) -> Picture:
    content = file.read()
    if file_type is FileType.TIFF:  # Safari would show its first page, and leave the others out in silence
        raise MalformedError(PhotoMsg.TIFF_ON_PHONE)
    if file_type is FileType.PNG and b"IEND" not in content:
        raise ValueError("it is cut off")  # a browser would fill the rest in
    key = f"{hash(content)} {long_side}"
    if not (decoded := browser.takeDecoded(key)):
        photo = {"bytes": content, "type": f"image/{file_type.lower()}", "jpegSize": jpeg_size(content)}
        raise MissingResource(ResourceKind.PIXELS, photo | {"key": key, "side": long_side})
    check_pixels(*decoded.storedSize)
    if not decoded.rgb and file_type in _EVERY_BROWSERS:
        raise ValueError("the browser could not decode it")
    if not decoded.rgb:
        raise MalformedError(PhotoMsg.BROWSER_CANNOT_OPEN(kind=file_type))
    rgb = np.empty((decoded.height, decoded.width, 3), np.uint8)
    decoded.rgb.assign_to(rgb)
    browser.release(decoded.rgb.buffer)
    return Picture(rgb, decoded.orientation, is_whole=decoded.isWhole)


def from_pixels(*_: object) -> NoReturn:
    raise TypeError("There are no Pillow images in a browser.")
