"""Labels, in the networks' own columns. Those for looks, writing and debris are measured from the strokes."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from simulator.paper import Paper
from simulator.strokes import nearest_on, normals, resample
from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.expected_print import expected_print
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import TILE_UNITS, all_box_places, markable, markable_centres
from steamrollers.templates.design import Design

UNKNOWN = np.nan  # masked out of the loss
MIN_LENGTH, PLAIN_LENGTH = 0.5, 3.5  # in units, of the strokes in a place; between them, either answer will do
PLAIN_LENGTHS = {"writing": PLAIN_LENGTH, "debris": 1.5}  # a crumb is short
DARK_PRINT = 130  # nothing shows on it
DARKEST_PENCIL, GREY, GHOSTLY = 0.5, 0.2, 0.55  # as looks: a darkness, a colour, and a loss of darkness
FRINGE_POINTS = 60
THINNEST_MM = 0.25  # as the simulator draws it


class _Steps(NamedTuple):
    """Every stroke on the paper, cut into steps of a unit or less."""

    middles: Array
    vectors: Array
    looks: Array  # darkness, width and colour
    roles: Array

    @property
    def lengths(self) -> Array:
        return np.asarray(np.hypot(*self.vectors.T))


class Fringe(NamedTuple):
    """The ink that crosses a piece's line, in units."""

    length: float = 0
    reach: float = 0

    def with_strokes(self, strokes: list[Array], line: Array) -> "Fringe":
        line, length, reach = resample(line, FRINGE_POINTS), self.length, self.reach
        sideways = normals(line)
        for stroke in strokes:
            points = resample(stroke, FRINGE_POINTS + len(stroke))
            nearest = nearest_on(line, points)
            aside = ((points - line[nearest]) * sideways[nearest]).sum(1)
            length, reach = length + np.abs(np.diff(aside)).sum(), max(reach, np.abs(aside).max())
        return Fringe(length, reach)

    def label(self, radius: float) -> tuple[float, float]:
        return np.log1p(2 * self.length / radius), np.log1p(8 * self.reach / radius)


def blank_labels(count: int, width: int) -> Array:
    labels = np.zeros((count, width), np.float32)
    labels[:, columns.EMPTY] = 1
    return labels


def label_the_ink(paper: Paper, hexes: Array, boxes: Array) -> None:
    design, steps = paper.design, _steps(paper)
    canvas = Canvas(design.frame.picture_area)
    x, y = canvas.to_pixels(steps.middles).round().astype(int).clip(0, np.subtract(canvas.size, 1)).T
    owners, is_debris = _owners(design)[y, x], steps.roles == "debris"
    places = all_box_places(design)
    sizes = np.array([design.layout.radius] * len(hexes) + [place.width for place in places])

    def total(values: Array) -> Array:
        """For each hex and then each box, over the strokes in it."""
        return np.bincount(owners, values * steps.lengths, len(sizes) + 1)[1:]

    lengths, strengths = (
        total(np.ones(len(owners))),
        np.exp(2 * steps.looks[:, 0]),
    )  # the darkest ink sets the look
    looks = np.stack([total(look * strengths) for look in steps.looks.T], 1) / (
        total(strengths)[:, None] + 1e-9
    )
    looks[lengths < PLAIN_LENGTH / 2] = UNKNOWN
    looks = np.column_stack([np.log1p(lengths / sizes), looks])
    hexes[:, columns.HEX_LOOK], boxes[:, columns.BOX_LOOK] = looks[: len(hexes)], looks[len(hexes) :]
    hexes[:, columns.HEX_DEBRIS] = _flag(total(is_debris)[: len(hexes)], "debris")

    angles = np.arctan2(steps.vectors[:, 1], steps.vectors[:, 0])
    ways = [total(np.cos(2 * (angles - way)).clip(0) ** 2) for way in np.radians([0, 90, -45, 45])]
    x2, y2 = (total(a**2) / (lengths + 1e-9) - (total(a) / (lengths + 1e-9)) ** 2 for a in steps.middles.T)
    shapes = np.column_stack(
        [*(np.log1p(2 * way / sizes) for way in ways), 3 * np.sqrt(np.abs(x2 + y2)) / sizes]
    )
    boxes[:, columns.SHAPE] = shapes[len(hexes) :]

    centres, real = np.array([place.centre for place in places]), len(markable_centres(design.frame))
    for column, role in ((columns.WRITING, "writing"), (columns.BOX_DEBRIS, "debris")):
        own = (steps.roles == role) & (expected_print(design)[y, x] < DARK_PRINT)
        is_seen = np.abs(steps.middles[own] - centres[:, None]).max(2) < TILE_UNITS / 2
        boxes[:, column] = _flag(is_seen @ steps.lengths[own], role)
    is_overwritten = total(steps.roles == "writing")[len(hexes) :] > PLAIN_LENGTH
    boxes[is_overwritten, columns.CONTENT] = boxes[real:, columns.BOX_LOOK.start :] = UNKNOWN


def without_ghostly_pieces(hexes: Array) -> Array:
    """Nobody could say whether a pencilled piece counts, if it is far paler than the player's others."""
    _, darkness, _, colour = hexes[:, columns.HEX_LOOK].T
    counts = (hexes[:, columns.EMPTY] == 0) & (hexes[:, columns.SKETCHED] == 0) & ~np.isnan(darkness)
    labels = hexes.copy()
    if counts.any():
        usual = np.median(darkness[counts])
        is_pencil = usual < DARKEST_PENCIL and np.median(colour[counts]) < GREY
        labels[counts & is_pencil & (darkness < usual - GHOSTLY), columns.SKETCHED] = UNKNOWN
    return labels


def _flag(lengths: Array, role: str) -> Array:
    return np.select([lengths > PLAIN_LENGTHS[role], lengths > MIN_LENGTH], [1, UNKNOWN], 0)


def _steps(paper: Paper) -> _Steps:
    starts, vectors, looks, roles = (
        [np.empty((0, 2))],
        [np.empty((0, 2))],
        [np.empty((0, 3))],
        [np.empty(0, str)],
    )
    for strokes, pen, weights, role in paper.traces:
        starts += [stroke[:-1] for stroke in strokes]
        vectors += [stroke[1:] - stroke[:-1] for stroke in strokes]
        each = np.repeat(weights, [len(stroke) - 1 for stroke in strokes])
        darkest, width = 1 - min(pen.colour), max(pen.width_mm, THINNEST_MM) / paper.mm_per_unit
        colour = 3 * (1 - (1 - float(np.mean(pen.colour))) / darkest)
        darkness = np.log(each * pen.opacity * darkest) + 1
        looks.append(np.stack(np.broadcast_arrays(darkness, np.log(2 * width), colour), 1))
        roles.append(np.full(len(each), role))
    start, vector = np.concatenate(starts), np.concatenate(vectors)
    cuts = np.hypot(*vector.T).astype(int) + 1
    whole = np.repeat(np.arange(len(cuts)), cuts)
    nth, step = np.arange(len(whole)) - (cuts.cumsum() - cuts)[whole], (vector / cuts[:, None])[whole]
    middles = start[whole] + (nth[:, None] + 0.5) * step
    return _Steps(middles, step, np.concatenate(looks)[whole], np.concatenate(roles)[whole])


@lru_cache(maxsize=1)
def _owners(design: Design) -> Array:
    """For each pixel of the canvas: the number of its hex or box, counted from 1, or else 0."""
    canvas, layout = Canvas(design.frame.picture_area), design.layout
    owners = np.zeros(canvas.size[::-1], np.int32)
    boxes = [box for row in markable(design.frame).values() for box in row]
    outlines = [layout.corners(at, 0.9) for at in layout.centres] + [box.grown(0.3).corners for box in boxes]
    for number, outline in enumerate(outlines, 1):
        cv2.fillConvexPoly(owners, canvas.to_pixels(outline).round().astype(np.int32), number)
    return owners
