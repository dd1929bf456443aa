"""JPEGs for people to look at: the rectified sheet, a thumbnail, and debug pictures of each step."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.saved_picture import SCALE
from steamrollers.scanner.core.warp import Pyramid, Warp, rectify
from steamrollers.scanner.decode.picture import Picture, exif_transpose
from steamrollers.scanner.locate.anchors import Detection
from steamrollers.scanner.read.ink import bare_paper
from steamrollers.scanner.read.separate import DARKEST, PRINTED, Separated
from steamrollers.templates.design import Frame

LIGHT_KERNEL = np.ones((21, 21), np.uint8)  # wider than a city
MIN_LIGHT = 20  # brightening anything darker shows only noise
PAPER_WHITE = 252
JPEG_QUALITY = 72
SNAPSHOT_PX = 640
RED, BLUE = (230, 0, 0), (0, 90, 255)
DEBUG_QUALITY = 92


def flat_jpeg(rgb: Pyramid, warp: Warp, frame: Frame) -> bytes:
    """The frame's picture area, with the lighting evened out but the tints kept."""
    flat = rectify(rgb, warp, SCALE)
    paper = bare_paper(cv2.resize(flat, None, fx=1 / SCALE, fy=1 / SCALE, interpolation=cv2.INTER_AREA), 1)
    untinted = np.ones(paper.shape[:2], bool)
    untinted[Canvas(frame.picture_area, 1).window(frame.map_area)] = False
    cast = np.maximum(np.median(paper[untinted], axis=0), 1)
    brightness = (paper / cast).max(2).astype(np.float32)
    light = cv2.GaussianBlur(cv2.morphologyEx(brightness, cv2.MORPH_CLOSE, LIGHT_KERNEL), (0, 0), 1)
    white = cv2.resize((light[..., None] * cast).clip(MIN_LIGHT, 255).astype(np.uint8), flat.shape[1::-1])
    return encode_jpeg(cv2.divide(flat, white, scale=PAPER_WHITE), JPEG_QUALITY)


def encode_jpeg(rgb: Array, quality: int) -> bytes:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def snapshot_jpeg(picture: Picture) -> bytes:
    """An upright thumbnail of a photo in which no sheet was found."""
    return encode_jpeg(exif_transpose(picture, SNAPSHOT_PX), JPEG_QUALITY)


@dataclass
class Steps:
    """Collects JPEGs under names that sort in the order of the steps. Unless `wanted`, it draws nothing."""

    wanted: bool = False
    pictures: dict[str, bytes] = field(default_factory=dict)

    def decoded(self, rgb: Array) -> None:
        if self.wanted:
            self._add("decoded", rgb)

    def detected(self, rgb: Array, detections: Iterable[Detection]) -> None:
        """Each anchor, labelled with its sheet's number."""
        if not self.wanted:
            return
        drawn = rgb.copy()
        for number, detection in enumerate(detections, 1):
            for anchor in detection.anchors:
                corners = anchor.pixels.round().astype(np.int32)
                cv2.polylines(drawn, [corners], True, RED, 3)
                cv2.putText(drawn, str(number), corners.min(0).tolist(), cv2.FONT_HERSHEY_SIMPLEX, 1.5, RED, 3)
        self._add("markers", drawn)

    def aligned(self, rgb: Array, warp: Warp) -> None:
        """The warp's control points."""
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
        self.pictures[f"{len(self.pictures) + 1:02}-{step}.jpg"] = encode_jpeg(rgb, DEBUG_QUALITY)
