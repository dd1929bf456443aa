"""A flattened sheet for people to look at: the light is evened out, but the tints stay."""

import cv2
import numpy as np

from scanner.canvas import Array, window
from scanner.flatten import flattened
from scanner.separate import bare_paper
from scanner.warp import Warp
from templates.layout import MAP_AREA

SCALE = 6  # pixels a unit
WIDER_THAN_A_CITY = np.ones((21, 21), np.uint8)


def portrait(rgb: Array, warp: Warp) -> bytes:
    """A JPEG of the whole canvas."""
    flat = flattened(rgb, warp, SCALE)
    paper = bare_paper(cv2.resize(flat, None, fx=1 / SCALE, fy=1 / SCALE, interpolation=cv2.INTER_AREA), 1)
    untinted = np.ones(paper.shape[:2], bool)
    untinted[window(MAP_AREA, 1)] = False
    cast = np.maximum(np.median(paper[untinted], axis=0), 1)
    brightness = (paper / cast).max(2).astype(np.float32)
    light = cv2.GaussianBlur(cv2.morphologyEx(brightness, cv2.MORPH_CLOSE, WIDER_THAN_A_CITY), (0, 0), 1)
    white = cv2.resize((light[..., None] * cast).clip(20, 255).astype(np.uint8), flat.shape[1::-1])
    even = cv2.cvtColor(cv2.divide(flat, white, scale=252), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", even, [cv2.IMWRITE_JPEG_QUALITY, 72])[1].tobytes()
