"""What printers, scanners and scan apps do to a sheet. Each takes and gives 8-bit RGB at the paper's scale."""

import cv2
import numpy as np
from numpy.random import Generator

from simulator.paper import PX_PER_UNIT
from steamrollers.scanner.canvas import Array


def banded(image: Array, rng: Generator) -> Array:
    """An inkjet with blocked nozzles leaves pale stripes."""
    axis, period = int(rng.integers(2)), rng.uniform(2, 9) * PX_PER_UNIT
    is_starved = np.arange(image.shape[axis]) % period < period * rng.uniform(0.1, 0.35)
    faded = cv2.convertScaleAbs(image, alpha=(kept := rng.uniform(0.3, 0.7)), beta=255 * (1 - kept))
    return np.where(np.expand_dims(is_starved, (1 - axis, 2)), faded, image)


def short_of_a_colour(image: Array, rng: Generator) -> Array:
    """One of an inkjet's three colours has run out. Its black ink has not."""
    starved = image.copy()
    starved[..., rng.integers(3)] = cv2.max(cv2.max(image[..., 0], image[..., 1]), image[..., 2])
    return starved


def streaked(image: Array, rng: Generator) -> Array:
    """Dirt on a feeder's glass draws lines along the whole scan."""
    (height, width), lines = image.shape[:2], np.full_like(image, 255)
    is_sideways, skew = rng.random() < 0.3, rng.normal(0, 0.008)
    for share in rng.uniform(0.08, 0.92, rng.integers(1, 4)):
        ends = np.array([[share, 0], [share + skew, 1]])[:, :: -1 if is_sideways else 1] * [width, height]
        level = [255 * rng.uniform(0.25, 0.7)] * 3
        cv2.polylines(
            lines, [(16 * ends).astype(np.int32)], False, level, int(rng.integers(1, 4)), cv2.LINE_AA, 4
        )
    return cv2.multiply(image, lines, scale=1 / 255)


def black_and_white(image: Array, rng: Generator) -> Array:
    """A scanner's text mode: tints vanish or turn black, and grey lines break up."""
    grey = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (0, 0), rng.uniform(0.3, 0.6))
    return cv2.cvtColor(
        cv2.threshold(grey, rng.uniform(128, 190), 255, cv2.THRESH_BINARY)[1], cv2.COLOR_GRAY2RGB
    )


def dithered(image: Array, rng: Generator) -> Array:
    """A fax's or a laser printer's greys: a screen of black dots."""
    grey, (y, x) = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.ogrid[: image.shape[0], : image.shape[1]]
    turns = np.float32(2 * np.pi / rng.uniform(2.2, 3.6))
    screen = 128 + 60 * (np.cos(turns * x, dtype=np.float32) + np.cos(turns * y, dtype=np.float32))
    dots: Array = (grey > screen).view(np.uint8) * np.uint8(255)
    return cv2.cvtColor(dots, cv2.COLOR_GRAY2RGB)


def scan_app(image: Array, rng: Generator) -> Array:
    """Whatever is no darker than its surroundings is made white, which hollows black areas."""
    soft, window = cv2.GaussianBlur(image, (0, 0), 0.7), int(rng.uniform(1.6, 8) * PX_PER_UNIT) | 1
    grey = cv2.cvtColor(soft, cv2.COLOR_RGB2GRAY)
    paper = cv2.adaptiveThreshold(
        grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, window, rng.uniform(8, 20)
    )
    deepened = cv2.LUT(soft, (255 * np.linspace(0, 1, 256) ** rng.uniform(1, 3)).astype(np.uint8))
    return cv2.max(deepened, cv2.cvtColor(paper, cv2.COLOR_GRAY2RGB))


PRINTERS = {"banded": banded, "short-of-a-colour": short_of_a_colour}
SCANNERS = {
    "streaked": streaked,
    "black-and-white": black_and_white,
    "dithered": dithered,
    "scan-app": scan_app,
}
