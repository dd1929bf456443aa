"""Numbers and words as one person writes them."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from simulator.strokes import chaikin, fit_to_rect, glyph, jitter, pick, resample, rotation, scribble
from steamrollers.scanner.core.canvas import Array
from steamrollers.templates.geometry import Rect

Glyphs = Callable[[str, Generator], list[Array]]  # a sign's strokes, about one high


class Handwriting:
    def __init__(self, rng: Generator, glyphs: Glyphs = glyph, untidiness: float | None = None) -> None:
        self._rng, self._glyphs = rng, glyphs
        self._untidiness = rng.random() if untidiness is None else untidiness
        self._slant = rng.normal(0.08, 0.2) * self._untidiness
        self._gap = rng.uniform(0.16 - 0.22 * self._untidiness, 0.36)  # below nought, digits touch

    def line(self, text: str) -> list[Array]:
        """From left to right, and about one high."""
        rng, strokes, pen_at = self._rng, [], 0.0
        for sign in text:
            size = 1 + self._untidiness * rng.normal(0, 0.09)
            parts = [part * size for part in self._glyphs(sign, rng)]
            left, right = (extreme(np.concatenate(parts)[:, 0]) for extreme in (np.min, np.max))
            step = [pen_at - left, (1 - size) / 2 + rng.normal(0, 0.02 + 0.06 * self._untidiness)]
            strokes += [part + step for part in parts]
            is_thin = sign in "1-+="  # these would be lost in a neighbour
            pen_at += right - left + max(self._gap + rng.normal(0, 0.04), 0.14 if is_thin else -0.1)
        axes = np.array([[1, 0], [-self._slant, 1]]) @ rotation(rng.normal(0, 0.07) * self._untidiness)
        return [stroke @ axes for stroke in strokes]

    def write(self, text: str, room: Rect, height: float | None = None) -> list[Array]:
        """Somewhere in the room, and smaller if it would be too wide. `height` is a share of the room's."""
        rng, strokes = self._rng, self.line(text)
        points = np.concatenate(strokes)
        low, extent = points.min(0), np.ptp(points, axis=0)
        scale = min(room.height * (height or rng.uniform(0.7, 1.05)), room.width / max(extent[0], 1e-6))
        spare = np.array(room[2:]) - scale * extent
        corner = room[:2] + spare * rng.uniform([0.1, 0.3], [0.9, 0.7])
        return [(stroke - low) * scale + corner for stroke in strokes]

    def strike_out(self, strokes: list[Array]) -> list[Array]:
        """What goes over writing that is not to count."""
        rng, points = self._rng, np.concatenate(strokes)
        space = Rect(*points.min(0), *np.ptp(points, axis=0)).grown(rng.uniform(0.1, 0.6))
        way = pick(["scribble", "scribble", "scribble", "lines", "lines", "cross"], rng)
        if way == "scribble":
            return [s for _ in range(rng.integers(1, 3)) for s in fit_to_rect(scribble(rng), space)]
        rise = pick([0, 0, rng.uniform(0.2, 0.45)], rng)
        count = rng.integers(1, 4)
        rises = [0.45, -0.45] if way == "cross" else [rise] * count
        lines = []
        for n, each in enumerate(rises):
            middle = 0.5 + (way == "lines") * 0.2 * (n - (count - 1) / 2)
            ends = np.array([[-0.1, middle + each], [1.1, middle - each]]) + rng.normal(0, 0.04, (2, 2))
            lines.append(jitter(resample(chaikin(ends * space[2:] + space[:2])), 0.08, rng))
        return lines

    def corrected(self, wrong: str, right: str, room: Rect) -> list[Array]:
        """The right number beside the wrong one, which is struck out."""
        share = (len(wrong) + 1) / (len(wrong) + len(right) + 2)
        first = room._replace(width=room.width * share * 0.92)
        second = room._replace(x=room.x + room.width * share, width=room.width * (1 - share))
        mistake = self.write(wrong, first)
        return [*mistake, *self.strike_out(mistake), *self.write(right, second)]
