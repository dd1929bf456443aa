"""Decode one page of a picture file or PDF, at no more than the size asked for."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from steamrollers.exceptions import MalformedError, SteamrollersError
from steamrollers.i18n import Message
from steamrollers.messages import PhotoMsg
from steamrollers.scanner.core.picture_size import MAX_SIDE_PX, nominal_side
from steamrollers.scanner.decode.file_types import (
    HEAD_BYTES,
    FileType,
    is_pad_file,
    other_picture_name,
    type_of,
)
from steamrollers.scanner.decode.jpeg_end import FILLED_IN, has_all_its_scans, has_end_mark, two_endings
from steamrollers.scanner.decode.picture import (
    Picture,
    Source,
    check_bytes,
    check_pages,
    check_pixels,
)
from steamrollers.scanner.decode.raster import from_pixels, raster_page
from steamrollers.templates.text_file import unreadable

DEFAULT_PX, LARGE_PX = 2000, 4000  # along the longer side: enough for one sheet, and for a table of five

log = logging.getLogger(__name__)


def growing_sizes(source: Source, page: int, usual: Picture) -> Iterator[Picture]:
    """The default size and then, lazily, the large one."""
    yield usual
    if not usual.is_whole:
        yield replace(decode(source, page, LARGE_PX), is_whole=True)


def decode(source: Source, page: int = 0, long_side: int = DEFAULT_PX) -> Picture:
    if not isinstance(source, Path | bytes):
        with _decoder_errors(PhotoMsg.PIXELS_DAMAGED):
            picture = from_pixels(source, long_side, max(source.size))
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
        raise MalformedError(PhotoMsg.EMPTY)
    check_bytes(size)
    if kind := other_picture_name(head):
        raise MalformedError(PhotoMsg.UNSUPPORTED(kind=kind))
    if (file_type := type_of(head)) is FileType.ZIP:
        raise MalformedError(PhotoMsg.IS_AN_ARCHIVE)
    if is_pad_file(head):
        raise MalformedError(PhotoMsg.IS_A_PAD_FILE)
    if file_type is None or file_type is FileType.SHEET_FILE:
        raise MalformedError(PhotoMsg.UNKNOWN_TYPE)
    with _decoder_errors(PhotoMsg.DAMAGED(kind=file_type)):
        if file_type is FileType.PDF:
            return replace(_pdf_page(file, page, long_side), is_whole=long_side >= LARGE_PX)
        if file_type is FileType.JPEG:
            return _jpeg_page(file.read(), long_side)
        return raster_page(file, file_type, page, long_side)


def _jpeg_page(jpeg: bytes, long_side: int) -> Picture:
    def decoded(content: bytes) -> Picture:
        return raster_page(io.BytesIO(content), FileType.JPEG, 0, long_side)

    if has_end_mark(jpeg):
        picture = decoded(jpeg)
        corners = picture.rgb[[0, 0, -1, -1], [0, -1, 0, -1]]
        if not (corners == FILLED_IN).all(1).any():
            return picture
    plain, padded = map(decoded, two_endings(jpeg))
    if (plain.rgb != padded.rgb).any() or not has_all_its_scans(jpeg):
        raise ValueError("it is cut off")
    return plain


@contextmanager
def _decoder_errors(damaged: Message) -> Iterator[None]:
    try:
        yield
    except (SteamrollersError, ImportError):
        raise
    except MemoryError as error:
        raise SteamrollersError(PhotoMsg.OUT_OF_MEMORY) from error
    except Exception as error:  # decoders raise nearly every kind on damaged bytes
        if "password" in str(error).lower():
            raise MalformedError(PhotoMsg.NEEDS_PASSWORD) from error
        raise MalformedError(damaged) from error


def _pdf_page(file: BinaryIO, number: int, long_side: int) -> Picture:
    import numpy as np
    import pypdfium2  # slow to load, so only for PDFs

    with pypdfium2.PdfDocument(file) as document:
        check_pages(len(document))
        page = document[number]
        for scan in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            check_pixels(*scan.get_px_size())
        # Scale to a pixel size, since a scanned page may claim any physical size.
        size = page.get_size()
        bitmap = page.render(
            scale=min(long_side / nominal_side(size), MAX_SIDE_PX / max(size)), rev_byteorder=True
        )
        return Picture(np.array(bitmap.to_numpy()[..., :3]), pages=len(document))
