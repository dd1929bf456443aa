"""Checks on the options that the Python API shares with the commands."""

import os
from collections.abc import Collection
from random import Random

from templates.board import DIE_FACES, DIFFICULTIES, Barriers, Map
from templates.errors import OptionError, quoted


def check(name: str, value: object, allowed: Collection[object]) -> None:
    if value not in allowed:
        span = f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else ", ".join(map(str, allowed))
        raise OptionError(f"{name} cannot be {quoted(value)}. Use {span}.")


def process_count(jobs: int | None) -> int:
    if jobs is not None:
        check("jobs", jobs, range(1, 1025))
        return jobs
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_barrier_options(board: Map, difficulty: str, roll: int | None, fresh: bool) -> None:
    check("difficulty", difficulty, DIFFICULTIES)
    if roll is not None:
        check("roll", roll, DIE_FACES)
        if fresh:
            raise OptionError("--roll picks a set from the map's table, and --fresh invents one. Use only one.")
    if difficulty != "easy" and not fresh and difficulty not in board.tables:
        raise OptionError(
            f"The map {quoted(board.name)} has no {difficulty} barrier table. Add --fresh to invent barriers."
        )


def barriers_for(
    board: Map, difficulty: str, roll: int | None, fresh: bool, rng: Random
) -> tuple[Barriers, int | None]:
    """One game's barriers, with the roll that picked them."""
    if difficulty == "easy":
        return frozenset(), None
    if fresh:
        from playtest.fresh import invent

        return invent(board, difficulty, rng), None
    roll = roll or rng.choice(DIE_FACES)
    return board.tables[difficulty][roll - 1], roll
