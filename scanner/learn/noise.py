"""A trace of noise, the same each time. Without it, an even tint would correlate with anything."""

import math
import random

import numpy as np

from steamrollers.scanner.canvas import Array


def noise(shape: tuple[int, ...], highest: float) -> Array:
    """From 0 up. numpy's own generators would add 2 MB to the phone app."""
    levels = np.frombuffer(random.Random(0).randbytes(math.prod(shape)), np.uint8)
    return levels.reshape(shape) * np.float32(highest / 255)
