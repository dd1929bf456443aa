"""A file's pages as pixels, no larger than the reader asks for."""

import io
import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from PIL import Image

from steamrollers.scanner.pictures.file_types import (
    HEAD_BYTES,
    SAVE_AS,
    FileType,
    cannot_read,
    is_pad_file,
    other_picture_name,
    type_of,
)
from steamrollers.scanner.pictures.limits import check_bytes, check_pages, check_pixels
from steamrollers.scanner.pictures.picture import Picture, Source
from steamrollers.scanner.pictures.pixels import as_rgb, with_square_pixels
from steamrollers.scanner.pictures.tiff import OpenedAt, pages_of
from steamrollers.templates.errors import MalformedError, SteamrollersError
from steamrollers.templates.text_file import unreadable

USUAL_PX, LARGE_PX = 2000, 4000  # along the longer side: enough for one sheet, and for a table of five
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
BLOCK_BYTES = 8 << 20  # a whole photo in one call, during which another thread can load libraries
_ORIENTATION_TAG, _CAMERA_TAGS, _TAKEN_TAG = 0x0112, 0x8769, 0x9003
_AGAIN = "Copy it from the phone or scanner again."

_warning_filters = threading.Lock()  # all threads share them
log = logging.getLogger(__name__)


def growing_sizes(source: Source, page: int, usual: Picture) -> Iterator[Picture]:
    """The usual size, and then, if it is asked for, the large one."""
    yield usual
    if not usual.is_whole:
        yield replace(decode(source, page, LARGE_PX), is_whole=True)


def decode(source: Source, page: int = 0, long_side: int = USUAL_PX) -> Picture:
    if isinstance(source, Image.Image):
        with _decoder_errors("picture"):
            picture = _from_pixels(source, long_side, max(source.size))
    else:
        try:
            with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
                picture = _from_file(file, page, long_side)
        except OSError as error:
            raise unreadable(error) from error
    log.info("decoded page %d of %d at %d × %d", page + 1, picture.pages, *picture.rgb.shape[1::-1])
    return picture


def _from_file(file: BinaryIO, page: int, long_side: int) -> Picture:
    head, size = file.read(HEAD_BYTES), file.seek(0, io.SEEK_END)
    file.seek(0)
    if size == 0:
        raise MalformedError(f"The file is empty. {_AGAIN}")
    check_bytes(size)
    if kind := other_picture_name(head):
        raise cannot_read(kind)
    if (file_type := type_of(head)) is FileType.ZIP:
        raise MalformedError("This is a ZIP archive. Send the photos that are in it.")
    if is_pad_file(head):
        raise MalformedError("This is a pad file, and no picture. Use it as in: score PHOTOS --pad FILE.")
    if file_type is None or file_type is FileType.SHEET_FILE:
        raise MalformedError(f"This is not a picture, PDF or sheet file. {SAVE_AS}")
    with _decoder_errors(f"{file_type} file"):
        if file_type is FileType.PDF:
            return _pdf_page(file, page, long_side)
        return _raster_page(file, file_type, page, long_side)


@contextmanager
def _decoder_errors(subject: str) -> Iterator[None]:
    try:
        yield
    except (SteamrollersError, ImportError):
        raise
    except MemoryError as error:
        raise SteamrollersError(
            "There is too little memory to open it. Save it smaller, or use --jobs 1."
        ) from error
    except Exception as error:  # decoders raise nearly every kind on damaged bytes
        if "password" in str(error).lower():
            raise MalformedError("The PDF needs a password. Open it, and save a copy without one.") from error
        raise MalformedError(f"This {subject} is damaged or cut off. {_AGAIN}") from error


@contextmanager
def _without_warnings() -> Iterator[None]:
    """Pillow warns of damaged metadata, which a calling program may have made an error."""
    with _warning_filters, warnings.catch_warnings(action="ignore"):
        yield


def _raster_page(file: BinaryIO, file_type: FileType, page: int, long_side: int) -> Picture:
    module_name, class_name = _PILLOW_CLASSES[file_type]
    module = import_module(module_name)
    if file_type is FileType.HEIF:
        module.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    pages = pages_of(file) if file_type is FileType.TIFF else []
    with _without_warnings():
        image = getattr(module, class_name)(OpenedAt(file, pages[page]) if pages else file)
    check_pixels(*image.size)
    stored_side = max(image.size)
    shrink = max(1, stored_side // long_side)
    image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
    image.decodermaxblock = BLOCK_BYTES
    with _pillows_limit_lifted(image):
        image.load()
    return replace(_from_pixels(image, long_side, stored_side), pages=max(1, len(pages)))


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


def _from_pixels(image: Image.Image, long_side: int, stored_side: int) -> Picture:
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


def _pdf_page(file: BinaryIO, number: int, long_side: int) -> Picture:
    import numpy as np
    import pypdfium2

    with pypdfium2.PdfDocument(file) as document:
        check_pages(len(document))
        page = document[number]
        for scan in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            check_pixels(*scan.get_px_size())
        # By a pixel budget, since a scan's page may claim any size.
        image = page.render(scale=long_side / max(page.get_size()), rev_byteorder=True).to_pil()
        return Picture(np.asarray(image.convert("RGB")), pages=len(document), is_whole=long_side >= LARGE_PX)
