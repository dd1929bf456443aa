"""A pad's first page as a picture."""

import io

import pypdfium2
from PIL.PngImagePlugin import PngInfo

from steamrollers.files.outputs import GENERATOR_COMMENT

PRINT_DPI = 300
POINTS_AN_INCH = 72
JPEG_QUALITY = 95


def first_page(
    pdf: bytes, picture_format: str = "PNG", long_side_px: int | None = None, comment: str = GENERATOR_COMMENT
) -> bytes:
    """As a PNG or JPEG, fine enough to print unless a size is given."""
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        scale = long_side_px / max(page.get_size()) if long_side_px else PRINT_DPI / POINTS_AN_INCH
        image = page.render(scale=scale).to_pil().convert("RGB")
    png_text = PngInfo()
    png_text.add_text("Comment", comment)
    picture, dpi = io.BytesIO(), scale * POINTS_AN_INCH
    comments = {"pnginfo": png_text, "comment": comment}  # for a PNG, and for a JPEG
    image.save(picture, picture_format, dpi=(dpi, dpi), quality=JPEG_QUALITY, **comments)
    return picture.getvalue()
