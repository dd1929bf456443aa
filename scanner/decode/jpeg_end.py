"""Some phones write a whole JPEG with no end mark, or with data of their own in its place."""

import re

END_OF_IMAGE = b"\xff\xd9"
FILLED_IN = 128  # the grey that a decoder gives where the data stops short of an end mark
_START_OF_SCAN, _PROGRESSIVE = 0xDA, 0xC2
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


def _end_of_picture(jpeg: bytes) -> int:
    at, is_progressive, has_scan = 2, False, False
    while marker := _MARKER.search(jpeg, at):
        at, kind = marker.start(), marker[0][1]
        if has_scan and not (is_progressive and kind in _BETWEEN_SCANS):
            return at
        is_progressive, has_scan = is_progressive or kind == _PROGRESSIVE, has_scan or kind == _START_OF_SCAN
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])  # this also skips a thumbnail, which has its own end
    return len(jpeg)
