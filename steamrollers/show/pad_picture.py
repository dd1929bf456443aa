"""A pad's first page as a picture."""

import io

import pypdfium2
from PIL.PngImagePlugin import PngInfo

from steamrollers.store.outputs import MADE_BY_US

PRINT_DPI = 300
POINTS_AN_INCH = 72
JPEG_QUALITY = 95


def first_page(pdf: bytes, picture_format: str = "PNG", long_side_px: int | None = None) -> bytes:
    """As a PNG or JPEG, fine enough to print unless a size is given."""
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        scale = long_side_px / max(page.get_size()) if long_side_px else PRINT_DPI / POINTS_AN_INCH
        image = page.render(scale=scale).to_pil().convert("RGB")
    png_text = PngInfo()
    png_text.add_text("Comment", MADE_BY_US)
    picture, dpi = io.BytesIO(), scale * POINTS_AN_INCH
    image.save(
        picture, picture_format, dpi=(dpi, dpi), pnginfo=png_text, comment=MADE_BY_US, quality=JPEG_QUALITY
    )
    return picture.getvalue()
