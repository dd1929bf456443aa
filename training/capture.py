"""A drawn sheet as the reader gets it: photographed or scanned, and then flattened a little imperfectly."""

import cv2
import numpy as np
from numpy.random import Generator

from simulator import machines, optics
from simulator.paper import PX_PER_UNIT, Paper, smooth_noise
from simulator.strokes import pick
from steamrollers.scanner.canvas import Array, Canvas

BLINDING, BLINDING_FAINT_INK = 0.82, 0.65  # the share of the view that glare must replace to hide it
_LIGHT_SHRINK = 8  # light is worked out on so coarse a grid


def photographed(paper: Paper, rng: Generator, is_faint: bool) -> tuple[Array, Array]:
    """The flat canvas, and where on the paper nothing can be seen.

    Hardships are not piled up until a mark vanishes, since that would teach the networks to doubt bare paper.
    """
    hardship = pick([None] * 13 + ["blurred"] + ["shaken", "dim", "coarse"] * 2, rng)
    mercy = 0.65 if is_faint else 1
    shape = (paper.image.shape[0] // _LIGHT_SHRINK, paper.image.shape[1] // _LIGHT_SHRINK)
    light = optics.room_light(shape, rng)
    for _ in range(pick([0, 0, 1, 1, 1, 2, 3], rng)):
        kind = pick(["phone", "phone", "fingers", "half", "half"], rng)
        light *= optics.shadow(shape, kind, rng.uniform(0.15, 0.8), np.exp(rng.uniform(-1.2, 1.6)), rng)
    light = np.maximum(light, 0.35 if is_faint or hardship else 0.2)
    hidden, sheen = paper.covered > 0, None
    if rng.random() < 0.2:
        sheen = optics.glare(shape, pick([0.3, 0.5, 0.7, 1.2, 3], rng), rng.uniform(0.03, 0.2), rng)
        hidden |= cv2.resize(sheen, hidden.shape[::-1]) > (BLINDING_FAINT_INK if is_faint else BLINDING)
    px_per_unit = (
        rng.uniform(2.7, 5, 2) if hardship == "coarse" else rng.uniform(4, 7) * rng.uniform(0.85, 1, 2)
    )
    blur = mercy * rng.uniform(0.25, 0.65) if hardship == "blurred" else rng.uniform(0.04, 0.19)
    shake = mercy * rng.uniform(0.5, 1.9) * (hardship == "shaken")
    image = optics.lit(_sampled(paper.image, px_per_unit), light, sheen)
    image = optics.blurred(image, blur * px_per_unit[0], shake * px_per_unit[0], rng)
    image = optics.developed(image, rng.uniform(4, 11) if hardship == "dim" else rng.uniform(0.5, 4), rng)
    return _flattened(image, px_per_unit, paper, rng), hidden


def scanned(paper: Paper, scanner: str | None, rng: Generator) -> tuple[Array, Array]:
    image = machines.SCANNERS[scanner](paper.image, rng) if scanner else paper.image
    px_per_unit = np.full(2, rng.uniform(4.5, 7))
    return _flattened(_sampled(image, px_per_unit), px_per_unit, paper, rng), paper.covered > 0


def _sampled(image: Array, px_per_unit: Array) -> Array:
    across, down = px_per_unit / PX_PER_UNIT
    return cv2.resize(cv2.GaussianBlur(image, (3, 3), 0.6 if across > 0.6 else 0), None, fx=across, fy=down)


def _flattened(image: Array, px_per_unit: Array, paper: Paper, rng: Generator) -> Array:
    if rng.random() < 0.5:
        saved = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
        image = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))
    canvas = Canvas(paper.design.frame.picture_area)
    width, height = canvas.size
    drift, steps = rng.uniform(0.03, 0.28), np.arange(max(canvas.size))
    xs, ys = (canvas.to_units(np.stack([steps, steps], 1)) + paper.origin).T.astype(np.float32)
    x = (xs[None, :width] + drift * smooth_noise((height, width), 90, rng)) * float(px_per_unit[0]) - 0.5
    y = (ys[:height, None] + drift * smooth_noise((height, width), 90, rng)) * float(px_per_unit[1]) - 0.5
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
