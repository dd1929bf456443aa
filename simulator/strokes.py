"""Pen strokes from formulas: lines, marks, scribbles and digits. A stroke is (n, 2) points."""

from collections.abc import Sequence
from string import digits
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from simulator.glyphs import GLYPHS
from steamrollers.scanner.core.canvas import Array
from steamrollers.templates.geometry import Rect

T = TypeVar("T")

_SIGN_WIDTHS = {"-": (0.3, 0.7), "+": (0.4, 0.65), "=": (0.4, 0.6)}
_GLYPH_WIDTHS = (0.42, 0.85)  # as a share of the height


def pick(options: Sequence[T], rng: Generator) -> T:
    return options[int(rng.integers(len(options)))]


def rotation(angle: float) -> Array:
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def length(line: Array) -> float:
    return float(np.hypot(*np.diff(line, axis=0).T).sum())


def resample(points: ArrayLike, count: int = 24) -> Array:
    """Evenly spaced points along a polyline."""
    corners = np.asarray(points, float)
    travelled = np.concatenate([[0], np.hypot(*np.diff(corners, axis=0).T).cumsum()])
    stops = np.linspace(0, travelled[-1], count)
    return np.stack([np.interp(stops, travelled, axis) for axis in corners.T], axis=1)


def chaikin(points: ArrayLike, passes: int = 2) -> Array:
    """Chaikin's corner cutting. A doubled point stays sharp."""
    line = np.asarray(points, float)
    for _ in range(passes):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], 1)
        line = np.concatenate([line[:1], cuts.reshape(-1, 2), line[-1:]])
    return line


def normals(line: Array) -> Array:
    tangents = np.gradient(line, axis=0)
    return np.asarray(tangents[:, ::-1] * [-1, 1] / (np.hypot(*tangents.T)[:, None] + 1e-9))


def nearest_on(line: Array, points: Array) -> Array:
    """The index of the line's nearest point to each."""
    return np.asarray(((line**2).sum(1) - 2 * points @ line.T).argmin(1))  # squared distances, less a constant


def jitter(line: Array, amount: float, rng: Generator) -> Array:
    """Add smooth noise, keeping both ends fixed."""
    waves = np.arange(1, 6)
    along = np.sin(np.linspace(0, np.pi, len(line))[:, None] * waves)
    return line + along @ (rng.normal(0, amount, (5, 2)) / waves[:, None])


def glyph(sign: str, rng: Generator) -> list[Array]:
    """A digit, sign or capital in one of its forms, about one high, and never the same twice."""
    forms, carelessness = pick(GLYPHS[sign], rng).split("/"), rng.random()
    strokes = [np.array([[int(x), int(y)] for x, y in map(list, form.split())]) / 9 for form in forms]
    slips = rng.normal(0, 0.015 + 0.04 * carelessness, (10, 10, 2))  # by point, so that corners stay sharp
    strokes = [stroke + slips[*(9 * stroke).round().astype(int).T] for stroke in strokes]
    strokes = [jitter(resample(chaikin(stroke), 32), 0.02, rng) for stroke in strokes]
    bulge, lean = rng.normal(0, 0.07 * carelessness, (2, 2)), rng.normal(0, 0.08)
    axes = np.array([[rng.uniform(*_SIGN_WIDTHS.get(sign, _GLYPH_WIDTHS)), 0], [lean, 1]])
    return [(stroke + np.sin(np.pi * stroke) @ bulge) @ axes for stroke in strokes]


def scribble(rng: Generator) -> list[Array]:
    kind, legs = pick(["zigzag", "zigzag", "loops", "spiral", "tangle", "steps"], rng), rng.integers(6, 26)
    if rng.random() < 0.15:  # coloured in
        legs *= 3
    along = np.linspace(-1, 1, legs)
    if kind == "zigzag":
        reach = np.sqrt(1 - rng.uniform(0.2, 0.95) * along**2) * rng.uniform(0.6, 1, legs)
        points = np.stack([along + rng.normal(0, 0.06, legs), reach * (-1) ** np.arange(legs)], 1)
        return [chaikin(points, int(rng.integers(2))) @ rotation(rng.uniform(0, np.pi))]
    if kind == "tangle":
        return [chaikin(rng.uniform(-1, 1, (legs + 6, 2)), int(rng.integers(3)))]
    if kind == "steps":
        stops = np.repeat(rng.uniform(-1, 1, (legs // 2 + 4, 2)), 2, axis=0)
        return [np.stack([stops[1:, 0], stops[:-1, 1]], 1)]
    angles = np.linspace(0, np.pi * legs * 0.8, 6 * legs)
    ring = np.stack([np.cos(angles), np.sin(angles)], 1)
    if kind == "spiral":
        return [jitter(ring * np.linspace(1, 0.1, len(ring))[:, None], 0.15, rng)]
    drift = np.linspace([-0.7, 0], [0.7, 0], len(ring))
    return [jitter(ring * [0.45, 1] + drift, 0.15, rng) @ rotation(rng.uniform(0, np.pi))]


def ring(rng: Generator) -> Array:
    """Left open or overlapping, and often lumpy, slanted, or drawn in towards its end."""
    carelessness = rng.random()
    sweep = rng.uniform(6 - 0.8 * carelessness, 6.8 + 2 * carelessness)
    angles = rng.uniform(0, 7) + pick([-1, 1], rng) * np.linspace(0, sweep, 32)
    radii = np.linspace(1, 1 + rng.normal(0, 0.2) * carelessness, len(angles))
    squash = rng.uniform(1 - 0.4 * carelessness, 1)
    points = radii[:, None] * np.stack([np.cos(angles), np.sin(angles) * squash], 1)
    return jitter(points, 0.05 + 0.12 * carelessness, rng) @ rotation(rng.uniform(0, 7))


def tally(count: int, rng: Generator) -> list[Array]:
    """Tally marks. The fifth stroke crosses the rest."""
    lean, uprights = rng.normal(0, 0.08), min(count, 4)
    width = uprights / 4
    legs = [[(x + lean, 0.0), (x - lean, 1.0)] for x in np.linspace(0, width, uprights)]
    if count == 5:
        rise = rng.uniform(-0.35, 0.35)
        legs.append([(-0.15, 0.5 + rise), (width + 0.15, 0.5 - rise)])
    return [jitter(resample(leg + rng.normal(0, (0.025, 0.07), (2, 2)), 8), 0.015, rng) for leg in legs]


def doodle(rng: Generator) -> list[Array]:
    """Ink that means nothing to the game: a word, a figure, a face, a question mark or an idle line."""
    kind = pick(["word", "word", "figure", "face", "question", "idle", "idle"], rng)
    if kind == "word":
        letters = int(rng.integers(2, 6))
        if rng.random() < 0.5:  # in capitals
            shapes = (
                chaikin(rng.random((rng.integers(3, 7), 2)), int(rng.integers(3))) for _ in range(letters)
            )
            return [shape + np.array([1.1 * n, 0]) for n, shape in enumerate(shapes)]
        along = np.linspace(0, letters, 4 * letters) + rng.normal(0, 0.3, 4 * letters)
        return [chaikin(np.stack([along, rng.random(len(along)) * 1.6], 1))]
    if kind == "figure":  # a triangle, square or star
        corners, step = pick([(3, 1), (4, 1), (5, 2)], rng)
        angles = rng.uniform(0, 7) + 2 * np.pi * step * np.arange(corners + 1) / corners
        return [np.stack([np.cos(angles), np.sin(angles)], 1) + rng.normal(0, 0.1, (corners + 1, 2))]
    if kind == "face":
        eyes = [np.array([[x, -0.4], [x, -0.15]]) for x in (-0.35, 0.35)]
        return [ring(rng), *eyes, chaikin([(-0.5, 0.25), (0, 0.75), (0.5, 0.25)])]
    if kind == "question":
        hook = chaikin([(0, 0.3), (0.3, -0.1), (0.9, 0.1), (0.8, 0.6), (0.4, 0.8), (0.4, 1.2)])
        return [jitter(hook, 0.05, rng), np.array([[0.4, 1.5], [0.42, 1.58]])]
    return [chaikin(rng.uniform(-1, 1, (rng.integers(6, 10), 2)), 3)]


def arrow(tail: Array, tip: Array, barb: float, rng: Generator) -> list[Array]:
    shaft = jitter(resample([tail, tip]), 0.12 * barb * rng.random(), rng)
    back = (tail - tip) / np.linalg.norm(tail - tip)
    left, right = (
        tip + barb * rng.uniform(0.8, 1.2) * back @ rotation(way * rng.uniform(0.4, 0.85)) for way in (-1, 1)
    )
    head = np.array([left, tip, right, left][: pick([3, 3, 3, 4], rng)])
    return [shaft, head + rng.normal(0, 0.07 * barb, head.shape)]


def wandering_line(span: float, bend: float, rng: Generator) -> Array:
    """How a hair or a thread lies. `bend` is its usual turn, in radians along its whole length."""
    steps = 60
    turns = np.interp(np.linspace(0, 3, steps), range(4), rng.normal(rng.normal(0, bend), bend, 4))
    headings = rng.uniform(0, 7) + turns.cumsum() / steps
    return np.asarray(np.stack([np.cos(headings), np.sin(headings)], 1).cumsum(0) * span / steps)


def laid_through(places: ArrayLike, line: Array, start: int) -> Array:
    """`line`, moved so that its point `start` is at a place, and turned so that it meets any second one."""
    first, last = np.atleast_2d(np.asarray(places))[[0, -1]] @ [1, 1j]
    points = (line - line[start]) @ [1, 1j]
    as_far = points[start + np.abs(np.abs(points[start:]) - abs(last - first)).argmin()]
    laid = first + points * np.exp(1j * (np.angle(last - first) - np.angle(as_far)))
    return np.stack([laid.real, laid.imag], 1)


def with_slip(line: Array, slip: float, rng: Generator) -> list[Array]:
    """The pen is lifted on the way and set down a little off, or leaves a hook at the end."""
    if rng.random() < 0.4:
        return [np.concatenate([line, line[-1:] + rng.normal(0, 1.3 * slip, 2)])]
    lifted = int(rng.uniform(0.25, 0.75) * len(line))
    rest = line[lifted + rng.integers(-3, 3) :]
    return [line[:lifted], rest + np.linspace(1, 0, len(rest))[:, None] * rng.normal(0, slip, 2)]


def dashed(line: Array, period: float, rng: Generator) -> list[Array]:
    dashes, share = max(3, round(length(line) / period)), rng.uniform(0.45, 0.8)
    points = resample(line, 10 * dashes - round(10 * (1 - share)))
    return [points[start : start + round(10 * share)] for start in range(0, len(points) - 1, 10)]


def mark(kind: str, rng: Generator) -> list[Array]:
    """A cross, tick, slash, circle, dot, star, scribble, digit or tally, of any size."""
    if kind == "tally":
        return tally(int(rng.integers(2, 6)), rng)
    if kind == "scribble":
        return scribble(rng)
    if kind == "digit" and rng.random() < 0.15:
        tens = glyph(pick("123", rng), rng)
        return tens + [s + np.array([0.9, 0]) for s in glyph(pick(digits, rng), rng)]
    if kind == "digit":
        return glyph(pick(digits[2:], rng), rng)  # a lone 1 is a slash
    if kind == "circle":
        return [ring(rng)]
    if kind == "dot":
        return [rng.normal(0, 1, (int(rng.integers(5, 14)), 2))]
    if kind == "star":
        arms = mark("cross", rng) + mark("slash", rng)[:1]
        return [*arms, np.array([[0, 0.5], [1, 0.5]]) @ rotation(rng.normal(0, 0.3))]
    falling, rising = [(0.0, 0.0), (1, 1)], [(0.0, 1.0), (1, 0)]
    tick = [(0, rng.uniform(0.3, 0.8)), (rng.uniform(0.15, 0.45), 1), (1, 0)]
    legs = {"cross": [falling, rising], "slash": [pick([falling, rising], rng)], "tick": [tick]}[kind]
    sloppy = rng.random() < 0.35
    # Turned far enough, a cross is a plus and a slash is a tally stroke.
    axes = rotation(rng.uniform(-0.85, 0.85) * sloppy * (0.4 if kind == "tick" else 1))
    ends = (leg + rng.normal(0, 0.12 if sloppy else 0.07, (len(leg), 2)) for leg in legs)
    if kind == "cross" and rng.random() < 0.08:  # without lifting the pen
        return [chaikin(np.concatenate([leg[::way] for leg, way in zip(ends, (1, -1), strict=True)]), 1) @ axes]
    bend = pick([0.03, 0.04, 0.09], rng)
    return [jitter(resample(chaikin(leg, int(rng.random() < 0.3)), 14), bend, rng) @ axes for leg in ends]


def fit_to_rect(strokes: list[Array], rect: Rect) -> list[Array]:
    points = np.concatenate(strokes)
    extent = np.ptp(points, axis=0)
    middle, stretch = points.min(0) + extent / 2, rect[2:] / np.maximum(extent, 0.55 * extent.max())
    return [(stroke - middle) * stretch + rect.centre for stroke in strokes]
