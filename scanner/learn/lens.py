"""Show a picture of a blank square on, by the hexes that were found in it."""

from collections.abc import Iterable

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.flatten import Pyramid, flattened
from steamrollers.scanner.learn.lattice import Flat, centres_of, turning
from steamrollers.scanner.warp import Warp, transformed
from steamrollers.templates.geometry import Rect, bounds
from steamrollers.templates.hexes import Hex

MAP_PX_PER_UNIT = 4
SCAN_ERROR_UNITS = 0.3  # a grid that is square on to within this is a scan's or a PDF's
CELL_ERROR_UNITS, EXACT_UNITS = 0.5, 0.05


class Lens:
    """Its lattice may be turned by any multiple of 60°."""

    def __init__(self, rgb: Pyramid, units: Array, pixels: Array) -> None:
        self.rgb, self._units, self._pixels = rgb, units, pixels
        back = cv2.estimateAffinePartial2D(pixels, units, method=cv2.LMEDS)[0]
        misses = np.linalg.norm(cv2.transform(pixels[None], back)[0] - units, axis=1)
        self.is_scan = bool(np.quantile(misses, 0.9) < SCAN_ERROR_UNITS)
        if self.is_scan:
            self._pixels = cv2.transform(units[None], cv2.invertAffineTransform(back))[0]

    def turned(self, degrees: int) -> "Lens":
        return Lens(self.rgb, self._units @ turning(degrees), self._pixels)

    def warp(self, area: Rect) -> Warp:
        error = EXACT_UNITS if self.is_scan else CELL_ERROR_UNITS
        return Warp(area, self._units, self._pixels, np.full(len(self._units), error))

    def shown(self, canvas: Canvas) -> Array:
        return flattened(self.rgb, self.warp(canvas.area), round(canvas.px_per_unit))

    def flat(self, hexes: Iterable[Hex], reach: float) -> Flat:
        canvas = Canvas(bounds(centres_of(hexes).tolist()).grown(reach), MAP_PX_PER_UNIT)
        return Flat(self.shown(canvas), canvas)

    def is_pictured(self, canvas: Canvas) -> Array:
        marked = np.pad(np.ones((self.rgb.image.shape[0] - 2, self.rgb.image.shape[1] - 2), np.uint8), 1)
        step, (x, y) = 1 / canvas.px_per_unit, canvas.to_units((0, 0))
        to_picture = self.warp(canvas.area).plane @ [[step, 0, x], [0, step, y], [0, 0, 1]]
        return cv2.warpPerspective(marked, to_picture, canvas.size, flags=cv2.WARP_INVERSE_MAP)

    def shown_degrees(self) -> float:
        """The direction of the picture's rows."""
        middle = self._pixels.mean(0)
        back = np.linalg.inv(self.warp(Rect(0, 0, 1, 1)).plane)
        ((across, down),) = np.diff(transformed(np.array([middle, middle + np.array([1, 0])]), back), axis=0)
        return float(np.degrees(np.arctan2(down, across)))
