"""A phone held over a table: bent paper in perspective, under uneven light."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from simulator import optics
from simulator.paper import PX_PER_UNIT, Paper, smooth_noise
from simulator.strokes import pick, turn
from steamrollers.scanner.canvas import Array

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
class _Lying:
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
    lying = [
        _Lying(p, p.size * 1.2 * divmod(n, columns)[::-1], turn(rng.normal(0, 0.05)), _bend(p.size, shot, rng))
        for n, p in enumerate(papers)
    ]
    focal = 0.76 * max(shot.size)
    rotation, eye = _aim(lying, shot, focal, rng)
    x, y = np.meshgrid(*(((np.arange(n // GRID_PX) + 0.5) * GRID_PX - n / 2) / focal for n in shot.size))
    rays = np.stack([x, y, np.ones_like(x)], -1) @ rotation
    photo = cv2.resize(_table_top(x.shape, rng), shot.size)
    for sheet in lying:
        _project(photo, sheet, rays, eye)
    light = optics.room_light(x.shape, rng)
    if shot.shadow:
        light *= optics.shadow(x.shape, shot.shadow, shot.shadow_depth, shot.shadow_softness, rng)
    sheen = optics.glare(x.shape, shot.glare, rng.uniform(0.06, 0.1), rng) if shot.glare else None
    zoom = max(shot.size) / 4000
    photo = optics.blurred(optics.lit(photo, light, sheen), shot.blur_px * zoom, shot.shake_px * zoom, rng)
    return optics.developed(photo, shot.noise, rng)


def _table_top(shape: tuple[int, int], rng: Generator) -> Array:
    planks = cv2.resize(smooth_noise((shape[0], 12), 2.5, rng), shape[::-1])
    grain = 1 + 0.09 * planks + 0.05 * smooth_noise(shape, 40, rng)
    colour = pick([(150, 104, 66), (92, 60, 42), (205, 175, 135), (225, 222, 215), (48, 92, 70)], rng)
    return np.asarray((grain[..., None] * colour).clip(0, 255), np.uint8)


def _bend(size: Array, shot: Shot, rng: Generator) -> Callable[[Array], Array]:
    axis, arched = turn(rng.uniform(0, np.pi))[0], rng.random() < 0.5
    creases = rng.choice([-1, 1], 2) * np.array(pick([(1, 0), (0, 1), (0.7, 0.7)], rng))

    def height(points: Array) -> Array:
        points = points.clip(-size / 2, size / 2)
        curl = (points @ axis / (np.abs(axis) @ size / 2)) ** 2
        fold = np.abs(2 * points / size) @ creases - creases.clip(max=0).sum()
        return np.asarray(shot.curl * (1 - curl if arched else curl) + shot.fold * fold)

    return height


def _aim(lying: list[_Lying], shot: Shot, focal: float, rng: Generator) -> tuple[Array, Array]:
    """The camera's rotation and place, from which the sheets fill `shot.fill` of the frame."""
    points = np.concatenate([sheet.outline() for sheet in lying] or [np.eye(3) * 200])
    lean = np.append(turn(rng.uniform(0, 7))[0], 0) * np.radians(shot.tilt_deg)
    rotation = cv2.Rodrigues(np.radians([0, 0, shot.turn_deg]))[0] @ cv2.Rodrigues(lean)[0]
    target, distance = points.mean(0), 2 * np.ptp(points, axis=0).max()
    for _ in range(30):
        seen = (points - target) @ rotation.T + [0, 0, distance]
        flat = seen[:, :2] / seen[:, 2:]
        target = target + np.append((flat.min(0) + flat.max(0)) * distance / 4, 0) @ rotation
        distance *= np.sqrt((np.ptp(flat, axis=0) * focal / shot.size).max() / shot.fill)
    return rotation, target - distance * rotation[2]


def _project(photo: Array, sheet: _Lying, rays: Array, eye: Array) -> None:
    height = np.zeros(rays.shape[:2])
    for _ in range(6):  # each ray settles on the bent surface
        hit = eye[:2] + rays[..., :2] * ((-height - eye[2]) / rays[..., 2].clip(0.05))[..., None]
        local = (hit - sheet.centre) @ sheet.axes.T
        height = sheet.height(local)
    places = ((local + sheet.paper.size / 2) * PX_PER_UNIT - 0.5).clip(-9e3, 9e3).astype(np.float32)
    full = cv2.resize(places, photo.shape[1::-1])
    flat = cv2.GaussianBlur(sheet.paper.image, (3, 3), 0.6)
    cv2.remap(flat, full[..., 0], full[..., 1], cv2.INTER_LINEAR, photo, cv2.BORDER_TRANSPARENT)
