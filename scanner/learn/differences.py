"""Check a played sheet against its pad's blank, hex by hex. Two pads may share all but one town or border."""

from collections.abc import Collection
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.pad_print import blank_image
from steamrollers.scanner.learn import window
from steamrollers.scanner.learn.lattice import centres_of, middles_of
from steamrollers.scanner.read.networks import config, forward
from steamrollers.templates.hexes import SIDES, Edge, Hex, with_neighbours
from steamrollers.templates.learnt_pad import HEX_RADIUS, LearntPad


class Thresholds(NamedTuple):
    """In log-odds."""

    other_map: float
    further_barrier: float
    beside_a_barrier: float  # the network's answer spills over to the sides that a barrier touches


class Differences(NamedTuple):
    hexes: frozenset[Hex]  # where the map is another
    further_barriers: dict[Edge, float]  # log-odds, of those sides that may have one printed

    def unexplained_by(self, barriers: Collection[Edge]) -> frozenset[Hex]:
        """A printed barrier that was read as an inked one does no harm."""
        odds, sure = self.further_barriers, _thresholds().beside_a_barrier

        def is_a_spill(edge: Edge) -> bool:
            stronger = (other for other in odds if odds[other] > odds[edge])
            causes = (*stronger, *(barriers if odds[edge] < sure else ()))
            return any(_share_a_corner(edge, other) for other in causes)

        return self.hexes.union(*(edge for edge in odds if edge not in barriers and not is_a_spill(edge)))


def differences(flat: Array, pad: LearntPad) -> Differences:
    """`flat` is the rectified sheet. The places round the map count too: another pad may have hexes there."""
    hexes, layout, limits = pad.map.region_of.keys(), pad.design.layout, _thresholds()
    view, clear = window.Window.around(hexes), pad.design.frame.picture_area.grown(-layout.radius)
    planes = window.pair_planes(_planes_of_the_blank(pad), _planes(flat, pad))
    other_map, further_barrier = forward("difference", planes[None]).reshape(-1, 2 * view.cells, 2 * view.cells)

    cells = [at for at in sorted(with_neighbours(hexes)) if at in hexes or clear.holds(layout.centre(at))]
    sides = sorted({Edge.between(at, at.neighbour(side)) for at in hexes for side in SIDES})
    changed = set(compress(cells, other_map[*view.places(centres_of(cells)).T] > limits.other_map))
    changed_sides = compress(sides, other_map[*view.places(middles_of(sides)).T] > limits.other_map)
    # A changed hex changes its sides as well.
    # A place beyond the map has no name, so its neighbours stand for it.
    near = with_neighbours(changed)
    by_their_sides = {at for side in changed_sides if not near.issuperset(side) for at in side}
    odds = zip(pad.map.edges, further_barrier[*view.places(middles_of(pad.map.edges)).T].tolist(), strict=True)
    return Differences(
        frozenset((changed | with_neighbours(changed - hexes) | by_their_sides) & hexes),
        {edge: own for edge, own in odds if own > limits.further_barrier},
    )


def _thresholds() -> Thresholds:
    return Thresholds(**config("difference")["thresholds"])


def _share_a_corner(one: Edge, other: Edge) -> bool:
    apart = set(one) ^ set(other)
    return len(apart) == len(one) and Hex.side_facing(*apart) is not None


@lru_cache(maxsize=2)
def _planes_of_the_blank(pad: LearntPad) -> Array:
    return _planes(blank_image(pad), pad)


def _planes(rgb: Array, pad: LearntPad) -> Array:
    zoom, hexes, (x, y) = HEX_RADIUS / pad.plan.radius, list(pad.map.region_of), pad.plan.origin
    on_the_lattice = Canvas(pad.design.frame.picture_area.moved((-x, -y), zoom), PX_PER_UNIT / zoom)
    cut = window.Window.around(hexes).cut(window.anti_aliased(rgb), on_the_lattice)
    return window.planes(cut, window.usual_colour(rgb, on_the_lattice, hexes))
