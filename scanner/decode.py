"""A file's pages as pixels, no larger than the reader asks for. Limits are checked before decoding."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from PIL import Image

from scanner.kinds import PDF, kind_of_file
from scanner.limits import MAX_FILE_BYTES, MAX_PAGES, MAX_PIXELS
from templates.errors import MalformedError, SteamrollersError
from templates.text_file import unreadable

USUAL_PX, LARGE_PX = 2000, 4000  # along the longer side: enough for one sheet, and for a table of five
_PLUGINS = {"JPEG": "Jpeg", "PNG": "Png", "WEBP": "WebP", "TIFF": "Tiff", "AVIF": "Avif"}
_ORIENTATION_TAG = 0x0112
_AGAIN = "Copy it from the phone or scanner again."

Image.MAX_IMAGE_PIXELS = None  # our own limit applies; Pillow's would refuse a 200 MP phone photo


@dataclass(frozen=True)
class Picture:
    """One page of a file. The pixels stay as stored, since sheets are found at any turn."""

    image: Image.Image  # RGB
    orientation: int  # EXIF: how a viewer would turn it
    pages: int
    is_whole: bool  # asking for a larger size would add nothing


def decode(path: Path, page: int = 0, long_side: int = USUAL_PX) -> Picture:
    try:
        kind, size = kind_of_file(path), path.stat().st_size
    except OSError as error:
        raise unreadable(error) from None
    if size == 0:
        raise MalformedError(f"The file is empty. {_AGAIN}")
    if size > MAX_FILE_BYTES:
        raise MalformedError("The file is over the limit of 200 MB. Save it smaller, or split it.")
    if kind not in (*_PLUGINS, "HEIF", PDF):
        raise MalformedError(
            "This is not a picture, PDF or sheet file. Save the photo as JPEG, HEIC, AVIF, WebP, PNG or TIFF."
        )
    with _decoder_errors(kind):
        return _pdf_page(path, page, long_side) if kind == PDF else _raster_page(path, kind, page, long_side)


@contextmanager
def _decoder_errors(kind: str) -> Iterator[None]:
    try:
        yield
    except (SteamrollersError, ImportError):
        raise
    except MemoryError:
        raise SteamrollersError(
            "There is too little memory to open it. Save it smaller, or use --jobs 1."
        ) from None
    except Exception as error:  # decoders raise nearly every kind on damaged bytes
        if "password" in str(error).lower():
            raise MalformedError("The PDF needs a password. Open it, and save a copy without one.") from None
        raise MalformedError(f"This {kind} file is damaged or cut off. {_AGAIN}") from None


def _check_limits(pages: int, size: tuple[int, int] = (0, 0)) -> None:
    if pages > MAX_PAGES:
        raise MalformedError(
            f"It has {pages} pages, over the limit of {MAX_PAGES}. Split it into smaller files."
        )
    if size[0] * size[1] > MAX_PIXELS:
        raise MalformedError(
            f"At {size[0]} × {size[1]} it is over the limit of 250 megapixels. Save it smaller."
        )


def _raster_page(path: Path, kind: str, page: int, long_side: int) -> Picture:
    if kind == "HEIF":
        import_module("pillow_heif").register_heif_opener(
            thumbnails=False, depth_images=False, aux_images=False
        )
    else:
        import_module(f"PIL.{_PLUGINS[kind]}ImagePlugin")
    with path.open("rb") as file:
        image: Any = Image.open(file, formats=[kind])
        pages = image.n_frames if kind == "TIFF" else 1
        _check_limits(pages)
        if page:
            image.seek(page)
        _check_limits(pages, image.size)
        stored = max(image.size)
        shrink = max(1, stored // long_side)
        image.draft(None, (max(1, image.width // shrink), max(1, image.height // shrink)))
        image.load()
        orientation = _orientation(image)
    rgb = _as_rgb(image)
    if (shrink := max(rgb.size) // long_side) > 1:
        rgb = rgb.reduce(shrink)
    return Picture(rgb, orientation, pages, max(rgb.size) == stored)


def _orientation(image: Image.Image) -> int:
    try:
        value = image.getexif().get(_ORIENTATION_TAG)
    except Exception:  # damaged metadata is no reason to refuse sound pixels
        return 1
    return value if isinstance(value, int) and 1 <= value <= 8 else 1


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # convert() would clip deep grey to white
        deep = image.convert("F")
        brightest: Any = deep.getextrema()[1] or 1
        image = deep.point(lambda level: level * (255 / brightest)).convert("L")
    if image.has_transparency_data:
        layer, image = image.convert("RGBA"), Image.new("RGB", image.size, "white")
        image.paste(layer, mask=layer)
    return image if image.mode == "RGB" else image.convert("RGB")


def _pdf_page(path: Path, number: int, long_side: int) -> Picture:
    import pypdfium2

    with path.open("rb") as file, pypdfium2.PdfDocument(file) as document:
        _check_limits(len(document))
        page = document[number]
        for scan in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            _check_limits(1, scan.get_px_size())
        # By a pixel budget, since a scan's page may claim any size.
        image = page.render(scale=long_side / max(page.get_size()), rev_byteorder=True).to_pil()
        return Picture(image.convert("RGB"), 1, len(document), long_side >= LARGE_PX)
