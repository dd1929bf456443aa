"""The pixel grid of a rectified sheet."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from steamrollers.templates.geometry import Rect

Array = NDArray[Any]

PX_PER_UNIT = 4  # what the networks were trained on


class Canvas(NamedTuple):
    area: Rect  # of the design, in units
    px_per_unit: float = PX_PER_UNIT

    @property
    def size(self) -> tuple[int, int]:
        """Width, then height, as OpenCV takes them."""
        return round(self.area.width * self.px_per_unit), round(self.area.height * self.px_per_unit)

    def to_pixels(self, units: ArrayLike) -> Array:
        """For (..., 2) points. Pixel centres are at whole numbers."""
        return np.asarray((np.asarray(units, np.float64) - self.area[:2]) * self.px_per_unit - 0.5)

    def to_units(self, pixels: ArrayLike) -> Array:
        return np.asarray((np.asarray(pixels, np.float64) + 0.5) / self.px_per_unit + self.area[:2])

    @property
    def matrix(self) -> Array:
        """`to_units` as a homography."""
        step, (x, y) = 1 / self.px_per_unit, self.to_units((0, 0))
        return np.array([[step, 0, x], [0, step, y], [0, 0, 1]])

    def window(self, rect: Rect) -> tuple[slice, slice]:
        """The rows and columns that a rectangle covers."""
        left = max(0, round((rect.x - self.area.x) * self.px_per_unit))
        top = max(0, round((rect.y - self.area.y) * self.px_per_unit))
        width, height = round(rect.width * self.px_per_unit), round(rect.height * self.px_per_unit)
        return slice(top, top + height), slice(left, left + width)
