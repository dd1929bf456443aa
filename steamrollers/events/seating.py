"""Who sits where in each round, so that players meet new opponents.

This is the social golfer problem. Seats are swapped by simulated annealing until nobody meets twice, or the
steps run out.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise, permutations
from random import Random

Table = tuple[int, ...]  # players, counted from 0, seat by seat
Seating = tuple[tuple[Table, ...], ...]  # each round's tables

STEPS = 120_000
# In units of one repeated meeting. A higher one accepts more bad swaps, to escape local minima.
START_TEMPERATURE, END_TEMPERATURE = 0.3, 0.12
# What it costs to sit at a smaller table again, where winning is easier. Meeting again costs 1.
SMALL_TABLE_COST = 0.2


def table_sizes(players: int, max_size: int) -> list[int]:
    """As even as can be, the larger first. With tables of two, an odd player makes a table of three."""
    tables = min(math.ceil(players / max_size), players // 2)
    size, larger = divmod(players, tables)
    return [size + 1] * larger + [size] * (tables - larger)


def seat(players: int, max_size: int, rounds: int, rng: Random) -> Seating:
    sizes = table_sizes(players, max_size)
    search = _Annealing(sizes, _rotated_seating(sizes, rounds, rng))
    best = search.run(rng) if rounds > 1 and len(sizes) > 1 else search.seating
    return tuple(tuple(tuple(rng.sample(table, len(table))) for table in tables) for tables in best)


def seat_again(players: int, max_size: int, met: Iterable[Sequence[int]], rng: Random) -> tuple[Table, ...]:
    """One more round. `met` are the tables of the others."""
    sizes = table_sizes(players, max_size)
    search = _Annealing(sizes, _rotated_seating(sizes, 1, rng), met)
    return (search.run(rng) if len(sizes) > 1 else search.seating)[0]


def repeated_meetings(seating: Seating) -> int:
    met = Counter(pair for tables in seating for table in tables for pair in combinations(sorted(table), 2))
    return met.total() - len(met)


def _rotated_seating(sizes: list[int], rounds: int, rng: Random) -> list[list[list[int]]]:
    """Each round, seat n moves n tables on. With a prime number of full tables, nobody meets twice."""
    order = rng.sample(range(sum(sizes)), sum(sizes))
    first = [order[start:end] for start, end in pairwise([0, *accumulate(sizes)])]
    seatings = []
    for moves in range(rounds):
        tables: list[list[int]] = [[] for _ in sizes]
        for number, table in enumerate(first):
            for place, player in enumerate(table):
                is_at_every_table = place < sizes[-1]
                tables[(number + place * moves) % len(sizes) if is_at_every_table else number].append(player)
        seatings.append(tables)
    return seatings


class _Annealing:
    """A pair's nth meeting costs the square of n - 1, so unavoidable repeats are spread evenly."""

    def __init__(
        self, sizes: list[int], rounds: list[list[list[int]]], fixed: Iterable[Sequence[int]] = ()
    ) -> None:
        players = sum(sizes)
        self._rounds, self._largest = rounds, sizes[0]
        self._met = [[0] * players for _ in range(players)]
        self._at_small_tables = [0] * players
        self._cost = 0.0
        for one, other in (pair for table in fixed for pair in permutations(table, 2)):
            self._met[one][other] += 1
        for table in (table for tables in rounds for table in tables):
            for place, player in enumerate(table):
                self._cost += self._join(player, table[:place], len(table))

    @property
    def seating(self) -> Seating:
        return tuple(tuple(map(tuple, tables)) for tables in self._rounds)

    def run(self, rng: Random) -> Seating:
        best, best_cost = self.seating, self._cost
        for step in range(STEPS):
            if self._cost < SMALL_TABLE_COST / 2:
                break
            one, other = rng.sample(rng.choice(self._rounds), 2)
            seats = rng.randrange(len(one)), rng.randrange(len(other))
            change = self._cost_of_swap(one, other, *seats)
            temperature = START_TEMPERATURE + (END_TEMPERATURE - START_TEMPERATURE) * step / STEPS
            if change > 0 and rng.random() >= math.exp(-change / temperature):
                continue
            if change > 0 and self._cost < best_cost - SMALL_TABLE_COST / 2:  # save the best so far
                best, best_cost = self.seating, self._cost
            self._swap(one, other, *seats)
            self._cost += change
        return self.seating if self._cost < best_cost else best

    def _cost_of_swap(self, one: list[int], other: list[int], seat: int, other_seat: int) -> float:
        change = 0.0
        for player, old, replaced, new in (
            (one[seat], one, other[other_seat], other),
            (other[other_seat], other, one[seat], one),
        ):
            met = self._met[player]
            change += sum(met[opponent] ** 2 for opponent in new if opponent != replaced)
            change -= sum((met[opponent] - 1) ** 2 for opponent in old if opponent != player)
            if len(new) < len(old):
                change += SMALL_TABLE_COST * self._at_small_tables[player]
            elif len(new) > len(old):
                change -= SMALL_TABLE_COST * (self._at_small_tables[player] - 1)
        return change

    def _swap(self, one: list[int], other: list[int], seat: int, other_seat: int) -> None:
        first, second = one.pop(seat), other.pop(other_seat)
        for player, old, new in ((first, one, other), (second, other, one)):
            self._join(player, old, len(old) + 1, by=-1)
            self._join(player, new, len(new) + 1)
        one.insert(seat, second)
        other.insert(other_seat, first)

    def _join(self, player: int, opponents: list[int], table_size: int, by: int = 1) -> float:
        """Adds a player's meetings at a table, or removes them if `by` is -1. Returns the cost of adding."""
        cost = float(sum(self._met[player][opponent] ** 2 for opponent in opponents))
        for opponent in opponents:
            self._met[player][opponent] += by
            self._met[opponent][player] += by
        if table_size < self._largest:
            cost += SMALL_TABLE_COST * self._at_small_tables[player]
            self._at_small_tables[player] += by
        return cost
