"""Invent barrier sets that are as hard as a difficulty's own."""

from collections.abc import Iterator
from random import Random
from statistics import fmean

from steamrollers.bots.hardness import gauge_for, hardness
from steamrollers.templates.board import Barriers, Map
from steamrollers.templates.errors import OptionError, quoted
from steamrollers.templates.hexes import Edge, Hex

USUAL_HARDNESS = {"medium": 1.2, "hard": 3.8}  # that of `classic`, for maps without tables
TOLERANCE = 0.2
BARRIERS_A_HEX = {"medium": (0.2, 0.33), "hard": (0.43, 0.7)}  # the fewest wished for, and the most
LEAST_OPEN_SIDES = 2
MOST_TRIES = 120


def wanted_hardness(board: Map, difficulty: str) -> float:
    if sets := board.tables.get(difficulty):
        return fmean(hardness(board, barriers) for barriers in sets)
    return USUAL_HARDNESS[difficulty]


def invent(board: Map, difficulty: str, rng: Random) -> Barriers:
    """Medium scatters short walls anywhere; hard builds long ones along the borders of regions."""
    wanted, gauge = wanted_hardness(board, difficulty), gauge_for(board)
    fewest, most = (share * len(board.region_of) for share in BARRIERS_A_HEX[difficulty])
    for attempt in range(MOST_TRIES):
        in_style = attempt < MOST_TRIES / 2  # after that, only the hardness matters
        walls = _walls(board, difficulty == "hard" and in_style, rng)
        barriers = _built(board, walls, wanted, fewest, most if in_style else len(board.edges), in_style)
        if abs(hardness(board, barriers) - wanted) > TOLERANCE or not gauge.leaves_a_network(barriers):
            continue
        if not in_style or gauge.has_no_bottleneck(barriers):
            return barriers
    raise OptionError(
        f"The map {quoted(board.name)} is too narrow for {difficulty} barriers that leave every city linkable. "
        "Add hexes between its cities, or choose an easier game."
    )


def _built(
    board: Map, walls: Iterator[Edge], wanted: float, fewest: float, most: float, gently: bool
) -> Barriers:
    gauge, blocked, reached = gauge_for(board), 0, 0.0
    barriers: set[Edge] = set()
    spare = {at: len(near) - LEAST_OPEN_SIDES for at, near in board.neighbours.items()}
    for edge in walls:
        if len(barriers) >= (fewest if reached >= wanted - TOLERANCE else most):
            break
        trial = blocked | gauge.blocks[edge]
        if gently and not (spare[edge.one] > 0 and spare[edge.other] > 0 and gauge.spares_towns(trial)):
            continue
        if (harder := gauge.hardness(trial)) <= wanted + TOLERANCE:
            barriers.add(edge)
            blocked, reached = trial, harder
            for at in edge:
                spare[at] -= 1
    return frozenset(barriers)


def _walls(board: Map, on_borders: bool, rng: Random) -> Iterator[Edge]:
    """Edges in runs that join end to end."""
    sites = {
        e: None for e in board.edges if not on_borders or board.region_of[e.one] != board.region_of[e.other]
    }
    for start in rng.sample(list(sites), len(sites)):
        edge, behind = start, None
        for _ in range(rng.randint(3, 6) if on_borders else rng.randint(1, 2)):
            if edge not in sites:
                break
            del sites[edge]
            yield edge
            onward = [step for step in _continuations(board, edge, behind) if step[0] in sites]
            if not onward:
                break
            edge, behind = rng.choice(onward)


def _continuations(board: Map, edge: Edge, behind: Hex | None) -> Iterator[tuple[Edge, Hex]]:
    """An edge's end is where a third hex meets its two. Each next edge comes with the hex at its near end."""
    for third in board.neighbours[edge.one]:
        if third != behind and third in board.neighbours[edge.other]:
            yield Edge.between(edge.one, third), edge.other
            yield Edge.between(edge.other, third), edge.one
