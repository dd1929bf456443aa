"""Draw an invented pad's blank, the way up that a player holds it."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from PIL import Image, ImageChops, ImageDraw, ImageFont

from simulator.pad_styles import Style
from simulator.paper import PX_PER_UNIT, smooth_noise
from simulator.strokes import turn
from steamrollers.scanner.canvas import Array
from steamrollers.templates.board import Map
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import SIDES, Hex
from steamrollers.templates.learnt import HEX_RADIUS, Boxes

FINER = 2
SCALE = FINER * PX_PER_UNIT
BLACK, WHITE, GREY = "#161616", "#ffffff", "#9a9a9a"
_DIAGONALS = [(-1, 1), (1, -1), (-1, -1), (1, 1)]
_PIPS = {1: [(0, 0)], 2: _DIAGONALS[:2], 4: _DIAGONALS, 6: [*_DIAGONALS, (-1, 0), (1, 0)]}
_PIPS |= {3: _PIPS[2] + _PIPS[1], 5: _PIPS[4] + _PIPS[1]}
_HOUSE = np.array([(-1, 1), (-1, -0.2), (0, -1.2), (1, -0.2), (1, 1)])


class Art:
    def __init__(self, size: tuple[int, int], style: Style) -> None:
        self.style, self.size = style, size
        self.image = Image.new("RGB", (size[0] * SCALE, size[1] * SCALE), style.paper)
        self._pen = ImageDraw.Draw(self.image)

    def finished(self) -> Array:
        return np.array(self.image.reduce(FINER))

    def title(self, words: str, rng: Generator) -> None:
        self._pen.rectangle(_px(Rect(0, 0, self.size[0], 15).corners[::2]), tuple(rng.integers(30, 150, 3)))
        self._text(words, (self.size[0] / 2, 7.5), 8, WHITE)

    def map(self, board: Map, centres: dict[Hex, Array], rng: Generator) -> None:
        style = self.style
        for at, centre in centres.items():
            self._pen.polygon(
                _px(self._corners(centre, HEX_RADIUS - style.gap / 2)), style.tints[board.region_of[at] - 1]
            )
            if style.is_hatched and at not in board.cities:
                self._hatch(centre, board.region_of[at])
        if style.artwork:
            self._scenery(rng)
        for at, centre in centres.items():
            corners = self._corners(centre, HEX_RADIUS)
            for side in SIDES:
                is_border = board.region_of.get(at.neighbour(side)) != board.region_of[at]
                self._line(corners[side : side + 2], max(style.line, style.border * is_border), style.ink)
        for at, number in board.cities.items():
            self._city(centres[at], number)
        for at in board.towns:
            self._town(centres[at])

    def boxes(self, boxes: Boxes) -> None:
        style = self.style
        for row, caption in ((boxes.engine, "Locomotive"), (boxes.deliveries, "Goods delivered")):
            self._text(caption, (row[0].x, row[0].y - 2.6), 3, style.ink, "lm")
            for number, box in enumerate(row, 1):
                draw = self._pen.ellipse if style.box == "round" else self._pen.rectangle
                draw(_px(box.grown(0.12).corners[::2]), WHITE, BLACK, round(0.27 * SCALE))
                if row is boxes.engine and style.engine == "die":
                    self._pips(box.centre, 0.8 * box.width, number, GREY)
                elif row is boxes.engine or (style.numbered and number % style.numbered == 0):
                    self._text(str(number), box.centre, 0.55 * box.width, GREY)

    def key(self, corner: Array) -> None:
        """Sample hexes, nearly as large as the map's, which are not part of it."""
        for n, words in enumerate(["straight", "curve", "hook"]):
            centre = corner + np.array([7 + 17 * n, 7])
            corners = self._corners(centre, 7)
            self._pen.polygon(_px(corners), self.style.tints[n], self.style.ink, round(0.25 * SCALE))
            self._line([corners[:2].mean(0), centre, corners[3 - n : 5 - n].mean(0)], 0.9, BLACK)
            self._text(words, centre + np.array([0, 9.5]), 2.6, self.style.ink)

    def _corners(self, centre: Array, radius: float) -> Array:
        angles = np.radians(60 * np.arange(7) - 120 - 90 * self.style.is_pointy)
        return np.asarray(centre + radius * np.stack([np.cos(angles), np.sin(angles)], 1))

    def _hatch(self, centre: Array, region: int) -> None:
        lines, mask = Image.new("RGB", (20 * SCALE,) * 2, WHITE), Image.new("1", (20 * SCALE,) * 2)
        ImageDraw.Draw(mask).polygon(_px(self._corners(np.array([10, 10]), HEX_RADIUS)), 1)
        for degrees in {1: [], 2: [45], 3: [0], 4: [45, 135], 5: [90], 6: [135]}[region]:
            for offset in np.arange(-10, 10, 1.5):
                ends = np.array([(-14, offset), (14, offset)]) @ turn(np.radians(degrees)) + 10
                ImageDraw.Draw(lines).line(_px(ends), "#a8a8a8", round(0.18 * SCALE))
        self.image.paste(lines, _px([centre - 10])[0], mask)

    def _scenery(self, rng: Generator) -> None:
        hills = smooth_noise(self.size[::-1], 14, rng) + 0.4 * smooth_noise(self.size[::-1], 4, rng)
        shade = Image.fromarray(
            (255 * (1 - self.style.artwork * (0.4 + hills / 3).clip(0, 1))).astype(np.uint8)
        )
        self.image.paste(ImageChops.multiply(self.image, shade.resize(self.image.size).convert("RGB")))
        along = np.linspace(20, 110, 60)
        self._line(np.stack([rng.uniform(35, 75) + 9 * np.sin(along / 11), along], 1), 1.3, "#8fb8d0")

    def _city(self, centre: Array, number: int) -> None:
        square = _px([centre - 4.4, centre + 4.4])
        if self.style.city == "numeral":
            self._pen.ellipse(_px([centre - 5, centre + 5]), BLACK)
            self._text(str(number), centre, 8, WHITE)
        else:
            body, pips = (BLACK, WHITE) if self.style.is_hatched else (WHITE, BLACK)
            self._pen.rounded_rectangle(square, 1.4 * SCALE, body, BLACK, round(0.35 * SCALE))
            self._pips(centre, 8.8, number, pips)

    def _town(self, centre: Array) -> None:
        square = _px([centre - 1.7, centre + 1.7])
        if self.style.town == "house":
            self._pen.polygon(_px(centre + 1.7 * _HOUSE), BLACK)
        elif self.style.town == "square":
            self._pen.rectangle(square, BLACK)
        else:
            self._pen.ellipse(square, WHITE if self.style.town == "ring" else BLACK, BLACK, round(0.6 * SCALE))

    def _pips(self, centre: ArrayLike, side: float, face: int, colour: str) -> None:
        for pip in centre + 0.27 * side * np.array(_PIPS[face]):
            self._pen.ellipse(_px([pip - 0.09 * side, pip + 0.09 * side]), colour)

    def _line(self, points: ArrayLike, width: float, colour: str) -> None:
        if width:
            self._pen.line(_px(points), colour, round(width * SCALE), "curve")

    def _text(self, words: str, at: ArrayLike, size: float, colour: str, anchor: str = "mm") -> None:
        font = ImageFont.load_default(size * SCALE)
        self._pen.text(
            _px(np.array([at]))[0], words, colour, font, anchor, stroke_width=round(size * SCALE / 50)
        )


def _px(points: ArrayLike) -> Sequence[tuple[int, int]]:
    return [(x, y) for x, y in np.round(np.asarray(points) * SCALE).astype(int).tolist()]
