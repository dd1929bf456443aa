"""A picture of each step, so that a misread photo can be reported and understood."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.flat_picture import as_jpeg
from steamrollers.scanner.locate.anchors import Sighting
from steamrollers.scanner.read.separate import DARKEST, PRINTED, Separated
from steamrollers.scanner.warp import Warp

RED, BLUE = (230, 0, 0), (0, 90, 255)
JPEG_QUALITY = 92


@dataclass
class Steps:
    """Collects JPEGs under names that sort in the order of the steps. Unless `wanted`, it draws nothing."""

    wanted: bool = False
    pictures: dict[str, bytes] = field(default_factory=dict)

    def decoded(self, rgb: Array) -> None:
        if self.wanted:
            self._add("decoded", rgb)

    def sighted(self, rgb: Array, sightings: Iterable[Sighting]) -> None:
        """Each anchor, with the number of the sheet that it was given to."""
        if not self.wanted:
            return
        drawn = rgb.copy()
        for number, sighting in enumerate(sightings, 1):
            for anchor in sighting.anchors:
                corners = anchor.pixels.round().astype(np.int32)
                cv2.polylines(drawn, [corners], True, RED, 3)
                cv2.putText(drawn, str(number), corners.min(0).tolist(), cv2.FONT_HERSHEY_SIMPLEX, 1.5, RED, 3)
        self._add("markers", drawn)

    def aligned(self, rgb: Array, warp: Warp) -> None:
        """The points that the warp rests on."""
        if not self.wanted:
            return
        drawn = rgb.copy()
        for x, y in warp.pixels.round().astype(int).tolist():
            cv2.circle(drawn, (x, y), 5, BLUE, cv2.FILLED)
        self._add("aligned", drawn)

    def separated(self, flat: Array, sheet: Separated) -> None:
        """The flat sheet, its ink alone, and the ink with the expected print over it in red."""
        if not self.wanted:
            return
        darkest, printed = sheet.planes[DARKEST], sheet.planes[PRINTED]
        ink = cv2.bitwise_not(darkest)
        unprinted = cv2.subtract(ink, printed)
        self._add("flat", flat)
        self._add("ink", cv2.merge([ink, ink, ink]))
        self._add("expected-print", cv2.merge([cv2.max(ink, printed), unprinted, unprinted]))

    def _add(self, step: str, rgb: Array) -> None:
        self.pictures[f"{len(self.pictures) + 1:02}-{step}.jpg"] = as_jpeg(rgb, JPEG_QUALITY)
