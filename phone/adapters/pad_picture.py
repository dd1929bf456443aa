"""Stands in for `render.pad_picture`, for the preview of a pad."""

import struct
import zlib

import pypdfium2

_EIGHT_BIT_RGB = bytes([8, 2, 0, 0, 0])
_UNFILTERED = b"\0"
_FASTEST = 1


def first_page(pdf: bytes, long_side_px: int) -> bytes:
    """As a PNG."""
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        bitmap = page.render(
            scale=long_side_px / max(page.get_size()),
            force_bitmap_format=pypdfium2.raw.FPDFBitmap_BGR,
            rev_byteorder=True,
        )
        pixels, starts = bytes(bitmap.buffer), range(0, bitmap.height * bitmap.stride, bitmap.stride)
    rows = b"".join(_UNFILTERED + pixels[start : start + 3 * bitmap.width] for start in starts)
    header = struct.pack(">II", bitmap.width, bitmap.height) + _EIGHT_BIT_RGB
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, _FASTEST), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(_framed, chunks))


def _framed(chunk: bytes) -> bytes:
    return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
