"""Which page format a kept picture shows. Each format's pictures have a size of their own."""

import io
from contextlib import suppress

from steamrollers.scanner.reading import Jpeg
from steamrollers.templates.design import PageFormat
from steamrollers.templates.formats import READ_FORMATS

SCALE = 6  # pixels a unit; saved games hold such pictures


def format_of_picture(jpeg: Jpeg) -> type[PageFormat] | None:
    """None if the picture is lost, damaged, or no flattened sheet."""
    from PIL import Image

    with suppress(OSError, Image.DecompressionBombError):
        size = Image.open(io.BytesIO(jpeg.read_bytes()), formats=["JPEG"]).size
        for known in READ_FORMATS:
            area = known.FRAME.picture_area
            if size == (round(area.width * SCALE), round(area.height * SCALE)):
                return known
    return None
