"""Draw a page of a PDF. PDFium does it."""

from typing import BinaryIO

import numpy as np
import pypdfium2

from steamrollers.scanner.pictures.limits import check_pages, check_pixels
from steamrollers.scanner.pictures.picture import Picture


def pdf_page(file: BinaryIO, number: int, long_side: int) -> Picture:
    with pypdfium2.PdfDocument(file) as document:
        check_pages(len(document))
        page = document[number]
        for scan in page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            check_pixels(*scan.get_px_size())
        # By a pixel budget, since a scan's page may claim any size.
        bitmap = page.render(scale=long_side / max(page.get_size()), rev_byteorder=True)
        return Picture(np.array(bitmap.to_numpy()[..., :3]), pages=len(document))
