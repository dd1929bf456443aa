"""Find a TIFF's pages. Pillow would parse every page's tags to reach one, and would count thumbnails."""

import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from steamrollers.scanner.pictures.file_types import cannot_read
from steamrollers.scanner.pictures.limits import MAX_PAGES, check_pages

_KIND, _WIDTH, _HEIGHT, _COLOURS, _DNG_VERSION = 254, 256, 257, 262, 50706  # tags
_WANTED = (_KIND, _WIDTH, _HEIGHT, _COLOURS, _DNG_VERSION)
_THUMBNAIL_OR_MASK = 0b101  # bits of the kind
_SENSOR_DATA = (32803, 34892)  # kinds of colour
_SHORT, _BIG_TIFF = 3, 43
# Some scanners do not flag their thumbnails. No page is this small beside one so much larger.
THUMBNAIL_PX, THUMBNAIL_SHARE = 400, 0.25
MOST_DIRECTORIES = 20 * MAX_PAGES


class Directory(NamedTuple):
    offset: int
    tags: dict[int, int]

    @property
    def long_side(self) -> int:
        return max(self.tags.get(_WIDTH, 0), self.tags.get(_HEIGHT, 0))


class TiffIndex(NamedTuple):
    offsets: list[int]  # of every picture in the file
    pages: list[int]  # the numbers of those that are pages


def index_of(file: BinaryIO) -> TiffIndex:
    found = list(_directories(file))
    if any(_DNG_VERSION in tags for _, tags in found):
        raise cannot_read("DNG raw")
    largest = max(directory.long_side for directory in found)
    pages = [
        n
        for n, directory in enumerate(found)
        if not directory.tags.get(_KIND, 0) & _THUMBNAIL_OR_MASK
        and directory.long_side >= min(THUMBNAIL_PX, THUMBNAIL_SHARE * largest)
    ]
    if not pages or any(tags.get(_COLOURS) in _SENSOR_DATA for _, tags in found):
        raise cannot_read("camera raw")
    check_pages(len(pages))
    return TiffIndex([directory.offset for directory in found], pages)


def _directories(file: BinaryIO) -> Iterator[Directory]:
    file.seek(0)
    order = "<" if file.read(2) == b"II" else ">"

    def read(code: str) -> int:
        return int(struct.unpack(order + code, file.read(struct.calcsize(order + code)))[0])

    is_big = read("H") == _BIG_TIFF
    file.seek(8 if is_big else 4)
    address, count, entry = ("Q", "Q", order + "HH8x4s4x") if is_big else ("L", "H", order + "HH4x4s")
    visited: set[int] = set()
    while (offset := read(address)) and offset not in visited:
        visited.add(offset)
        if len(visited) > MOST_DIRECTORIES:
            check_pages(len(visited))
        file.seek(offset)
        entries = struct.iter_unpack(entry, file.read(min(read(count), 0xFFFF) * struct.calcsize(entry)))
        tags = {
            tag: struct.unpack_from(order + ("H" if kind == _SHORT else "L"), value)[0]
            for tag, kind, value in entries
            if tag in _WANTED
        }
        yield Directory(offset, tags)
