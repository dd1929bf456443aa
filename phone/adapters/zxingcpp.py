"""zxing-cpp's Python binding, over the same library as WebAssembly."""

from enum import StrEnum
from typing import Any, NamedTuple

import browser
import numpy as np

from steamrollers.scanner.core.canvas import Array


class BarcodeFormat(StrEnum):
    QRCode = "QRCode"


class Position(NamedTuple):
    top_left: Any
    top_right: Any
    bottom_right: Any
    bottom_left: Any


class Barcode(NamedTuple):
    bytes: bytes
    position: Position


def read_barcodes(grey: Array, formats: BarcodeFormat, try_invert: bool) -> list[Barcode]:
    height, width = grey.shape
    found = browser.readCodes(np.ascontiguousarray(grey), width, height, formats.value, try_invert)
    return [Barcode(code.bytes.to_bytes(), _position(code.position)) for code in found]


def _position(at: Any) -> Position:
    return Position(at.topLeft, at.topRight, at.bottomRight, at.bottomLeft)
