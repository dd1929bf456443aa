"""A flattened sheet for people to look at: the light is evened out, but the tints stay."""

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.flatten import Pyramid, flattened
from steamrollers.scanner.picture_format import SCALE
from steamrollers.scanner.pictures.picture import Picture
from steamrollers.scanner.pictures.shown import as_shown
from steamrollers.scanner.read.ink import bare_paper
from steamrollers.scanner.warp import Warp
from steamrollers.templates.design import Frame

WIDER_THAN_A_CITY = np.ones((21, 21), np.uint8)
DIMMEST_LIGHT = 20  # lifting anything darker would show only noise
PAPER_WHITE = 252
JPEG_QUALITY = 72
SNAPSHOT_PX = 640


def flat_jpeg(rgb: Pyramid, warp: Warp, frame: Frame) -> bytes:
    """It covers the frame's picture area."""
    flat = flattened(rgb, warp, SCALE)
    paper = bare_paper(cv2.resize(flat, None, fx=1 / SCALE, fy=1 / SCALE, interpolation=cv2.INTER_AREA), 1)
    untinted = np.ones(paper.shape[:2], bool)
    untinted[Canvas(frame.picture_area, 1).window(frame.map_area)] = False
    cast = np.maximum(np.median(paper[untinted], axis=0), 1)
    brightness = (paper / cast).max(2).astype(np.float32)
    light = cv2.GaussianBlur(cv2.morphologyEx(brightness, cv2.MORPH_CLOSE, WIDER_THAN_A_CITY), (0, 0), 1)
    white = cv2.resize((light[..., None] * cast).clip(DIMMEST_LIGHT, 255).astype(np.uint8), flat.shape[1::-1])
    return as_jpeg(cv2.divide(flat, white, scale=PAPER_WHITE), JPEG_QUALITY)


def as_jpeg(rgb: Array, quality: int) -> bytes:
    bgr = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def snapshot_jpeg(picture: Picture) -> bytes:
    """A photo in which no sheet was found, small and the right way up, for people to know it by."""
    return as_jpeg(as_shown(picture, SNAPSHOT_PX), JPEG_QUALITY)
