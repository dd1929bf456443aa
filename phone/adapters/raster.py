"""Stands in for `scanner.pictures.raster`. The browser decodes the picture, and shrinks it as it does so."""

from typing import BinaryIO, NoReturn

import browser
import numpy as np

from phone.wanted import Lack, Wanted
from steamrollers.scanner.pictures.file_types import FileType
from steamrollers.scanner.pictures.limits import check_pixels
from steamrollers.scanner.pictures.picture import Picture
from steamrollers.templates.errors import MalformedError
from steamrollers.templates.pad_file import jpeg_size

_EVERY_BROWSERS = (FileType.JPEG, FileType.PNG, FileType.WEBP, FileType.BMP)
_HOW_TO_GET_A_JPEG = (
    "Use Take a photo, or save it as a JPEG. On an iPhone, choose Most Compatible for the camera."
)
_START_OF_SCAN, _END_OF_IMAGE = 0xDA, b"\xff\xd9"


def raster_page(file: BinaryIO, file_type: FileType, _page: int, long_side: int) -> Picture:
    content = file.read()
    if file_type is FileType.TIFF:  # Safari would show its first page, and leave the others out in silence
        raise MalformedError("A TIFF cannot be read on the phone. Save it as a PDF or a JPEG.")
    if _is_cut_off(content, file_type):
        raise ValueError("it is cut off")  # a browser would fill the rest in
    key = f"{hash(content)} {long_side}"
    if not (decoded := browser.takeDecoded(key)):
        photo = {"bytes": content, "type": f"image/{file_type.lower()}", "jpegSize": jpeg_size(content)}
        raise Wanted(Lack.PIXELS, photo | {"key": key, "side": long_side})
    check_pixels(*decoded.storedSize)
    if not decoded.rgb and file_type in _EVERY_BROWSERS:
        raise ValueError("the browser could not decode it")
    if not decoded.rgb:
        raise MalformedError(f"This browser cannot open this {file_type} file. {_HOW_TO_GET_A_JPEG}")
    rgb = np.empty((decoded.height, decoded.width, 3), np.uint8)
    decoded.rgb.assign_to(rgb)
    browser.release(decoded.rgb.buffer)
    return Picture(rgb, decoded.orientation, is_whole=decoded.isWhole)


def from_pixels(*_: object) -> NoReturn:
    raise TypeError("There are no Pillow images in a browser.")


def _is_cut_off(content: bytes, file_type: FileType) -> bool:
    if file_type is FileType.PNG:
        return b"IEND" not in content
    if file_type is not FileType.JPEG:
        return False
    at = 2  # past the segments, since a thumbnail among them has an end of its own
    while at + 4 < len(content) and content[at] == 0xFF and content[at + 1] != _START_OF_SCAN:
        at += 1 if content[at + 1] == 0xFF else 2 + int.from_bytes(content[at + 2 : at + 4])
    return content.rfind(_END_OF_IMAGE) < at
