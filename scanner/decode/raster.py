"""Decode photos and scans with Pillow."""

import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from datetime import datetime
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from PIL import Image

from steamrollers.exceptions import MalformedError
from steamrollers.messages import PhotoMsg
from steamrollers.scanner.core.picture_size import shrink_for
from steamrollers.scanner.decode.file_types import FileType
from steamrollers.scanner.decode.picture import MAX_PAGES, Picture, check_pages, check_pixels

# Opening by class loads only the one plugin that the file needs.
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
MAX_FRAMES = 10
BLOCK_BYTES = 8 << 20  # a whole photo in one call, during which another thread can load libraries
_ORIENTATION_TAG, _EXIF_IFD, _TAKEN_TAG = 0x0112, 0x8769, 0x9003

_warning_filters = threading.Lock()  # all threads share them
CHUNK_PIXELS = 4_000_000  # converted at a time, since each conversion makes a copy
MIN_STRETCH, MAX_STRETCH = 1.1, 8  # of a scan's two resolutions; outside these, the tags are noise or wrong
_SUBFILE_TYPE, _WIDTH, _HEIGHT, _PHOTOMETRIC, _DNG_VERSION = 254, 256, 257, 262, 50706  # tags
_WANTED = (_SUBFILE_TYPE, _WIDTH, _HEIGHT, _PHOTOMETRIC, _DNG_VERSION)
_THUMBNAIL_OR_MASK = 0b101  # bits of the subfile type
_SENSOR_DATA = (32803, 34892)  # photometric values: CFA and linear raw
_SHORT, _BIG_TIFF = 3, 43
# Some scanners do not flag their thumbnails. No page is this small beside one so much larger.
THUMBNAIL_PX, THUMBNAIL_SHARE = 400, 0.25
MAX_DIRECTORIES = 20 * MAX_PAGES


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
    pages = _tiff_pages(file) if file_type is FileType.TIFF else []
    with _pillows_limit_lifted():
        image = getattr(module, class_name)(_TiffPageFile(file, pages[page]) if pages else file)
    frames = _frame_count(image) if file_type in _MAY_HOLD_SEVERAL else 1
    if frames > 1:
        check_pixels(*image.size)  # seeking decodes the frames before
        image.seek(page)
    check_pixels(*image.size)
    stored_side = max(image.size)
    shrink = shrink_for(image.size, long_side)
    image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
    image.decodermaxblock = BLOCK_BYTES
    with _pillows_limit_lifted() if file_type is FileType.TIFF else nullcontext():
        image.load()
    return replace(from_pixels(image, long_side, stored_side), pages=len(pages) or frames)


def _frame_count(image: Image.Image) -> int:
    """How many frames count as pages. A longer series is an animation, whose first frame will do."""
    count: int = getattr(image, "n_frames", 1)
    return count if count <= MAX_FRAMES else 1


@contextmanager
def _pillows_limit_lifted() -> Iterator[None]:
    """It would refuse a 200 MP photo by its header, and a TIFF as it loads. `check_pixels` has our own."""
    with _without_warnings():  # whose lock also keeps two threads from restoring each other's limit
        limit, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def from_pixels(image: Image.Image, long_side: int, stored_side: int) -> Picture:
    import numpy as np  # late, so that decoding need not wait for it

    rgb = as_rgb(image, long_side)
    is_whole = max(rgb.size) == stored_side
    pixels = np.asarray(with_square_pixels(rgb, image.info))
    return Picture(pixels, _orientation(image), is_whole=is_whole, taken=_time_taken(image))


def _orientation(image: Image.Image) -> int:
    try:
        with _without_warnings():
            value = image.getexif().get(_ORIENTATION_TAG)
    except Exception:  # damaged metadata is no reason to refuse sound pixels
        return 1
    return value if isinstance(value, int) and 1 <= value <= 8 else 1


def _time_taken(image: Image.Image) -> datetime | None:
    try:
        with _without_warnings():
            written = image.getexif().get_ifd(_EXIF_IFD)[_TAKEN_TAG]
        return datetime.fromisoformat(written[:19].replace(":", "-", 2))
    except Exception:  # missing or damaged
        return None


def as_rgb(image: Image.Image, long_side: int) -> Image.Image:
    shrink = shrink_for(image.size, long_side)
    if image.mode == "RGB" and not image.has_transparency_data:
        return image.reduce(shrink) if shrink > 1 else image
    brightest = _brightest(image)
    rgb = Image.new("RGB", (-(-image.width // shrink), -(-image.height // shrink)))
    rows = shrink * max(1, CHUNK_PIXELS // (shrink * image.width))
    for top, band in _row_chunks(image, rows):
        rgb.paste(_on_white(band, brightest).reduce(shrink), (0, top // shrink))
    return rgb


def with_square_pixels(rgb: Image.Image, info: dict[Any, Any]) -> Image.Image:
    """A fax, and some scanners, sample more finely across than down."""
    try:
        resolution = info.get("dpi") or info.get("resolution") or info.get("jfif_density") or (1, 1)
        across, down = map(float, resolution)
        stretch = across / down
    except (TypeError, ValueError, ZeroDivisionError):
        return rgb
    if not MIN_STRETCH < max(stretch, 1 / stretch if stretch > 0 else 0) < MAX_STRETCH:
        return rgb
    size = round(rgb.width / min(stretch, 1)), round(rgb.height * max(stretch, 1))
    return rgb.resize(size, Image.Resampling.BILINEAR)


def _row_chunks(image: Image.Image, rows: int) -> Iterator[tuple[int, Image.Image]]:
    for top in range(0, image.height, rows):
        yield top, image.crop((0, top, image.width, min(top + rows, image.height)))


def _brightest(image: Image.Image) -> float | None:
    """For 16-bit and float grey, which convert() would clip to white."""
    if not image.mode.startswith(("I", "F")):
        return None
    bands = (band for _, band in _row_chunks(image, max(1, CHUNK_PIXELS // image.width)))
    brightest: Any = max(band.convert("F").getextrema()[1] for band in bands)
    return float(brightest or 1)


def _on_white(image: Image.Image, brightest: float | None) -> Image.Image:
    if brightest:
        image = image.convert("F").point(lambda level: level * (255 / brightest)).convert("L")
    if image.mode == "La":  # convert() knows only this one way out of it
        image = image.convert("LA")
    if image.has_transparency_data:
        layer, image = image.convert("RGBA"), Image.new("RGB", image.size, "white")
        image.paste(layer, mask=layer)
    return image.convert("RGB")


class _TiffDirectory(NamedTuple):
    offset: int
    tags: dict[int, int]

    @property
    def long_side(self) -> int:
        return max(self.tags.get(_WIDTH, 0), self.tags.get(_HEIGHT, 0))


class _TiffPageFile:
    """The file, as if that page were its first. Pillow then parses no other."""

    def __init__(self, file: BinaryIO, page: _TiffDirectory) -> None:
        file.seek(0)
        order, start, address = _tiff_layout(file)
        file.seek(0)
        self._file, self._header = file, file.read(start) + struct.pack(order + address, page.offset)
        file.seek(0)

    def read(self, size: int = -1) -> bytes:
        position, content = self._file.tell(), self._file.read(size)
        replaced = self._header[position : position + len(content)]
        return replaced + content[len(replaced) :] if replaced else content

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


def _tiff_pages(file: BinaryIO) -> list[_TiffDirectory]:
    """Pillow would parse every page's tags to reach one, and would count thumbnails as pages."""
    found = list(_tiff_directories(file))
    if any(_DNG_VERSION in tags for _, tags in found):
        raise MalformedError(PhotoMsg.UNSUPPORTED(kind="DNG raw"))
    largest = max(directory.long_side for directory in found)
    pages = [
        directory
        for directory in found
        if not directory.tags.get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK
        and directory.long_side >= min(THUMBNAIL_PX, THUMBNAIL_SHARE * largest)
    ]
    if not pages or any(tags.get(_PHOTOMETRIC) in _SENSOR_DATA for _, tags in found):
        raise MalformedError(PhotoMsg.CAMERA_RAW)
    check_pages(len(pages))
    return pages


def _tiff_layout(file: BinaryIO) -> tuple[str, int, str]:
    """The byte order, and the position and struct code of the first directory's offset."""
    header = file.read(4)
    order = "<" if header.startswith(b"II") else ">"
    return (order, 8, "Q") if _BIG_TIFF in header[2:] else (order, 4, "L")


def _tiff_directories(file: BinaryIO) -> Iterator[_TiffDirectory]:
    file.seek(0)
    order, start, address = _tiff_layout(file)

    def read(code: str) -> int:
        return int(struct.unpack(order + code, file.read(struct.calcsize(order + code)))[0])

    file.seek(start)
    count, entry = ("Q", order + "HH8x4s4x") if address == "Q" else ("H", order + "HH4x4s")
    visited: set[int] = set()
    while (offset := read(address)) and offset not in visited:
        visited.add(offset)
        if len(visited) > MAX_DIRECTORIES:
            check_pages(len(visited))
        file.seek(offset)
        entries = struct.iter_unpack(entry, file.read(min(read(count), 0xFFFF) * struct.calcsize(entry)))
        tags = {
            tag: struct.unpack_from(order + ("H" if kind == _SHORT else "L"), value)[0]
            for tag, kind, value in entries
            if tag in _WANTED
        }
        yield _TiffDirectory(offset, tags)
