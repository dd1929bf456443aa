"""Blanks of invented pads, each beside a played sheet whose print may differ, and where it does."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from simulator.brush import Brush, polygon
from simulator.camera import apply_blur, apply_light, glare
from simulator.games import CHANGES, random_barriers, random_tracks, with_one_change
from simulator.hand import MARKS, Hand
from simulator.map_art import BLACK, WHITE, any_colour
from simulator.paper import Pen, highlighter
from simulator.strokes import laid_through, pick, wandering_line
from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.learn import window
from steamrollers.scanner.learn.lattice import LOG_OFFSET, centres_of
from steamrollers.templates.board import Blank
from steamrollers.templates.geometry import MapLayout
from steamrollers.templates.hexes import Edge, Hex, with_neighbours
from steamrollers.templates.learnt_pad import HEX_RADIUS, LearntDesign, PadPlan
from training import map_pictures
from training.map_pictures import UNLABELLED, any_blank, any_window, blurred, misplaced_cut, printed
from training.player import any_pen

MAX_CHANGES = 9
BARRIER_UNITS = 5.5  # wider than any
WALLED_SHARE, ON_BORDERS = 0.4, 6  # of the sheets, which get so many further barriers where they show least
CHANGE_ODDS = {"town": 4, "city": 1, "border": 8, "outline": 6, "barrier": 6, "numbers": 0.3}
# The root mean square of the change in log intensity round an answer. Between them, either answer will do.
SAME_PRINT, OTHER_PRINT = 0.002, 0.03
PHOTOGRAPHED_BLANKS, PHOTOGRAPHED_SHEETS = 0.5, 0.9
COPIED_SHARE, SHAKEN_SHARE, GLARE_SHARE = 0.1, 0.12, 0.1


class Pair(NamedTuple):
    """Four pictures on one canvas."""

    blank: Array
    sheet: Array
    change: Array  # squared, in a channel for each of `window.DIFFERENCES`
    middles: Array  # a mask of those of the further barriers
    canvas: Canvas
    hexes: list[Hex]  # the blank's
    is_blank_a_photo: bool


def painted(rng: Generator) -> Pair:
    one = other = any_blank(rng)
    odds = np.array([CHANGE_ODDS[change] for change in CHANGES])
    for change in rng.choice(CHANGES, rng.integers(MAX_CHANGES + 1), p=odds / odds.sum()):
        other = with_one_change(other, change, rng)
    room, seed = centres_of(one.map.region_of), rng.integers(2**63)
    taught, played = (one, other)[:: pick([1, -1], rng)]
    if rng.random() < WALLED_SHARE:
        region_of = played.map.region_of
        borders = [edge for edge in played.map.edges if region_of[edge.one] != region_of[edge.other]]
        played = replace(played, barriers=played.barriers | {pick(borders, rng) for _ in range(ON_BORDERS)})
    blank, sheet = (printed(each, room, np.random.default_rng(seed)) for each in (taught, played))
    is_copied, pen, further = rng.random() < COPIED_SHARE, any_pen(rng), played.barriers - taught.barriers
    of_the_map = _squared_change(blank.image, sheet.image, is_copied)
    of_the_map *= _along(further, sheet, played, share=1) == 0
    further |= _ink_barriers(sheet, played, pen, rng)  # some printed ones look just like these
    of_barriers = _squared_change(blank.image, sheet.image, is_copied)
    change = cv2.merge([of_the_map, of_barriers])
    if is_copied:
        _photocopy(sheet.image, rng)
    _play(sheet, played, pen, rng)
    uncovered = sheet.image.copy()
    _litter(sheet, room, rng)
    np.minimum(change, SAME_PRINT * OTHER_PRINT, out=change, where=(sheet.image != uncovered)[..., 1:2])

    is_photo, shake = rng.random() < PHOTOGRAPHED_BLANKS, rng.uniform(2, 6) * (rng.random() < SHAKEN_SHARE)
    seen, hexes = apply_blur(sheet.image, rng.uniform(0.6, 1.5), shake, rng), list(taught.map.region_of)
    middles = _along(further, sheet, played, share=0)
    return Pair(blurred(blank.image, is_photo, rng), seen, change, middles, blank.canvas, hexes, is_photo)


def _along(edges: Iterable[Edge], sheet: Brush, blank: Blank, share: float) -> Array:
    """A mask of that share of each side."""
    layout, mask = MapLayout(blank.map, HEX_RADIUS, (0, 0)), Brush(np.zeros_like(sheet.image), sheet.canvas)
    ends = np.reshape([layout.edge(edge) for edge in edges], (-1, 2, 2))
    mask.lines(share * ends + (1 - share) * ends.mean(1, keepdims=True), BARRIER_UNITS, WHITE)
    return mask.image[..., 0]


def _squared_change(one: Array, other: Array, is_grey: bool) -> Array:
    """Only what could be seen counts, or the network would learn to doubt every hex a little."""
    seen = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if is_grey else image for image in (one, other))
    change = np.subtract(*(cv2.log(image + np.float32(LOG_OFFSET)) for image in seen))
    return np.asarray(np.maximum.reduce(cv2.split(cv2.blur(change, (2, 2)) ** 2)))


def _photocopy(image: Array, rng: Generator) -> None:
    curve = 255 * np.linspace(0, rng.uniform(1, 1.1), 256).clip(0, 1) ** rng.uniform(0.8, 1.5)
    image[:] = cv2.LUT(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), curve.astype(np.uint8))[..., None]


def _write(sheet: Brush, strokes: list[Array], pen: Pen, rng: Generator) -> None:
    ink = Brush(np.full_like(sheet.image, 255), sheet.canvas)
    for stroke in strokes:
        opacity = pen.opacity * rng.uniform(0.75, 1.1)
        ink.lines([stroke], pen.width_mm, 255 * (1 - opacity * (1 - np.array(pen.colour))))
    cv2.multiply(sheet.image, ink.image, sheet.image, 1 / 255)


def _hand(blank: Blank, rng: Generator) -> Hand:
    design = LearntDesign(blank, PadPlan(0, 0, HEX_RADIUS, (0, 0)))
    return Hand(blank.map, rng, pick(["plain"] * 5 + ["retraced", "ties", "rails"], rng), lambda _: design)


def _ink_barriers(sheet: Brush, blank: Blank, pen: Pen, rng: Generator) -> frozenset[Edge]:
    hand, walls = _hand(blank, rng), random_barriers(blank.map, 15 * (rng.random() < 0.35), rng)
    pen = pick([pen] * 4 + [any_pen(rng), highlighter(rng)], rng)
    kind = pick(["plain"] * 9 + ["zigzag", "hatching", "crosses"], rng) if pen.width_mm < 1 else "plain"
    passes = 1 + int(rng.integers(5)) * (pen.width_mm < 2)
    inked = (
        hand.barrier(at, passes) if kind == "plain" else hand.fancy_barrier(at, kind) for at in sorted(walls)
    )
    _write(sheet, [stroke for strokes in inked for stroke in strokes], pen, rng)
    return walls


def _play(sheet: Brush, blank: Blank, pen: Pen, rng: Generator) -> None:
    """All else that a player may draw on a map and beside it. None of it is a difference."""
    board, hand, tracks = blank.map, _hand(blank, rng), random_tracks(blank, 25, rng)
    strokes = [stroke for laid in tracks.items() for stroke in hand.track(*laid)]
    for at in (*board.towns, *board.cities) if rng.random() < 0.3 else ():
        strokes += hand.sign(pick(["circle", *MARKS[:4]], rng), hand.layout.centre(at), rng.uniform(0.5, 1.3))
    for at in (pick(sorted(with_neighbours(board.region_of)), rng) for _ in range(rng.integers(8))):
        sign = hand.sign(pick([*MARKS, "digit", "dot"], rng), hand.layout.centre(at), rng.uniform(0.3, 1))
        strokes += pick([sign, sign, hand.doodle(at), hand.scribble_out(at)], rng)
    _write(sheet, strokes, pen, rng)
    if rng.random() < 0.15:
        _write(sheet, [hand.centre_line(*laid) for laid in tracks.items()], highlighter(rng), rng)


def _litter(sheet: Brush, centres: Array, rng: Generator) -> None:
    """Nor are creases and stains, things that lie on the paper, or another table beyond its edge."""
    for _ in range(rng.integers(1, 4) * (rng.random() < 0.3)):
        line = wandering_line(200, rng.uniform(0, 1.5), rng)
        line = laid_through(rng.choice(centres) + rng.normal(0, 5, 2), line, int(rng.integers(len(line))))
        with sheet.translucent(rng.uniform(0.1, 0.5)):
            sheet.lines([line], rng.uniform(0.3, 2), pick([WHITE, BLACK, np.array([120, 80, 40])], rng))
    for _ in range(rng.integers(1, 4) * (rng.random() < 0.3)):
        at, size, corners = rng.choice(centres) + rng.normal(0, 6, 2), rng.uniform(5, 13), pick([4, 4, 24], rng)
        sheet.fill(polygon(at, size, corners, rng.uniform(0, 7)), pick([WHITE, any_colour(rng)], rng))
        for pip in polygon(at, size / 2, 4, rng.uniform(0, 7))[: rng.integers(5) * (corners == 4)]:
            sheet.disc(pip, size / 8, BLACK)
    if rng.random() < 0.25:
        outward = pick([1, -1, 1j, -1j], rng) * np.exp(1j * rng.normal(0, 0.03))
        edge = (centres @ (1, 1j) / outward).real.max() + rng.uniform(10, 22)
        table = outward * (edge + 400 * np.array([-1j, 1 - 1j, 1 + 1j, 1j]))
        sheet.fill(np.column_stack([table.real, table.imag]), any_colour(rng))


def example(pair: Pair, rng: Generator) -> tuple[Array, Array]:
    """A window's planes, and at each half step whether the print differs in either way."""
    view, half = any_window(pair.hexes, rng), window.HALF_STEP_PX

    def planes(image: Array, error_px: float, is_photo: bool, has_glare: bool) -> Array:
        cut = misplaced_cut(image, view.to_canvas(pair.canvas), error_px, rng)
        usual = window.usual_colour(image, pair.canvas, pair.hexes)
        if has_glare:
            sheen = glare((half, half), rng.uniform(0.2, 0.7), rng.uniform(0.1, 0.4), rng)
            cut = apply_light(cut, np.ones((half, half, 3), np.float32), sheen)
        if is_photo:
            cut, usual = map_pictures.photographed(cut, usual, rng)
        return window.planes(cut, usual * rng.normal(1, 0.03, 3))

    blank = planes(pair.blank, 0.3, pair.is_blank_a_photo, has_glare=False)
    sheet = planes(pair.sheet, 0.6, rng.random() < PHOTOGRAPHED_SHEETS, rng.random() < GLARE_SHARE)
    # An answer lies at the corner of its square of pixels.
    round_each = cv2.blur(view.cut(pair.change, pair.canvas), (half, half))[::half, ::half]
    labels = np.select([round_each > OTHER_PRINT**2, round_each > SAME_PRINT**2], [1, UNLABELLED], 0)
    labels[..., 1] *= view.cut(pair.middles, pair.canvas)[::half, ::half] > 0  # not the sides that it touches
    labels[0] = labels[:, 0] = UNLABELLED
    return window.pair_planes(blank, sheet), labels
