"""Find our QR codes in an image. This is the only module that knows which library does so."""

from typing import NamedTuple

import numpy as np
import zxingcpp

from steamrollers.scanner.canvas import Array
from steamrollers.templates.code import format_of


class Code(NamedTuple):
    content: bytes
    corners: Array  # (4, 2) pixels, clockwise from the code's own top left
    format_number: int


def our_codes(grey: Array) -> list[Code]:
    codes = []
    for found in zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode, try_invert=False):
        at = found.position
        corners = [(point.x, point.y) for point in (at.top_left, at.top_right, at.bottom_right, at.bottom_left)]
        if number := format_of(found.bytes):
            codes.append(Code(found.bytes, np.array(corners) - 0.5, number))  # it counts from a pixel's corner
    return codes
