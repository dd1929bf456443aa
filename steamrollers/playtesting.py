"""Run a playtest, on all cores."""

from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from steamrollers.batch.executor import SerialExecutor
from steamrollers.batch.worker_pool import WorkerPool
from steamrollers.bots.study import Study, play, tally
from steamrollers.options import (
    barriers_for,
    check,
    check_barrier_options,
    check_seed,
    chosen_map,
    process_count,
)
from steamrollers.show.progress import progress_bar
from steamrollers.templates.board import Map

GAMES_IN_A_SHARE = 10


def playtest(
    *,
    map: str | Path = "classic",
    difficulty: str = "easy",
    roll: int | None = None,
    fresh: bool = False,
    players: int = 4,
    games: int = 400,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = False,
) -> Study:
    """Each game has its own seed, so the answer does not depend on `jobs`."""
    check("players", players, range(2, 6))
    check("games", games, range(1, 10_000_001))
    check_seed(seed)
    board = chosen_map(map)
    check_barrier_options(board, difficulty, roll, fresh)
    shares = [range(games)[start : start + GAMES_IN_A_SHARE] for start in range(0, games, GAMES_IN_A_SHARE)]
    play_share = partial(_play_share, board, difficulty, roll, fresh, players, seed)
    processes, counts = min(process_count(jobs), len(shares)), Counter[object]()
    executor = WorkerPool(processes) if processes > 1 else SerialExecutor()
    with executor, progress_bar(games, "games", progress) as advance:
        for share, answer in zip(shares, executor.submit_each(play_share, shares), strict=True):
            counts.update(answer())
            advance(len(share))
    return Study(board, difficulty, players, counts)


def _play_share(
    board: Map, difficulty: str, roll: int | None, fresh: bool, players: int, seed: int, games: range
) -> Counter[object]:
    counts = Counter[object]()
    for game in games:
        rng = Random(f"{seed}/{game}")
        barriers, _ = barriers_for(board, difficulty, roll, fresh, rng)
        counts.update(tally(play(board, barriers, players, rng)))
    return counts
