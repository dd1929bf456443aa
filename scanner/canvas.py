"""The flat canvas that every sheet is read on: the layout's frame with a margin, at a fixed resolution."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from templates.layout import PICTURE_AREA, PICTURE_MARGIN, Rect

Array = NDArray[Any]

PX_PER_UNIT = 4
AREA, MARGIN = PICTURE_AREA, PICTURE_MARGIN


def canvas_size(px_per_unit: float = PX_PER_UNIT) -> tuple[int, int]:
    return round(AREA.width * px_per_unit), round(AREA.height * px_per_unit)


def to_pixels(units: ArrayLike, px_per_unit: float = PX_PER_UNIT) -> Array:
    """(..., 2) layout points as canvas coordinates, in which a pixel's centre is a whole number."""
    return (np.asarray(units, np.float64) + MARGIN) * px_per_unit - 0.5


def to_units(pixels: ArrayLike, px_per_unit: float = PX_PER_UNIT) -> Array:
    return (np.asarray(pixels, np.float64) + 0.5) / px_per_unit - MARGIN


def window(rect: Rect, px_per_unit: float = PX_PER_UNIT) -> tuple[slice, slice]:
    """The rows and columns of the canvas that a rectangle covers."""
    x, y = (max(0, round((start + MARGIN) * px_per_unit)) for start in (rect.x, rect.y))
    return slice(y, y + round(rect.height * px_per_unit)), slice(x, x + round(rect.width * px_per_unit))
