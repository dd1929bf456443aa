"""Check a played sheet against its pad's blank, hex by hex. Two pads may share all but one town or border."""

from collections.abc import Collection
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.pad_print import Divided, blank_image
from steamrollers.scanner.learn import window
from steamrollers.scanner.learn.lattice import centres_of, middles_of
from steamrollers.scanner.learn.side_profiles import further_barriers, missing_barriers, other_tints
from steamrollers.scanner.read.networks import config, forward
from steamrollers.templates.hexes import SIDES, Edge, Hex, with_neighbours
from steamrollers.templates.learnt_pad import HEX_RADIUS, LearntPad


class Thresholds(NamedTuple):
    """In log-odds."""

    other_map: float
    inner_side: float  # for both answers together, since a pale barrier on a border looks like either


class Differences(NamedTuple):
    hexes: frozenset[Hex]  # where the map is another
    sides: frozenset[Edge]  # others, whose print differs or which have a further barrier, printed or inked


def differences(flat: Array, pad: LearntPad) -> Differences:
    """`flat` is the rectified sheet."""
    hexes, cells, view, limits = pad.map.region_of.keys(), _cells(pad), _window(pad), _thresholds()
    planes = window.pair_planes(_planes_of_the_blank(pad), _planes(flat, pad))
    other_map, further_barrier = forward("difference", planes[None]).reshape(-1, *view.shape)

    changed = set(compress(cells, other_map[*view.places(centres_of(cells)).T] > limits.other_map))
    near = with_neighbours(changed)  # a changed hex changes the sides round it as well
    edges = sorted({Edge.between(at, at.neighbour(side)) for at in hexes for side in SIDES})
    places, sides = view.places(middles_of(edges)).T, missing_barriers(flat, pad)
    for edge, other, further in zip(edges, other_map[*places], further_barrier[*places], strict=True):
        if near >= set(edge):
            continue
        is_inner = hexes >= set(edge)
        if is_inner and np.logaddexp(other, further) > limits.inner_side:
            sides.add(edge)
        elif not is_inner and other > limits.other_map:
            changed |= hexes & edge
    return Differences(_named(changed, pad), frozenset(sides))


def with_faint_ones(
    found: Differences, sheet: Divided, pad: LearntPad, spoiled: Collection[object]
) -> Differences:
    """Measured once the print is divided out. `spoiled` places are covered or scribbled on."""
    cells = [at for at in _cells(pad) if at not in spoiled and at not in pad.map.cities]  # some colour those in
    tinted = other_tints(sheet, pad, cells)
    # Among inked barriers the network also flags bare sides, so a further one must leave some residue.
    sides = (found.sides & pad.design.blank.barriers) | further_barriers(sheet, pad, found.sides)
    return Differences(found.hexes | _named(tinted, pad), sides)


def _cells(pad: LearntPad) -> list[Hex]:
    """The places round the map count too: another pad may have hexes there."""
    hexes, layout = pad.map.region_of, pad.design.layout
    clear = pad.design.frame.picture_area.grown(-layout.radius)
    return [at for at in sorted(with_neighbours(hexes)) if at in hexes or clear.holds(layout.centre(at))]


def _named(cells: set[Hex], pad: LearntPad) -> frozenset[Hex]:
    """A place beyond the map has no name, so its neighbours stand for it."""
    hexes = pad.map.region_of.keys()
    return frozenset((cells | with_neighbours(cells - hexes)) & hexes)


def _thresholds() -> Thresholds:
    return Thresholds(**config("difference")["thresholds"])


@lru_cache(maxsize=2)
def _window(pad: LearntPad) -> window.Window:
    return window.Window.fitted_to(with_neighbours(pad.map.region_of))


@lru_cache(maxsize=2)
def _planes_of_the_blank(pad: LearntPad) -> Array:
    return _planes(blank_image(pad), pad)


def _planes(rgb: Array, pad: LearntPad) -> Array:
    zoom, hexes, (x, y) = HEX_RADIUS / pad.plan.radius, list(pad.map.region_of), pad.plan.origin
    on_the_lattice = Canvas(pad.design.frame.picture_area.moved((-x, -y), zoom), PX_PER_UNIT / zoom)
    cut = _window(pad).cut(window.anti_aliased(rgb), on_the_lattice)
    return window.planes(cut, window.usual_colour(rgb, on_the_lattice, hexes))
