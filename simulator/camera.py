"""A phone held over a table: bent paper in perspective, uneven light, lens blur and sensor noise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from simulator.paper import PX_PER_UNIT, Paper, smooth_noise
from simulator.strokes import pick, rotation
from steamrollers.scanner.core.canvas import Array

GRID_PX = 8  # geometry and light are worked out on every eighth pixel


@dataclass(frozen=True)
class Shot:
    """Blur and shake are in pixels of a photo 4000 long, and scale with `size`."""

    size: tuple[int, int] = (3024, 4032)
    tilt_deg: float = 0
    turn_deg: float = 0
    fill: float = 0.88  # of the frame; above 1 cuts the sheet off
    curl: float = 0  # heights, in layout units
    fold: float = 0
    shadow: str | None = None
    shadow_depth: float = 0.35
    shadow_softness: float = 6
    glare: float = 0
    blur_px: float = 1
    shake_px: float = 0
    noise: float = 2.5


@dataclass(frozen=True)
class _PlacedSheet:
    paper: Paper
    centre: Array
    axes: Array
    height: Callable[[Array], Array]  # at points measured from the sheet's centre

    def outline(self) -> Array:
        points = np.mgrid[-2:3, -2:3].reshape(2, -1).T / 4 * self.paper.size
        return np.column_stack([points @ self.axes + self.centre, -self.height(points)])


def photograph(papers: Sequence[Paper], shot: Shot, rng: Generator) -> Array:
    """An RGB photo of the sheets, which lie in rows in the order given."""
    columns = 2 if len(papers) == 4 else 3
    placed = [
        _PlacedSheet(
            p, p.size * 1.2 * divmod(n, columns)[::-1], rotation(rng.normal(0, 0.05)), _bend(p.size, shot, rng)
        )
        for n, p in enumerate(papers)
    ]
    focal = 0.76 * max(shot.size)
    pose, eye = _aim(placed, shot, focal, rng)
    x, y = np.meshgrid(*(((np.arange(n // GRID_PX) + 0.5) * GRID_PX - n / 2) / focal for n in shot.size))
    rays = np.stack([x, y, np.ones_like(x)], -1) @ pose
    photo = cv2.resize(_table_top(x.shape, rng), shot.size)
    for sheet in placed:
        _project(photo, sheet, rays, eye)
    light = room_light(x.shape, rng)
    if shot.shadow:
        light *= shadow(x.shape, shot.shadow, shot.shadow_depth, shot.shadow_softness, rng)
    sheen = glare(x.shape, shot.glare, rng.uniform(0.06, 0.1), rng) if shot.glare else None
    zoom = max(shot.size) / 4000
    photo = apply_blur(apply_light(photo, light, sheen), shot.blur_px * zoom, shot.shake_px * zoom, rng)
    return apply_sensor(photo, shot.noise, rng)


def _table_top(shape: tuple[int, int], rng: Generator) -> Array:
    planks = cv2.resize(smooth_noise((shape[0], 12), 2.5, rng), shape[::-1])
    grain = 1 + 0.09 * planks + 0.05 * smooth_noise(shape, 40, rng)
    colour = pick([(150, 104, 66), (92, 60, 42), (205, 175, 135), (225, 222, 215), (48, 92, 70)], rng)
    return np.asarray((grain[..., None] * colour).clip(0, 255), np.uint8)


def _bend(size: Array, shot: Shot, rng: Generator) -> Callable[[Array], Array]:
    axis, arched = rotation(rng.uniform(0, np.pi))[0], rng.random() < 0.5
    creases = rng.choice([-1, 1], 2) * np.array(pick([(1, 0), (0, 1), (0.7, 0.7)], rng))

    def height(points: Array) -> Array:
        points = points.clip(-size / 2, size / 2)
        curl = (points @ axis / (np.abs(axis) @ size / 2)) ** 2
        fold = np.abs(2 * points / size) @ creases - creases.clip(max=0).sum()
        return np.asarray(shot.curl * (1 - curl if arched else curl) + shot.fold * fold)

    return height


def _aim(placed: list[_PlacedSheet], shot: Shot, focal: float, rng: Generator) -> tuple[Array, Array]:
    """The camera's rotation and position, from which the sheets fill `shot.fill` of the frame."""
    points = np.concatenate([sheet.outline() for sheet in placed] or [np.eye(3) * 200])
    lean = np.append(rotation(rng.uniform(0, 7))[0], 0) * np.radians(shot.tilt_deg)
    pose = cv2.Rodrigues(np.radians([0, 0, shot.turn_deg]))[0] @ cv2.Rodrigues(lean)[0]
    target, distance = points.mean(0), 2 * np.ptp(points, axis=0).max()
    for _ in range(30):
        seen = (points - target) @ pose.T + [0, 0, distance]
        flat = seen[:, :2] / seen[:, 2:]
        target = target + np.append((flat.min(0) + flat.max(0)) * distance / 4, 0) @ pose
        distance *= np.sqrt((np.ptp(flat, axis=0) * focal / shot.size).max() / shot.fill)
    return pose, target - distance * pose[2]


def _project(photo: Array, sheet: _PlacedSheet, rays: Array, eye: Array) -> None:
    height = np.zeros(rays.shape[:2])
    for _ in range(6):  # each ray settles on the bent surface
        hit = eye[:2] + rays[..., :2] * ((-height - eye[2]) / rays[..., 2].clip(0.05))[..., None]
        local = (hit - sheet.centre) @ sheet.axes.T
        height = sheet.height(local)
    places = ((local + sheet.paper.size / 2) * PX_PER_UNIT - 0.5).clip(-9e3, 9e3).astype(np.float32)
    full = cv2.resize(places, photo.shape[1::-1])
    flat = cv2.GaussianBlur(sheet.paper.image, (3, 3), 0.6)
    cv2.remap(flat, full[..., 0], full[..., 1], cv2.INTER_LINEAR, photo, cv2.BORDER_TRANSPARENT)


def room_light(shape: tuple[int, int], rng: Generator) -> Array:
    """(height, width, 3) uneven, tinted light, at most 1."""
    light = np.exp(rng.uniform(0.03, 0.22) * smooth_noise(shape, max(shape) / 2.5, rng))
    tint = 1 + rng.normal(0, 0.07) * np.array([1, 0, -1.3]) + rng.normal(0, 0.02, 3)
    apply_light = light[..., None] * tint
    return np.asarray(apply_light * rng.uniform(0.7, 1.02) / apply_light.max(), np.float32)


def shadow(shape: tuple[int, int], kind: str, depth: float, softness_px: float, rng: Generator) -> Array:
    """(height, width, 3) light that passes a phone, some fingers, or something that darkens half the view."""
    mask, long = np.zeros(shape, np.float32), max(shape)
    centre, angle = rng.uniform(0.3, 0.7, 2) * shape[::-1], rng.uniform(0, 7)
    axes, square = rotation(angle), np.array([[0, -0.5], [1, -0.5], [1, 0.5], [0, 0.5]])
    if kind == "fingers":
        for n in range(rng.integers(1, 5)):
            tip = centre + axes[1] * n * 0.09 * long + axes[0] * rng.uniform(-0.25, 0) * long
            ends = np.array([tip, tip + rotation(angle - 0.12 * n)[0] * long]).astype(np.int32)
            cv2.polylines(mask, [ends], False, 1, max(2, round(rng.uniform(0.025, 0.08) * long)))
    else:
        size = long * (3 if kind == "half" else rng.uniform(0.25, 0.7, 2))
        cv2.fillPoly(mask, [(centre + square * size @ axes).astype(np.int32)], 1)
    passed = (1 - depth) * (1 + rng.normal(0, 0.06) * np.array([-1, 0, 1]))
    return np.asarray(1 - cv2.GaussianBlur(mask, (0, 0), softness_px)[..., None] * (1 - passed), np.float32)


def glare(shape: tuple[int, int], strength: float, spread: float, rng: Generator) -> Array:
    """(height, width) share of the view that a lamp's reflection replaces with white."""
    points = np.stack(np.meshgrid(np.arange(shape[1]), np.arange(shape[0])), -1)
    offsets = (points - rng.uniform(0.35, 0.65, 2) * shape[::-1]) @ rotation(rng.uniform(0, 7))
    distance = ((offsets / (spread * max(shape) * np.array([1, rng.uniform(1, 3)]))) ** 2).sum(-1)
    return np.asarray(np.minimum(strength * np.exp(-distance), 1), np.float32)


def apply_light(image: Array, light: Array, sheen: Array | None = None) -> Array:
    def full_size(field: Array) -> Array:
        return cv2.resize(cv2.convertScaleAbs(field, alpha=255), image.shape[1::-1])

    if sheen is None:
        return cv2.multiply(image, full_size(light), scale=1 / 255)
    white = cv2.merge([sheen] * 3)
    return cv2.add(cv2.multiply(image, full_size(light * (1 - white)), scale=1 / 255), full_size(white))


def apply_blur(image: Array, blur_px: float, shake_px: float, rng: Generator) -> Array:
    image = cv2.GaussianBlur(image, (0, 0), max(blur_px, 0.3))
    if shake_px < 2:
        return image
    reach = int(shake_px / 2) + 1
    path = reach + np.linspace(-0.5, 0.5, 60)[:, None] * shake_px * rotation(rng.uniform(0, 7))[0]
    streak = np.zeros((2 * reach + 1,) * 2, np.float32)
    np.add.at(streak, tuple(path.round().astype(int).T), 1 / len(path))
    return cv2.filter2D(image, -1, streak)


def apply_sensor(image: Array, noise: float, rng: Generator) -> Array:
    """Sensor noise, then the sharpening that phones add."""
    cells = (image.shape[0] * 2 // 3, image.shape[1] * 2 // 3)
    grain = rng.integers(-100, 101, (*cells, 1), np.int16) + rng.integers(-45, 46, (*cells, 3), np.int16)
    noisy = cv2.addWeighted(image, 1, cv2.resize(grain, image.shape[1::-1]), noise / 45, 0, dtype=cv2.CV_8U)
    sharpen = rng.uniform(0, 0.9)
    soft = cv2.GaussianBlur(noisy, (0, 0), rng.uniform(0.7, 1.6))
    return cv2.addWeighted(noisy, 1 + sharpen, soft, -sharpen, 0)
