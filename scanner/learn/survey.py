"""Ask the map network what is printed in each cell of the lattice, and on each side."""

from collections.abc import Collection
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.learn import window
from steamrollers.scanner.learn.blank_picture import Rectifier
from steamrollers.scanner.learn.lattice import centres_of, middles_of
from steamrollers.scanner.read.networks import config, forward, softmax
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import APOTHEM, SIDES, Edge, Hex, with_neighbours
from steamrollers.templates.learnt_pad import HEX_RADIUS

EVERY_TURN = range(0, 360, 60)
REACH_RINGS = window.CELLS // 2 - 1  # what a window holds at every turn
MIN_CHANCE = 1e-6


class Thresholds(NamedTuple):
    """In log-odds. What is nearer to even than these is left for the owner to confirm."""

    sure_hex: float
    sure_city: float
    sure_town: float
    sure_region: float  # by how much the best division of the map must beat any other
    contrary_side: float  # a side that speaks this strongly against that division is a doubt too
    sure_barrier: float
    possible_barrier: float  # below nought, since one of an unfamiliar look is easily underrated


@cache
def thresholds() -> Thresholds:
    return Thresholds(**config("map")["thresholds"])


class Survey(NamedTuple):
    kinds: dict[Hex, Array]  # the logarithms of their chances, as `window` orders them
    borders: dict[Edge, float]  # log-odds
    barriers: dict[Edge, float]


def survey(rectifier: Rectifier, known: Collection[Hex], turns: Collection[int] = EVERY_TURN) -> Survey:
    """Of the cells round the `known` ones. The answers at all `turns` are averaged."""
    middle = window.Window.around(known).middle
    near = {middle}
    for _ in range(REACH_RINGS):
        near = with_neighbours(near)
    cells = sorted(near)
    edges = [Edge.between(at, at.neighbour(side)) for at in cells for side in SIDES[:3]]
    edges = [*compress(edges, map(near.issuperset, edges))]
    points = np.vstack([centres_of(cells), middles_of(edges)])

    reach = APOTHEM * HEX_RADIUS * window.CELLS
    x, y = centres_of([middle])[0].tolist()
    canvas = Canvas(Rect(x, y, 0, 0).grown(round(reach)), window.SOURCE_PX_PER_UNIT)
    rgb = rectifier.rectify_onto(canvas)
    usual, smooth = window.usual_colour(rgb, canvas, list(known)), window.anti_aliased(rgb)

    def seen(view: window.Window) -> Array:
        answers = forward("map", window.planes(view.cut(smooth, canvas), usual)[None])
        return np.asarray(answers.reshape(window.OUTPUTS, *view.shape)[:, *view.places(points).T].T)

    answers = np.mean([seen(window.Window(middle, degrees)) for degrees in turns], axis=0)
    kinds = np.log(softmax(answers[: len(cells), : window.KINDS]).clip(MIN_CHANCE))
    borders, barriers = answers[len(cells) :, [window.BORDER, window.BARRIER]].T.tolist()
    return Survey(
        dict(zip(cells, kinds, strict=True)),
        dict(zip(edges, borders, strict=True)),
        dict(zip(edges, barriers, strict=True)),
    )
