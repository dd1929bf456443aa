"""How far a sheet's total can move, with its doubts taken together.

Two hidden hexes may each be worth nothing alone and yet complete a link, so no doubt is tried by itself.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from steamrollers.scorer.doubts import Doubt
from steamrollers.scorer.marks import mark_at, with_mark
from steamrollers.scorer.places import Count, Engine, Mark, Place
from steamrollers.scorer.score import FREE_POWER, find_links, score
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.hexes import PIECES, SIDES, Edge, Hex, Piece, Side

MAX_STEPS = 60_000  # search limit for the best network; past it, a looser upper bound is used
MAX_SHARED_STEPS = 3 * MAX_STEPS  # for a sheet's doubts one by one, so that many take no longer than a few
_ANY_PIECE = ("", *map(str, PIECES))


class Range(NamedTuple):
    lowest: int
    highest: int

    @property
    def width(self) -> int:
        return self.highest - self.lowest


class _Extremes(NamedTuple):
    worst: Sheet
    best: Sheet  # but for the open hexes
    pieces: dict[Hex, list[Piece]]  # that each open hex may hold


def total_range(sheet: Sheet, doubts: Iterable[Doubt] | None = None) -> Range:
    """Over all its doubts, or only over those given."""
    worst, best, pieces = _extremes(sheet, sheet.doubts if doubts is None else doubts)
    points = score(best)
    steps = MAX_STEPS if doubts is None else min(MAX_STEPS, MAX_SHARED_STEPS // max(1, len(sheet.doubts)))
    return Range(score(worst).total, points.total - points.network + _best_network(best, pieces, steps))


def points_at_stake(sheet: Sheet) -> list[int]:
    """How many points each doubt can change, alone or with the others. Zero only if it can change none."""
    _, best, pieces = _extremes(sheet, sheet.doubts)
    try:
        linkable = _LinkSearch(_without(best, pieces), pieces, MAX_STEPS).hexes_on_links()
    except _SearchLimitError:
        linkable = set(pieces)
    on_links = {*linkable, *sheet.map.cities, *(at for link in find_links(best) for at in link.hexes)}

    def may_help(place: Place) -> bool:
        if isinstance(place, Edge):
            return on_links.issuperset(place) or bool(linkable and {*best.tracks, *on_links}.issuperset(place))
        return place in linkable or (isinstance(place, Engine) and best.power > FREE_POWER)

    has_company = len(sheet.doubts) > 1
    return [
        total_range(sheet, [doubt]).width or int(has_company and any(map(may_help, doubt.places)))
        for doubt in sheet.doubts
    ]


def sorted_by_impact(sheet: Sheet) -> tuple[Doubt, ...]:
    """Unbounded doubts first, and then by the points at stake."""
    weighed = zip(sheet.doubts, points_at_stake(sheet), strict=True)
    return tuple(doubt for doubt, _ in sorted(weighed, key=lambda pair: (pair[0].is_bounded, -pair[1])))


def _extremes(sheet: Sheet, doubts: Iterable[Doubt]) -> _Extremes:
    worst = best = sheet
    pieces: dict[Hex, list[Piece]] = {}
    for place, marks in possible_marks(sheet, doubts).items():
        if isinstance(place, Hex):
            pieces[place] = [Piece.parse(mark) for mark in sorted(map(str, marks)) if mark]
            worst = worst.with_track(place, None) if len(marks) > 1 else worst
        else:
            fewest, most = min(int(mark or 0) for mark in marks), max(int(mark or 0) for mark in marks)
            costs_points = isinstance(place, Edge) or place == Count("penalty")
            worst = with_mark(worst, place, most if costs_points else fewest)
            best = with_mark(best, place, fewest if costs_points else most)
    return _Extremes(worst, best, pieces)


def _without(sheet: Sheet, hexes: Container[Hex]) -> Sheet:
    return replace(sheet, tracks={at: piece for at, piece in sheet.tracks.items() if at not in hexes})


def possible_marks(sheet: Sheet, doubts: Iterable[Doubt]) -> dict[Place, set[Mark]]:
    possible: dict[Place, set[Mark]] = {}
    for doubt in doubts:
        stated = dict(doubt.could_be)
        for place in (*doubt.places, *stated):
            if _is_on(sheet, place):
                now = mark_at(sheet, place)
                possible.setdefault(place, {now}).update(stated.get(place) or _any_mark(place, now))
    return possible


def _is_on(sheet: Sheet, place: Place) -> bool:
    if isinstance(place, Hex):
        return place in sheet.map.region_of and place not in sheet.map.cities
    return mark_at(sheet, place) is not None


def _any_mark(place: Place, now: Mark) -> Iterable[Mark]:
    """The alternatives to try for a doubt that lists none."""
    if isinstance(place, Edge | Engine):
        return True, False
    return _ANY_PIECE if isinstance(place, Hex) else (max(0, int(now or 0) - 1), int(now or 0) + 1)


class _SearchLimitError(Exception):
    pass


def _best_network(sheet: Sheet, pieces: dict[Hex, list[Piece]], max_steps: int) -> int:
    settled = _without(sheet, pieces)
    sure = find_links(settled)
    points = sum(link.points for link in sure)
    try:
        return points + _LinkSearch(settled, pieces, max_steps).best()
    except _SearchLimitError:
        towns = sheet.map.towns.keys() & {*settled.tracks, *pieces} - {at for link in sure for at in link.towns}
        exits = sum(len(sheet.map.neighbours[city]) for city in sheet.map.cities) - 2 * len(sure)
        return points + len(towns) + min(len(pieces), exits // 2)


class _LinkSearch:
    """Finds the most points that links through the doubted hexes can score. Sets of hexes are bit masks."""

    def __init__(self, sheet: Sheet, pieces: dict[Hex, list[Piece]], max_steps: int) -> None:
        self._sheet, self._pieces = sheet, pieces
        self._bits = {at: 1 << n for n, at in enumerate(pieces)}
        self._steps_left = max_steps

    def hexes_on_links(self) -> set[Hex]:
        used = reduce(or_, self._points_by_hexes(), 0)
        return {at for at, bit in self._bits.items() if bit & used}

    def best(self) -> int:
        starting_with: dict[int, list[tuple[int, int]]] = {}
        for used, points in self._points_by_hexes().items():
            starting_with.setdefault(used & -used, []).append((used, points))

        @cache
        def best_within(free: int) -> int:
            if not free:
                return 0
            first = free & -free
            links = starting_with.get(first, [])
            self._count_steps(1 + len(links) // 8)  # most are passed over at once
            taken = (points + best_within(free & ~used) for used, points in links if used & free == used)
            return max([best_within(free & ~first), *taken])

        return best_within(sum(self._bits.values()))

    def _points_by_hexes(self) -> dict[int, int]:
        """Maps each set of doubted hexes that some link uses to the points of the best such link."""
        worth: dict[int, int] = {}
        for city in self._sheet.map.cities if self._pieces else ():
            for side in SIDES:
                for used, points in self._links(city, city, side, 0, 1):
                    worth[used] = max(points, worth.get(used, 0))
        return worth

    def _links(self, start: Hex, here: Hex, side: Side, used: int, points: int) -> Iterator[tuple[int, int]]:
        self._count_steps(1)
        board, there = self._sheet.map, here.neighbour(side)
        bit = self._bits.get(there, 0)
        if Edge.between(here, there) in self._sheet.barriers or used & bit:
            return
        if there in board.cities:
            if used and there > start:
                yield used, points
            return
        laid = self._sheet.tracks.get(there)
        for piece in [laid] if laid else self._pieces.get(there, []):
            if (onward := piece.exit_from(side.opposite)) is not None:
                yield from self._links(start, there, onward, used | bit, points + (there in board.towns))

    def _count_steps(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise _SearchLimitError
