"""Light, lens and sensor."""

import cv2
import numpy as np
from numpy.random import Generator

from simulator.paper import smooth_noise
from simulator.strokes import turn
from steamrollers.scanner.canvas import Array


def room_light(shape: tuple[int, int], rng: Generator) -> Array:
    """(height, width, 3) uneven, tinted light, at most 1."""
    light = np.exp(rng.uniform(0.03, 0.22) * smooth_noise(shape, max(shape) / 2.5, rng))
    tint = 1 + rng.normal(0, 0.07) * np.array([1, 0, -1.3]) + rng.normal(0, 0.02, 3)
    lit = light[..., None] * tint
    return np.asarray(lit * rng.uniform(0.7, 1.02) / lit.max(), np.float32)


def shadow(shape: tuple[int, int], kind: str, depth: float, softness_px: float, rng: Generator) -> Array:
    """(height, width, 3) light that passes a phone, some fingers, or something that darkens half the view."""
    mask, long = np.zeros(shape, np.float32), max(shape)
    centre, angle = rng.uniform(0.3, 0.7, 2) * shape[::-1], rng.uniform(0, 7)
    axes, square = turn(angle), np.array([[0, -0.5], [1, -0.5], [1, 0.5], [0, 0.5]])
    if kind == "fingers":
        for n in range(rng.integers(1, 5)):
            tip = centre + axes[1] * n * 0.09 * long + axes[0] * rng.uniform(-0.25, 0) * long
            ends = np.array([tip, tip + turn(angle - 0.12 * n)[0] * long]).astype(np.int32)
            cv2.polylines(mask, [ends], False, 1, max(2, round(rng.uniform(0.025, 0.08) * long)))
    else:
        size = long * (3 if kind == "half" else rng.uniform(0.25, 0.7, 2))
        cv2.fillPoly(mask, [(centre + square * size @ axes).astype(np.int32)], 1)
    passed = (1 - depth) * (1 + rng.normal(0, 0.06) * np.array([-1, 0, 1]))
    return np.asarray(1 - cv2.GaussianBlur(mask, (0, 0), softness_px)[..., None] * (1 - passed), np.float32)


def glare(shape: tuple[int, int], strength: float, spread: float, rng: Generator) -> Array:
    """(height, width) share of the view that a lamp's reflection replaces with white."""
    points = np.stack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0])), -1)
    offsets = (points - rng.uniform(0.35, 0.65, 2) * shape[::-1]) @ turn(rng.uniform(0, 7))
    distance = ((offsets / (spread * max(shape) * np.array([1, rng.uniform(1, 3)]))) ** 2).sum(-1)
    return np.asarray(np.minimum(strength * np.exp(-distance), 1), np.float32)


def lit(image: Array, light: Array, sheen: Array | None = None) -> Array:
    def full_size(field: Array) -> Array:
        return cv2.resize(cv2.convertScaleAbs(field, alpha=255), image.shape[1::-1])

    if sheen is None:
        return cv2.multiply(image, full_size(light), scale=1 / 255)
    white = cv2.merge([sheen] * 3)
    return cv2.add(cv2.multiply(image, full_size(light * (1 - white)), scale=1 / 255), full_size(white))


def blurred(image: Array, blur_px: float, shake_px: float, rng: Generator) -> Array:
    image = cv2.GaussianBlur(image, (0, 0), max(blur_px, 0.3))
    if shake_px < 2:
        return image
    reach = int(shake_px / 2) + 1
    path = reach + np.linspace(-0.5, 0.5, 60)[:, None] * shake_px * turn(rng.uniform(0, 7))[0]
    streak = np.zeros((2 * reach + 1,) * 2, np.float32)
    np.add.at(streak, tuple(path.round().astype(int).T), 1 / len(path))
    return cv2.filter2D(image, -1, streak)


def developed(image: Array, noise: float, rng: Generator) -> Array:
    """Sensor noise, then the sharpening that phones add."""
    cells = (image.shape[0] * 2 // 3, image.shape[1] * 2 // 3)
    grain = rng.integers(-100, 101, (*cells, 1), np.int16) + rng.integers(-45, 46, (*cells, 3), np.int16)
    noisy = cv2.addWeighted(image, 1, cv2.resize(grain, image.shape[1::-1]), noise / 45, 0, dtype=cv2.CV_8U)
    sharpen = rng.uniform(0, 0.9)
    return cv2.addWeighted(
        noisy, 1 + sharpen, cv2.GaussianBlur(noisy, (0, 0), rng.uniform(0.7, 1.6)), -sharpen, 0
    )
