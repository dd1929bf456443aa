"""Sort anchors into sheets. Copies share their markers, so only place, size and turn tell them apart."""

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.locate.anchors import Anchor, Sighting, corners_of
from steamrollers.scanner.warp import fit_plane, transformed

# How far an anchor may stray from what a sheet's other anchors predict. More of any joins more of a bent
# or tilted sheet, but may take in a marker of the sheet next to it.
SLACK_UNITS = 5
SLACK_A_UNIT_AWAY = 0.36  # the prediction worsens with the distance from the nearest known corner
SLACK_IN_SHAPE = 0.7  # as a share of the anchor's size

UNITS_AWAY_A_MISFIT = 2000  # a slight price on distance, so that of two good fits the nearer joins first
FOLDED_MISFIT = 1.8  # between two groups that need each other; one anchor is refused from 1 up
NO_FIT = 2
PAPER_MARGIN_UNITS = 3
SURE_ANCHORS = 3  # enough to trust where a sheet's edges are


def sort_into_sheets(anchors: list[Anchor]) -> list[Sighting]:
    """Those with most anchors come first."""
    left, sightings = list(anchors), list[Sighting]()
    groups: dict[
        Anchor, tuple[Anchor, ...]
    ] = {}  # what grew from each seed, for as long as all of that is left
    while left:
        largest = _largest_group(left, groups)
        left = [anchor for anchor in left if anchor not in largest]
        groups = {seed: group for seed, group in groups.items() if set(group).isdisjoint(largest)}
        # A lone marker on another sheet is a misread one, or a pattern in that sheet's ink.
        if len(largest) > 1 or not any(_lies_on(largest[0], sighting) for sighting in sightings):
            sightings.append(Sighting(largest))
    return _with_halves_joined(sightings)


def _with_halves_joined(sightings: list[Sighting]) -> list[Sighting]:
    """A fold seen at a steep angle puts one half's markers far from where the other's predict them."""
    joined: list[Sighting] = []
    for part in sightings:
        misfits = [_misfit_of_halves(whole, part) for whole in joined]
        if misfits and min(misfits) < FOLDED_MISFIT:
            best = int(np.argmin(misfits))
            joined[best] = Sighting(joined[best].anchors + part.anchors)
        else:
            joined.append(part)
    return joined


def _misfit_of_halves(one: Sighting, other: Sighting) -> float:
    places = {anchor.rect for anchor in (*one.anchors, *other.anchors)}
    if (
        one.frame is not other.frame
        or len(places) < len(one.anchors) + len(other.anchors)
        or len(other.anchors) < 2
    ):
        return NO_FIT
    pairs = ((one, other), (other, one))
    return min(float(_misfits(list(far.anchors), near.anchors).max()) for near, far in pairs)


def _largest_group(anchors: list[Anchor], groups: dict[Anchor, tuple[Anchor, ...]]) -> tuple[Anchor, ...]:
    for seed in anchors:
        if seed not in groups:
            groups[seed] = _grown(seed, [anchor for anchor in anchors if anchor.frame is seed.frame])
        if len(groups[seed]) >= min(len(anchors), len(seed.frame.markers)):
            return groups[seed]
    return max(groups.values(), key=len)


def _lies_on(anchor: Anchor, sighting: Sighting) -> bool:
    return len(sighting.anchors) >= SURE_ANCHORS and sighting.covers(anchor.pixels, PAPER_MARGIN_UNITS)


def _grown(seed: Anchor, anchors: list[Anchor]) -> tuple[Anchor, ...]:
    """Add the anchor that fits best, for as long as one fits."""
    members: tuple[Anchor, ...] = (seed,)
    while others := [a for a in anchors if all(a.rect != member.rect for member in members)]:
        misfits = _misfits(others, members)
        if not misfits.min() < 1:
            break
        members += (others[int(misfits.argmin())],)
    return members


def _misfits(others: list[Anchor], members: tuple[Anchor, ...]) -> Array:
    """Under 1 where an anchor lies and looks as the members predict."""
    known_units, known_pixels = corners_of(members)
    printed, found = (corners.reshape(-1, 4, 2) for corners in corners_of(others))
    seen = transformed(found, np.linalg.pinv(fit_plane(known_units, known_pixels)))

    printed_centres, seen_centres = printed.mean(1, keepdims=True), seen.mean(1, keepdims=True)
    units_away = np.linalg.norm(printed_centres - known_units, axis=2).min(1)
    offsets = np.linalg.norm(seen_centres - printed_centres, axis=2)[:, 0]
    displaced = offsets / (SLACK_UNITS + SLACK_A_UNIT_AWAY * units_away)

    printed_shapes, seen_shapes = printed - printed_centres, seen - seen_centres
    distortions = np.linalg.norm(seen_shapes - printed_shapes, axis=(1, 2))
    deformed = distortions / np.linalg.norm(printed_shapes, axis=(1, 2)) / SLACK_IN_SHAPE

    misfits = np.nan_to_num(np.hypot(displaced, deformed), nan=NO_FIT)
    return np.asarray(misfits + units_away / UNITS_AWAY_A_MISFIT)
