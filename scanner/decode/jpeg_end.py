"""Some phones write a whole JPEG with no end mark, or with data of their own in its place."""

import re
from collections.abc import Iterator

END_OF_IMAGE = b"\xff\xd9"
FILLED_IN = 128  # the grey that a decoder gives where the data stops short of an end mark
_START_OF_SCAN, _PROGRESSIVE = 0xDA, 0xC2
_COEFFICIENTS, _BITS_TO_COME = 64, 0x0F
_BETWEEN_SCANS = b"\xc4\xda\xdb\xdd\xfe"  # tables, the next scan and comments
_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # within a scan, other pairs are data or restart marks
# Made-up data, with each restart mark that a decoder might be waiting for.
_PADDING = b"".join(bytes(range(7, 250, 3)) + bytes([0xFF, 0xD0 + n]) for n in range(8)) + bytes(range(7, 250))


def has_end_mark(jpeg: bytes) -> bool:
    return jpeg.endswith(END_OF_IMAGE) or jpeg.startswith(END_OF_IMAGE, _end_of_picture(jpeg))


def two_endings(jpeg: bytes) -> tuple[bytes, bytes]:
    """They decode alike only if the picture is whole.

    A decoder fills in whatever is missing. But it reads nothing after the last pixel's data, so only then
    does the padding change nothing.
    """
    picture = jpeg[: _end_of_picture(jpeg)]
    return picture + END_OF_IMAGE, picture + _PADDING + END_OF_IMAGE


def has_all_its_scans(jpeg: bytes) -> bool:
    """A progressive JPEG that stops between two scans decodes well, but to a coarser picture."""
    missing = 0  # coefficients that have not had their last bit
    for _, kind, header in _segments(jpeg):
        if kind == _PROGRESSIVE:
            missing = _COEFFICIENTS * sum(header[5:6])
        elif kind == _START_OF_SCAN and len(header) > 3:
            components, *_, first, last, bits = header
            missing -= components * (last - first + 1) * (bits & _BITS_TO_COME == 0)
    return missing <= 0


def _end_of_picture(jpeg: bytes) -> int:
    *_, (end, _, _) = _segments(jpeg)
    return end


def _segments(jpeg: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The picture's markers, each with its place, kind and header. The last is the picture's end."""
    at, is_progressive, has_scan = 2, False, False
    while marker := _MARKER.search(jpeg, at):
        start, kind = marker.start(), marker[0][1]
        if has_scan and not (is_progressive and kind in _BETWEEN_SCANS):
            yield start, END_OF_IMAGE[1], b""
            return
        is_progressive, has_scan = is_progressive or kind == _PROGRESSIVE, has_scan or kind == _START_OF_SCAN
        at = start + 2 + int.from_bytes(jpeg[start + 2 : start + 4])  # this also skips a thumbnail and its end
        yield start, kind, jpeg[start + 4 : at]
    yield len(jpeg), END_OF_IMAGE[1], b""
