"""Decode photos and scans. Pillow does it."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from importlib import import_module
from typing import BinaryIO

from PIL import Image

from steamrollers.scanner.pictures.file_types import FileType
from steamrollers.scanner.pictures.limits import check_pixels
from steamrollers.scanner.pictures.picture import Picture
from steamrollers.scanner.pictures.pixels import as_rgb, with_square_pixels
from steamrollers.scanner.pictures.tiff import OpenedAt, pages_of

# Opening by class spares us Pillow's own limit, which would refuse a 200 MP phone photo, and which guards the
# rest of the calling program.
_PILLOW_CLASSES = {
    FileType.JPEG: ("PIL.JpegImagePlugin", "JpegImageFile"),
    FileType.PNG: ("PIL.PngImagePlugin", "PngImageFile"),
    FileType.WEBP: ("PIL.WebPImagePlugin", "WebPImageFile"),
    FileType.TIFF: ("PIL.TiffImagePlugin", "TiffImageFile"),
    FileType.AVIF: ("PIL.AvifImagePlugin", "AvifImageFile"),
    FileType.BMP: ("PIL.BmpImagePlugin", "BmpImageFile"),
    FileType.PNM: ("PIL.PpmImagePlugin", "PpmImageFile"),
    FileType.HEIF: ("pillow_heif", "HeifImageFile"),
}
# A JPEG's further pictures are previews and depth maps.
_MAY_HOLD_SEVERAL = (FileType.HEIF, FileType.AVIF, FileType.WEBP, FileType.PNG)
MOST_FRAMES = 10
BLOCK_BYTES = 8 << 20  # a whole photo in one call, during which another thread can load libraries
_ORIENTATION_TAG, _CAMERA_TAGS, _TAKEN_TAG = 0x0112, 0x8769, 0x9003

_warning_filters = threading.Lock()  # all threads share them


@contextmanager
def _without_warnings() -> Iterator[None]:
    """Pillow warns of damaged metadata, which a calling program may have made an error."""
    with _warning_filters, warnings.catch_warnings(action="ignore"):
        yield


def raster_page(file: BinaryIO, file_type: FileType, page: int, long_side: int) -> Picture:
    module_name, class_name = _PILLOW_CLASSES[file_type]
    module = import_module(module_name)
    if file_type is FileType.HEIF:
        module.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    pages = pages_of(file) if file_type is FileType.TIFF else []
    with _without_warnings():
        image = getattr(module, class_name)(OpenedAt(file, pages[page]) if pages else file)
    frames = _frames(image) if file_type in _MAY_HOLD_SEVERAL else 1
    if frames > 1:
        check_pixels(*image.size)  # seeking decodes the frames before
        image.seek(page)
    check_pixels(*image.size)
    stored_side = max(image.size)
    shrink = max(1, stored_side // long_side)
    image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
    image.decodermaxblock = BLOCK_BYTES
    with _pillows_limit_lifted(image):
        image.load()
    return replace(from_pixels(image, long_side, stored_side), pages=len(pages) or frames)


def _frames(image: Image.Image) -> int:
    """How many of its pictures are pages. A longer series is a film of one scene, whose first frame will do."""
    count: int = getattr(image, "n_frames", 1)
    return count if count <= MOST_FRAMES else 1


@contextmanager
def _pillows_limit_lifted(image: Image.Image) -> Iterator[None]:
    """Pillow checks a TIFF's size again as it loads."""
    limit = Image.MAX_IMAGE_PIXELS
    if image.format != FileType.TIFF or limit is None or image.width * image.height <= limit:
        yield
        return
    Image.MAX_IMAGE_PIXELS = None
    try:
        yield
    finally:
        Image.MAX_IMAGE_PIXELS = limit


def from_pixels(image: Image.Image, long_side: int, stored_side: int) -> Picture:
    import numpy as np  # late, so that decoding need not wait for it

    rgb = as_rgb(image, long_side)
    is_whole = max(rgb.size) == stored_side
    return Picture(
        np.asarray(with_square_pixels(rgb, image.info)),
        _orientation(image),
        is_whole=is_whole,
        taken=_taken(image),
    )


def _orientation(image: Image.Image) -> int:
    try:
        with _without_warnings():
            value = image.getexif().get(_ORIENTATION_TAG)
    except Exception:  # damaged metadata is no reason to refuse sound pixels
        return 1
    return value if isinstance(value, int) and 1 <= value <= 8 else 1


def _taken(image: Image.Image) -> datetime | None:
    try:
        with _without_warnings():
            written = image.getexif().get_ifd(_CAMERA_TAGS)[_TAKEN_TAG]
        return datetime.fromisoformat(written[:19].replace(":", "-", 2))
    except Exception:  # missing or damaged
        return None
