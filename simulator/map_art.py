"""Paint a map in a look that is drawn by lot, so that no two pads are alike.

The numbers here are the ranges and the odds of what a designer might choose. Lengths are in units.
"""

import colorsys
from collections.abc import Mapping
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from simulator.brush import FONTS, Brush, polygon
from simulator.paper import smooth_noise
from simulator.strokes import pick, rotation
from steamrollers.scanner.core.canvas import Array
from steamrollers.templates.board import DIE_FACES, Barriers, Map
from steamrollers.templates.drawing import PIPS
from steamrollers.templates.hexes import APOTHEM, SIDES, Hex
from steamrollers.templates.learnt_pad import HEX_RADIUS

WHITE, BLACK = np.full(3, 255.0), np.full(3, 18.0)
PLAIN_CONTRAST, OTHER_COLOUR = 25, 110  # levels
WORDS = ("Ashford", "MILLTON", "Name", "Total", "Iron Gap", "RAILWAY CO.", "Le Puy", "4 / 5 / 6", "Bremen", "N")
# In degrees: yellow, red, two greys, blue, and purple or green.
HUES = (((40, 62),), ((-12, 20),), (), (), ((195, 238),), ((262, 315), (85, 160)))


def any_colour(rng: Generator, darkest: float = 0.1, lightest: float = 1) -> Array:
    rgb = colorsys.hsv_to_rgb(rng.random(), rng.random() ** 2, rng.uniform(darkest, lightest))
    return np.asarray(255 * np.array(rgb))


def any_paper(rng: Generator) -> Array:
    cream = WHITE - rng.uniform(0, 1.4) ** 2 * np.array([14, 24, 52]) - rng.uniform(0, 8, 3)
    return pick([WHITE, cream, cream, cream, cream, any_colour(rng, 0.8), any_colour(rng, 0.15)], rng)


def mixed(one: Array, other: Array, share: float) -> Array:
    return np.asarray(one + share * (other - one))


def scenery(brush: Brush, rng: Generator) -> None:
    """An engraving, hills, or a jumble of coloured shapes, over the whole picture."""
    area, kind = brush.canvas.area, pick(["engraving", "engraving", "hills", "shapes"], rng)
    ink = pick([np.array([95.0, 65, 40]), BLACK, any_colour(rng, 0.1, 0.7)], rng)
    for _ in range(rng.integers(10, 90 if kind == "engraving" else 40)):
        at, size = area[:2] + rng.random(2) * area[2:], rng.uniform(3, 22)
        turn, width, lot = rng.uniform(0, 7), rng.uniform(0.2, 0.7), rng.random()
        if kind == "shapes" or lot < 0.05:
            brush.fill(polygon(at, size, 9) + rng.normal(0, size / 4, (9, 2)), any_colour(rng, 0.4))
        elif kind == "hills" or lot < 0.15:
            outline = polygon((0, 0), size, 24) * (1 + 0.25 * smooth_noise((24, 1), 4, rng))
            brush.lines(at + np.linspace(0.4, 1.3, 4)[:, None, None] * outline, width / 2, ink, True)
        elif lot < 0.3:
            brush.lines([polygon(at, size * share, 32) for share in (1, 0.9, 0.15)], width, ink, True)
            brush.lines([(at, end) for end in polygon(at, size, int(rng.integers(6, 18)), turn)], width, ink)
        elif lot < 0.55:
            frame = polygon((0, 0), size, 4, np.pi / 4) * (1, rng.uniform(0.1, 1))
            brush.lines([at + frame @ rotation(turn)], width, ink, True)
        else:
            _hatch(brush, at, size * rng.uniform(0.3, 1, 2), rng.uniform(0.6, 1.8), turn, ink)


def _hatch(brush: Brush, at: Array, half: Array, gap: float, turn: float, ink: Array) -> None:
    ends = np.array([[(-half[0], y), (half[0], y)] for y in np.arange(-half[1], half[1], gap)])
    brush.lines(at + ends @ rotation(turn), 0.2, ink)


def mottle(brush: Brush, strength: float, rng: Generator) -> None:
    height, width = brush.image.shape[:2]
    shape = 96, 96 * width // height
    noise = sum(smooth_noise(shape, grain, rng) * grain**0.5 for grain in (1.5, 5, 16)) / 5
    shade = 1 - strength * (1 + np.asarray(noise)).clip(0)[..., None] * (
        1 + rng.random() * np.array([-0.4, 0, 0.6])
    )
    full = cv2.resize((255 * shade.clip(0, 1)).astype(np.uint8), (width, height))
    cv2.multiply(brush.image, full, brush.image, 1 / 255)


class MapArt:
    def __init__(
        self, brush: Brush, board: Map, centres: Mapping[Hex, Array], rng: Generator, is_drill: bool = False
    ) -> None:
        """The hexes are flat-topped. In a drill, cities show numerals, which the tints seldom give away.

        The same seed gives the same look to any map, so that two maps differ only where they have to.
        """
        self.brush, self.board, self.centres, self.rng, self.is_drill = brush, board, centres, rng, is_drill
        self.font, self.up = pick(FONTS, rng), pick([0, np.pi / 2], rng)
        self.paper = np.median(brush.image[::16, ::16], axis=(0, 1))
        self.ink = pick([BLACK, any_colour(rng, 0.1, 0.45), np.array([80.0, 55, 35])], rng)
        self.scheme = pick(["cubes"] * (1 if is_drill else 8) + ["any", "grey", "none"], rng)
        if self.scheme == "none" and self.paper.mean() < 150:
            self.scheme = "cubes"
        self.tints = self._tints()
        self.gap = rng.uniform(0.2, 0.8) * (self.scheme in ("cubes", "any") and self._lot(0.15))
        self.border_colour: Array | None = None
        self.line_width, self._seed = 0.0, int(rng.integers(2**63))

    def paint(self, barriers: Barriers, upright: float | None = None) -> None:
        """`upright` is the turn of its lettering, in radians."""
        rng, self.up = self.rng, self.up if upright is None else upright
        if self._lot(0.55):
            with self.brush.translucent(rng.uniform(0.1, 0.75)):
                scenery(self.brush, rng)
        with self.brush.translucent(pick([1, rng.uniform(0.45, 0.95), rng.uniform(0.45, 0.8)], rng)):
            self._fill_hexes()
        has_patterns = self._lot(0.25 if self.scheme in ("cubes", "any") else 0.5)
        if has_patterns:
            with self.brush.translucent(rng.uniform(0.2, 0.7)):
                self._patterns()
        if self._lot(0.15):
            with self.brush.translucent(rng.uniform(0.05, 0.3)):
                scenery(self.brush, rng)
        if self._lot(0.3):
            self._river()
        self._grid(needs_borders=self.scheme in ("grey", "none") and not (has_patterns and self._lot(0.3)))
        if self._lot(0.2):
            self._small_print()
        self._cities()
        self._towns()
        self._barriers(barriers)
        if self._lot(0.35):
            mottle(self.brush, rng.uniform(0.02, 0.13), rng)

    def _lot(self, chance: float) -> bool:
        return bool(self.rng.random() < chance)

    def _rng_at(self, at: Hex) -> Generator:
        return np.random.default_rng((self._seed, *at))

    def _tints(self) -> list[Array]:
        rng, strength = self.rng, self.rng.uniform(0.25, 1)
        if self.scheme == "none":
            return [self.paper] * len(DIE_FACES)
        if self.scheme == "grey":
            return [mixed(WHITE, BLACK, share) for share in strength * rng.permutation(6) / 8]
        light = rng.uniform(0.08, 0.25) + 0.2 * strength * rng.random()
        greys = [light, light + rng.uniform(0.1, 0.2) + 0.15 * strength][:: -1 if self._lot(0.1) else 1]
        tints, offset = [], rng.random()
        for n, hues in enumerate(HUES):
            if hues or self.scheme == "any":
                hue = (
                    offset + (n + rng.uniform(0, 0.4)) / 6
                    if self.scheme == "any"
                    else rng.uniform(*pick(hues, rng)) / 360
                )
                pure = colorsys.hsv_to_rgb(hue % 1, rng.uniform(0.55, 0.95), rng.uniform(0.6 if n else 0.78, 1))
                tints.append(mixed(WHITE, 255 * np.array(pure), strength))
            else:
                tints.append(mixed(WHITE, BLACK, greys.pop(0)) + rng.normal(0, 3, 3))
        if self.scheme == "any" or self._lot(0.15):
            order = rng.permutation(6) if self.scheme == "any" else [0, 1, 2, 3, 5, 4]
            tints = [tints[n] for n in order]
        cast = self.paper / 255 if self.paper.mean() > 170 and self._lot(0.4) else 1
        return [tint * cast for tint in tints]

    def _tint(self, at: Hex) -> Array:
        return self.tints[self.board.region_of[at] - 1]

    def _deep(self, at: Hex, depth: float) -> Array:
        return np.asarray(255 * (self._tint(at).clip(1, 255) / 255) ** depth)

    def _fill_hexes(self) -> None:
        rng = self.rng
        uneven, glow = pick([0, 0, 0, rng.uniform(0, 4)], rng), self._lot(0.15) * rng.uniform(-0.1, 0.35)
        for at, centre in self.centres.items() if self.scheme != "none" else ():
            tint = self._tint(at) + self._rng_at(at).normal(0, uneven)
            for share in np.linspace(0, 1, 5 if glow else 1):
                outline = polygon(centre, (HEX_RADIUS - self.gap) * (1 - 0.4 * share), 6)
                self.brush.fill(outline, mixed(tint, WHITE, glow * share))

    def _patterns(self) -> None:
        rng, is_light = self.rng, self.scheme != "none" and self._lot(0.2)
        is_shared = self.scheme in ("cubes", "any") and self._lot(0.5)
        kinds = [pick(["hatch", "hatch", "dots", "signs", "signs", "bare"], rng) for _ in DIE_FACES]
        gap, turns, size = rng.uniform(1.1, 2.6), rng.permutation(6) * np.pi / 6, rng.uniform(0.6, 1.7)
        for at, centre in self.centres.items():
            n = 0 if is_shared else self.board.region_of[at] - 1
            ink, kind = WHITE if is_light else 0.45 * self._deep(at, 2), kinds[n]
            steps = np.arange(-7.5, 7.6, gap)
            if kind == "hatch":
                ends = [[(-(x := (67 - y * y) ** 0.5), y), (x, y)] for y in steps]
                self.brush.lines(centre + ends @ rotation(turns[n]), 0.2, ink)
            elif kind == "dots":
                dots = np.array([[(x, y)] * 2 for x in steps for y in steps if x * x + y * y < 60])
                self.brush.lines(centre + dots @ rotation(turns[n]), 0.25 * (1 + n % 3), ink)
            elif kind == "signs":
                own = self._rng_at(at)
                spots = polygon(centre, 4.5, int(own.integers(1, 6)), own.uniform(0, 7))
                signs = [polygon(spot + own.normal(0, 1, 2), size, 3 + n % 3, self.up) for spot in spots]
                self.brush.lines(signs, 0.25, ink, n % 2 == 0)

    def _river(self) -> None:
        rng, along = self.rng, np.linspace(-110, 110, 70)
        for _ in range(rng.integers(1, 3)):
            bends = rng.uniform(3, 12) * np.sin(along / rng.uniform(6, 18)) + 2 * np.sin(along / 5)
            through = self.brush.canvas.area.centre + rng.uniform(-45, 45, 2)
            line = through + np.stack([along, bends], 1) @ rotation(rng.uniform(0, 7))
            colour, width = np.array([130, 180, 210]) + rng.normal(0, 20, 3), rng.uniform(0.6, 2.6)
            self.brush.lines([line], width + 0.5, colour * pick([1, 0.6], rng))
            self.brush.lines([line], width, colour)

    def _side(self, at: Hex, side: int, inset: float = 0) -> Array:
        return polygon(self.centres[at], HEX_RADIUS - inset, 6, -2 * np.pi / 3)[[side, (side + 1) % 6]]

    def _grid(self, needs_borders: bool) -> None:
        rng, region_of = self.rng, self.board.region_of
        is_white = self.scheme != "none" and self._lot(0.45)
        colour = pick([WHITE, WHITE, self.paper], rng) if is_white else self.ink
        width = self.line_width = pick([0.2, 0.3, rng.uniform(0.2, 1)], rng)
        sides = [(at, side, region_of.get(at.neighbour(side))) for at in self.centres for side in SIDES]
        inset = self.gap or rng.uniform(0.3, 0.7) * self._lot(0.05)
        lines = np.array(
            [self._side(at, side, inset) for at, side, other in sides if inset or side < 3 or not other]
        )
        if self._lot(0.2):
            dashes = int(rng.integers(3, 9))
            shares = (np.arange(dashes)[:, None] + [0.2, rng.uniform(0.3, 0.85)]) / dashes
            lines = (lines[:, None, :1] + shares[..., None] * np.diff(lines, axis=1)[:, None]).reshape(-1, 2, 2)
        if not self.gap or self._lot(0.5):
            with self.brush.translucent(
                rng.uniform(0.7 if is_white else 0.3, 1.2) ** 0.8 if width > 0.3 else rng.uniform(0.5, 1)
            ):
                self.brush.lines(lines, width, colour)
        borders = [(at, side, other) for at, side, other in sides if other != region_of[at]]
        heavy = min(width + rng.uniform(0.4, 1.1), 1.6)
        if self.scheme != "none" and self._lot(0.1):
            for at, side, _ in borders:
                self.brush.lines(
                    [self._side(at, side, heavy / APOTHEM / 2 + width / 2)], heavy, 0.8 * self._deep(at, 2)
                )
        elif needs_borders or self._lot(0.35):
            self.border_colour = pick([colour, self.ink, self.ink], rng)
            has_rim = self._lot(0.85)
            lines = np.array([self._side(at, side) for at, side, other in borders if other or has_rim])
            self.brush.lines(lines, heavy, self.border_colour)
        elif self._lot(0.2):
            self.brush.lines(
                [self._side(at, side) for at, side, other in borders if not other], heavy, self.ink
            )

    def _small_print(self) -> None:
        """Each hex's name or its region's number."""
        shift, height = (
            self.rng.uniform(4, 5.8) * rotation(self.up)[1] * pick([1, -1], self.rng),
            self.rng.uniform(1.3, 2.4),
        )
        is_named = self._lot(0.4)
        for at, centre in self.centres.items():
            words = str(at) if is_named else str(self.board.region_of[at])
            self.brush.text(words, centre + shift, height, 0.55 * self._tint(at), self.font, self.up)

    def _cities(self) -> None:
        rng, brush = self.rng, self.brush
        ground = pick(["deep"] * 5 + ["dark", "same", "same", "disc"], rng)
        depth, dimmed, dark = rng.uniform(1, 3.5), rng.uniform(0.55, 0.95), any_colour(rng, 0.1, 0.5)
        sign = pick(([] if self.is_drill else ["die"] * 6 + ["pips"]) + ["badge", "badge", "numeral"], rng)
        body, side = pick(["white"] * 3 + ["black", "own"], rng), rng.uniform(5.8, 10)
        tilt, has_name, is_outlined = pick([0, 0, 0.15, 0.5], rng), self._lot(0.25), self._lot(0.6)
        spread, pip, rounding = rng.uniform(0.23, 0.3), rng.uniform(0.075, 0.115), rng.uniform(0.03, 0.25)
        shift = rng.uniform(0, 1.6) * rotation(self.up)[1] * has_name
        corners, inset, is_ringed = pick([4, 6, 24, 24], rng), pick([0.3, 0.3, 0.6, 1.3], rng), self._lot(0.2)
        for at, number in self.board.cities.items():
            centre, deep, under = self.centres[at], dimmed * self._deep(at, depth), self._tint(at)
            if ground != "same":
                under = dark if ground == "dark" else deep
                shape = (6.8, 24) if ground == "disc" else (HEX_RADIUS - max(inset, self.gap), 6)
                brush.fill(polygon(centre, *shape), under)
            if is_ringed:
                brush.lines([polygon(centre, HEX_RADIUS - inset, 6)], 0.5, self.ink, True)
            if has_name:
                brush.text(
                    pick(WORDS, rng),
                    centre + 5.8 * rotation(self.up)[1],
                    1.7,
                    _against(under),
                    self.font,
                    self.up,
                )
            centre, turn = centre - shift, self.up + rng.normal(0, tilt)
            if sign in ("die", "badge"):
                under = {"white": WHITE, "black": self.ink, "own": 0.85 * deep}[body]
                arcs = polygon((0, 0), rounding, 16, np.pi / 16)
                square = side * (arcs + np.sign(arcs) * (0.5 - rounding)) @ rotation(turn)
                outline = (
                    centre + square
                    if sign == "die"
                    else polygon(centre, 0.62 * side, corners, np.pi / 4 * (corners == 4))
                )
                brush.fill(outline, under)
                if is_outlined:
                    brush.lines([outline], 0.3, _against(under), True)
            ink = _against(under)
            if body == "white" and under is WHITE and is_ringed:
                ink = 0.6 * deep
            if sign in ("die", "pips"):
                for spot in spread * side * np.array(PIPS[number]) @ rotation(turn + pick([0, np.pi / 2], rng)):
                    brush.disc(centre + spot, pip * side, ink)
            else:
                brush.text(str(number), centre, side * (0.3 + 4 * pip), ink, self.font, self.up)

    def _towns(self) -> None:
        rng, brush = self.rng, self.brush
        kind, radius = (
            pick(["dot"] * 5 + ["ring", "target", "square", "house", "houses"], rng),
            rng.uniform(1.1, 3.2),
        )
        has_halo, has_name, turn = self._lot(0.25), self._lot(0.2), self.up + pick([0, np.pi / 4], rng)
        house = np.array([(-1, 1), (-1, -0.2), (0, -1.2), (1, -0.2), (1, 1)]) @ rotation(self.up)
        ink = pick([BLACK, self.ink], rng)
        for at in self.board.towns:
            centre = self.centres[at]
            if has_halo or self._tint(at).mean() < 70:
                brush.disc(centre, radius + 0.6, WHITE)
            if kind == "square":
                brush.fill(polygon(centre, 1.2 * radius, 4, turn), ink)
            elif kind.startswith("house"):
                spots = [centre] if kind == "house" else polygon(centre, 0.7 * radius, 3, turn)
                for spot in spots:
                    brush.fill(spot + house * radius / len(spots) ** 0.6, ink)
            else:
                rings = {"dot": [1.0], "ring": [1, 0.62], "target": [1, 0.75, 0.45]}[kind]
                for n, share in enumerate(rings):
                    brush.disc(centre, share * radius, WHITE if n % 2 else ink)
            if has_name:
                brush.text(
                    pick(WORDS, rng),
                    centre + (radius + 1.8) * rotation(self.up)[1],
                    1.7,
                    ink,
                    self.font,
                    self.up,
                )

    def _barriers(self, barriers: Barriers) -> None:
        """They never look like this pad's borders. One that would be lost on a tint has an outline."""
        rng, red = self.rng, np.array([190.0, 35, 30])
        kind = pick(["bar", "bar", "bar", "cased", "zigzag", "ticks", "peaks"], rng)
        width = rng.uniform(max(1.1, self.line_width + 0.7), 2.2)
        pale = pick([WHITE, mixed(any_colour(rng, 0.9), WHITE, 0.4), np.array([170.0, 210, 240])], rng)
        colour = pick([BLACK, self.ink, red, any_colour(rng, 0.2, 1), pale, pale], rng)
        other_than_borders = pick([(red, width), (colour, 2.6)], rng)
        if self.border_colour is not None and kind == "bar":
            is_like_them = np.abs(colour - self.border_colour).max() < OTHER_COLOUR
            colour, width = other_than_borders if is_like_them else (colour, width)
        is_lost = min(np.abs(colour - tint).max() for tint in self.tints) < PLAIN_CONTRAST
        inks = [(_against(colour), 0.6)] * bool(self._lot(0.1) or is_lost) + [(colour, 0)]
        for edge, (ink, wider) in product(sorted(barriers), inks):
            one, other = (self.centres[at] for at in edge)
            across = (other - one) / np.linalg.norm(other - one)
            line = (one + other) / 2 + np.linspace(-4, 4, 7)[:, None] * across[::-1] * (1, -1)
            if kind == "zigzag":
                self.brush.lines([line + (-1) ** np.arange(7)[:, None] * across * width / 2], 0.7 + wider, ink)
            elif kind == "ticks":
                self.brush.lines(
                    [line[[0, -1]], *np.stack([line - across, line + across], 1)], 0.7 + wider, ink
                )
            elif kind == "peaks":
                for spot in line[::2]:
                    self.brush.fill(polygon(spot, 0.6 + width / 2 + wider, 3, self.up - np.pi / 2), ink)
            else:
                self.brush.lines([line[[0, -1]]], width + wider + 0.5 * (kind == "cased"), ink)
                if kind == "cased":
                    self.brush.lines(line[:6].reshape(3, 2, 2), width / 2, _against(colour))


def _against(ground: Array) -> Array:
    return BLACK if ground @ (0.3, 0.59, 0.11) > 150 else WHITE
