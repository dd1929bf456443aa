"""Run a playtest, on all cores."""

from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

from steamrollers.batch.executor import SerialExecutor
from steamrollers.batch.worker_pool import WorkerPool
from steamrollers.bots.study import Study, play, tally
from steamrollers.messages import PlaytestMsg
from steamrollers.options import BarrierPicker, check, check_seed, process_count, resolve_map
from steamrollers.render.progress import progress_bar

GAMES_PER_JOB = 10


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
    picker = BarrierPicker(resolve_map(map), difficulty, roll, fresh)
    chunks = [range(games)[start : start + GAMES_PER_JOB] for start in range(0, games, GAMES_PER_JOB)]
    play_games = partial(_play_games, picker, players, seed)
    processes, counts = min(process_count(jobs), len(chunks)), Counter[object]()
    executor = WorkerPool(processes) if processes > 1 else SerialExecutor()
    with executor, progress_bar(games, PlaytestMsg.PROGRESS_UNIT, progress) as advance:
        for chunk, answer in zip(chunks, executor.submit_each(play_games, chunks), strict=True):
            counts.update(answer())
            advance(len(chunk))
    return Study(picker.board, difficulty, players, counts)


def _play_games(picker: BarrierPicker, players: int, seed: int, games: range) -> Counter[object]:
    counts = Counter[object]()
    for game in games:
        rng = Random(f"{seed}/{game}")
        barriers, _ = picker.pick(rng)
        counts.update(tally(play(picker.board, barriers, players, rng)))
    return counts
