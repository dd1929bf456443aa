"""A file's pages as pixels, no larger than the reader asks for."""

import io
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from steamrollers.scanner.pictures.file_types import (
    HEAD_BYTES,
    SAVE_AS,
    FileType,
    cannot_read,
    is_pad_file,
    other_picture_name,
    type_of,
)
from steamrollers.scanner.pictures.limits import check_bytes
from steamrollers.scanner.pictures.picture import Picture, Source
from steamrollers.scanner.pictures.raster import from_pixels, raster_page
from steamrollers.templates.errors import MalformedError, SteamrollersError
from steamrollers.templates.text_file import unreadable

USUAL_PX, LARGE_PX = 2000, 4000  # along the longer side: enough for one sheet, and for a table of five
_AGAIN = "Copy it again, or take another picture."

log = logging.getLogger(__name__)


def growing_sizes(source: Source, page: int, usual: Picture) -> Iterator[Picture]:
    """The usual size, and then, if it is asked for, the large one."""
    yield usual
    if not usual.is_whole:
        yield replace(decode(source, page, LARGE_PX), is_whole=True)


def decode(source: Source, page: int = 0, long_side: int = USUAL_PX) -> Picture:
    if not isinstance(source, Path | bytes):
        with _decoder_errors("picture"):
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
        raise MalformedError(f"The file is empty. {_AGAIN}")
    check_bytes(size)
    if kind := other_picture_name(head):
        raise cannot_read(kind)
    if (file_type := type_of(head)) is FileType.ZIP:
        raise MalformedError(
            "This is a ZIP archive. Send the photos that are in it, or import it, if the phone app made it."
        )
    if is_pad_file(head):
        raise MalformedError(
            "This is a pad file, and no picture. Choose it under Pads and maps, or use score PHOTOS --pad FILE."
        )
    if file_type is None or file_type is FileType.SHEET_FILE:
        raise MalformedError(f"This is not a picture, PDF or sheet file. {SAVE_AS}")
    with _decoder_errors(f"{file_type} file"):
        if file_type is FileType.PDF:
            from steamrollers.scanner.pictures.pdf import pdf_page  # slow to load

            return replace(pdf_page(file, page, long_side), is_whole=long_side >= LARGE_PX)
        return raster_page(file, file_type, page, long_side)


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
