"""Find a TIFF's pages. Pillow would parse every page's tags to reach one, and would count thumbnails."""

import struct
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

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


class OpenedAt:
    """The file, as if that page were its first. Pillow then parses no other."""

    def __init__(self, file: BinaryIO, page: Directory) -> None:
        file.seek(0)
        order, start, address = _layout_of(file)
        file.seek(0)
        self._file, self._header = file, file.read(start) + struct.pack(order + address, page.offset)
        file.seek(0)

    def read(self, size: int = -1) -> bytes:
        position, content = self._file.tell(), self._file.read(size)
        replaced = self._header[position : position + len(content)]
        return replaced + content[len(replaced) :] if replaced else content

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def pages_of(file: BinaryIO) -> list[Directory]:
    found = list(_directories(file))
    if any(_DNG_VERSION in tags for _, tags in found):
        raise cannot_read("DNG raw")
    largest = max(directory.long_side for directory in found)
    pages = [
        directory
        for directory in found
        if not directory.tags.get(_KIND, 0) & _THUMBNAIL_OR_MASK
        and directory.long_side >= min(THUMBNAIL_PX, THUMBNAIL_SHARE * largest)
    ]
    if not pages or any(tags.get(_COLOURS) in _SENSOR_DATA for _, tags in found):
        raise cannot_read("camera raw")
    check_pages(len(pages))
    return pages


def _layout_of(file: BinaryIO) -> tuple[str, int, str]:
    """The byte order, and the place and the kind of the first directory's address."""
    header = file.read(4)
    order = "<" if header.startswith(b"II") else ">"
    return (order, 8, "Q") if _BIG_TIFF in header[2:] else (order, 4, "L")


def _directories(file: BinaryIO) -> Iterator[Directory]:
    file.seek(0)
    order, start, address = _layout_of(file)

    def read(code: str) -> int:
        return int(struct.unpack(order + code, file.read(struct.calcsize(order + code)))[0])

    file.seek(start)
    count, entry = ("Q", order + "HH8x4s4x") if address == "Q" else ("H", order + "HH4x4s")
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
