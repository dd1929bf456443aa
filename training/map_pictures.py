"""Maps of invented pads among clutter, as a camera or a scanner shows them, with the map network's answers."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from simulator.brush import FONTS, Brush, polygon
from simulator.camera import apply_light, apply_sensor, room_light, shadow
from simulator.games import random_barriers
from simulator.map_art import BLACK, WHITE, WORDS, MapArt, any_colour, any_paper
from simulator.strokes import pick, rotation
from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.learn import window
from steamrollers.scanner.learn.lattice import centres_of, middles_of
from steamrollers.templates.board import DIE_FACES, Blank, Map, Region
from steamrollers.templates.drawing import PIPS
from steamrollers.templates.geometry import bounds
from steamrollers.templates.hexes import SIDES, Hex, connected_components, with_neighbours
from steamrollers.templates.learnt_pad import HEX_RADIUS

CELLS = 7  # along each axis of a training window
MARGIN_UNITS = 32
UNLABELLED = -1
WALLED_SHARE, PHOTO_SHARE, SHADOWED_SHARE = 0.35, 0.75, 0.6
INNER_HEXES, ANYWHERE_SHARE = 16, 0.2  # most windows lie near the map's middle, where there is most to learn
MIN_REGION_HEXES = 4
LIGHT_SHRINK = 4


class Painted(NamedTuple):
    image: Array
    canvas: Canvas
    hexes: list[Hex]
    centres: Array
    kinds: Array
    sides: Array  # their middles
    flags: Array  # (sides, 2): is a border, is a barrier


def grown_map(rng: Generator) -> Map:
    """A ragged outline, at times with a lake, and regions that grow from random hexes."""
    while True:
        hexes = {Hex(c, r) for c in range(rng.integers(6, 10)) for r in range(rng.integers(6, 8))}
        for chance in rng.uniform(0, 0.35, 2):
            rim = [at for at in sorted(hexes) if not hexes.issuperset(map(at.neighbour, SIDES))]
            hexes -= {at for at in rim if rng.random() < chance}
        hexes -= {pick(sorted(hexes), rng)} if rng.random() < 0.1 else set()
        free = connected_components(hexes)[0]
        cells = sorted(free)
        regions = [[cells[n]] for n in rng.permutation(len(cells))[: len(DIE_FACES)]]
        free -= {region[0] for region in regions}
        while free:
            for region in regions:
                if near := [there for at in region for there in map(at.neighbour, SIDES) if there in free]:
                    region.append(there := pick(near, rng))
                    free.remove(there)
        if min(map(len, regions)) >= MIN_REGION_HEXES:
            chosen = [rng.permutation(len(region))[:2] for region in regions]
            return Map(
                "Invented",
                tuple(Region(r[a], r[b], frozenset(r)) for r, (a, b) in zip(regions, chosen, strict=True)),
            )


def any_blank(rng: Generator) -> Blank:
    board = grown_map(rng)
    return Blank(board, random_barriers(board, int(rng.integers(4, 22)) * (rng.random() < WALLED_SHARE), rng))


def printed(blank: Blank, room: Array, rng: Generator, is_drill: bool = False) -> Brush:
    """`room` are the centres of the hexes that the clutter keeps clear of."""
    canvas = Canvas(bounds(room.tolist()).grown(MARGIN_UNITS), window.SOURCE_PX_PER_UNIT)
    brush = Brush(np.zeros((*canvas.size[::-1], 3), np.uint8), canvas)
    cv2.rectangle(brush.image, (0, 0), canvas.size, any_paper(rng).tolist(), cv2.FILLED)
    centre_of = dict(zip(blank.map.region_of, centres_of(blank.map.region_of), strict=True))
    art = MapArt(brush, blank.map, centre_of, rng, is_drill)
    _clutter(art, room, rng)
    art.paint(blank.barriers)
    if rng.random() < 0.2:  # a title that runs over the map's edge
        at = room[room[:, 1].argmin()] - (0, rng.uniform(6, 12))
        brush.text(pick(WORDS, rng), at, rng.uniform(4, 8), any_colour(rng, 0.1, 0.8), art.font, 0)
    return brush


def painted(rng: Generator, is_drill: bool = False) -> Painted:
    blank = any_blank(rng)
    board, barriers, hexes = blank.map, blank.barriers, list(blank.map.region_of)
    brush = printed(blank, centres := centres_of(hexes), rng, is_drill)

    def kind(at: Hex) -> int:
        if at in board.cities:
            return window.FIRST_CITY + board.cities[at] - 1
        return window.TOWN if at in board.towns else window.PLAIN

    sides = middles_of(board.edges)
    flags = [(board.region_of[e.one] != board.region_of[e.other], e in barriers) for e in board.edges]
    return Painted(
        brush.image, brush.canvas, hexes, centres, np.array([*map(kind, hexes)]), sides, np.array(flags)
    )


def _clutter(art: MapArt, centres: Array, rng: Generator) -> None:
    """What else a pad has: lettering, boxes, a key of hexes and dice, banners, and the paper's edge."""
    brush, area = art.brush, art.brush.canvas.area
    for _ in range(rng.integers(0, 4)):
        outward = rotation(np.pi / 2 * rng.integers(4) + pick([0, 0, np.pi / 6], rng))
        edge = (centres @ outward[0]).max() + rng.uniform(10, 26)
        depth = pick([0.4, 1, 12, 200, 200], rng)
        strip = np.array([(edge, -400), (edge + depth, -400), (edge + depth, 400), (edge, 400)])
        brush.fill(strip @ outward, any_colour(rng))
    for _ in range(rng.integers(10, 70)):
        at, size = area[:2] + rng.random(2) * area[2:], rng.uniform(2.5, 8.5)
        kind, ink = (
            pick(["text", "text", "boxes", "hex", "die", "disc"], rng),
            pick([art.ink, any_colour(rng)], rng),
        )
        reach = 2 * size if kind in ("text", "boxes") else size
        if np.linalg.norm(centres - at, axis=1).min() < HEX_RADIUS + reach:
            continue
        if kind == "text":
            brush.text(pick(WORDS, rng), at, size, ink, pick(FONTS, rng), art.up)
        elif kind == "boxes":
            corners, pitch = pick([4, 4, 20], rng), size * rng.uniform(1, 1.3)
            spots = at + pitch * np.mgrid[-1:2, -1:2].reshape(2, -1).T
            outlines = [
                polygon(spot, size * (0.7 if corners == 4 else 0.5), corners, np.pi / 4) for spot in spots
            ]
            for outline in outlines:
                brush.fill(outline, WHITE)
            brush.lines(outlines, 0.3, ink, True)
        elif kind == "hex":
            brush.fill(outline := polygon(at, min(size, 7.3), 6), pick(art.tints, rng))
            brush.lines([outline], 0.3, art.ink, True)
            brush.lines([[outline[:2].mean(0), at, outline[2:4].mean(0)]], 0.8, BLACK)
        elif kind == "die":
            body, pips = pick([(WHITE, BLACK), (BLACK, WHITE)], rng)
            brush.fill(outline := polygon(at, 0.7 * size, 4, np.pi / 4), body)
            brush.lines([outline], 0.3, BLACK, True)
            for spot in np.array(PIPS[pick(DIE_FACES, rng)]):
                brush.disc(at + 0.27 * size * spot, 0.09 * size, pips)
        else:
            brush.disc(at, size, ink)


def any_window(hexes: list[Hex], rng: Generator) -> window.Window:
    centres = centres_of(hexes)
    inner = [hexes[n] for n in np.linalg.norm(centres - centres.mean(0), axis=1).argsort()[:INNER_HEXES]]
    middle = pick(sorted(with_neighbours(hexes)) if rng.random() < ANYWHERE_SHARE else inner, rng)
    return window.Window(middle, 60 * int(rng.integers(6)), (CELLS, CELLS))


def blurred(image: Array, is_photo: bool, rng: Generator) -> Array:
    return cv2.GaussianBlur(image, (0, 0), rng.uniform(0.5, 1.5) if is_photo else rng.uniform(0.3, 0.7))


def misplaced_cut(smooth: Array, to_canvas: Array, error_px: float, rng: Generator) -> Array:
    """The grid is never placed exactly."""
    size, misplaced = 2 * window.HALF_STEP_PX * CELLS, rng.normal(0, error_px, (2, 3)) * (0.006, 0.006, 1.0)
    misplaced[:, 2] -= misplaced[:, :2].sum(1) * size / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(
        smooth, to_canvas + misplaced, (size, size), flags=flags, borderMode=cv2.BORDER_REPLICATE
    )


def example(pad: Painted, rng: Generator) -> tuple[Array, Array, Array]:
    """A window's planes, the kind at each hex's middle, and the flags at each side's."""
    view, is_photo = any_window(pad.hexes, rng), rng.random() < PHOTO_SHARE
    cut = misplaced_cut(
        blurred(pad.image, is_photo, rng), view.to_canvas(pad.canvas), 1 if is_photo else 0.3, rng
    )
    usual = window.usual_colour(pad.image, pad.canvas, pad.hexes)
    if is_photo:
        cut, usual = photographed(cut, usual, rng)

    kinds = np.full((2 * CELLS,) * 2, UNLABELLED)
    kinds[1::2, 1::2] = window.OFF_MAP
    inside = view.holds(pad.centres)
    kinds[*view.places(pad.centres[inside]).T] = pad.kinds[inside]
    on_sides = np.full((2 * CELLS, 2 * CELLS, 2), UNLABELLED)
    inside = view.holds(pad.sides)
    on_sides[*view.places(pad.sides[inside]).T] = pad.flags[inside]
    on_sides[0] = on_sides[:, 0] = UNLABELLED  # only one of their hexes is in view
    return window.planes(cut, usual * rng.normal(1, 0.03, 3)), kinds, on_sides


def photographed(cut: Array, usual: Array, rng: Generator) -> tuple[Array, Array]:
    shape = (len(cut) // LIGHT_SHRINK,) * 2
    light = room_light(shape, rng)
    for _ in range(rng.integers(1, 3) * (rng.random() < SHADOWED_SHARE)):
        kind, softness = pick(["phone", "fingers", "half"], rng), np.exp(rng.uniform(-1, 2))
        light *= shadow(shape, kind, rng.uniform(0.1, 0.6), softness, rng)
    # Ink is never quite black, a camera has its own saturation, and its own tone curve.
    flare, vivid, gamma = rng.uniform(0, 0.15), rng.uniform(0.6, 1.2), np.exp(rng.normal(0, 0.18))
    colours = np.column_stack([(1 - flare) * (vivid * np.eye(3) + (1 - vivid) / 3), np.full(3, 255 * flare)])
    curve = (255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)
    lit = cv2.LUT(apply_light(cv2.transform(cut, colours), light), curve)
    usual = (colours @ [*usual, 1] * np.median(light, axis=(0, 1))).clip(0, 255)
    return apply_sensor(lit, rng.uniform(0.3, 1.5) ** 2, rng), curve[usual.astype(int)].astype(float)
