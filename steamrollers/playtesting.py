"""Run a playtest on all cores, and put it into words."""

import multiprocessing
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random

from playtest.study import MOST_ROUNDS, Study, play, tally
from steamrollers.options import barriers_for, check, check_barrier_options, process_count
from steamrollers.plain_text import counted, safe
from steamrollers.progress import progress_bar
from templates.board import CITY_COLOURS, Map
from templates.map_file import load_map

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
    board = load_map(map)
    check_barrier_options(board, difficulty, roll, fresh)
    shares = [range(games)[start : start + GAMES_IN_A_SHARE] for start in range(0, games, GAMES_IN_A_SHARE)]
    play_share = partial(_play_share, board, difficulty, roll, fresh, players, seed)
    processes, counts = min(process_count(jobs), len(shares)), Counter[object]()
    with ExitStack() as stack:
        played: Iterator[Counter[object]] = (play_share(share) for share in shares)
        if processes > 1:
            context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
            pool = stack.enter_context(context.Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)))
            played = pool.imap_unordered(play_share, shares)
        advance = stack.enter_context(progress_bar(games, "games", progress))
        for share in played:
            counts.update(share)
            advance(share["finished"] + share["unfinished"])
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


def study_text(study: Study) -> str:
    lines = [
        f"{study.players} bots played {counted(study.games, f'{study.difficulty} game')} "
        f"on {safe(study.map.name)}.",
        f"Unfinished after {MOST_ROUNDS} rounds: {study.unfinished}",
    ]
    if study.mean_rounds is None:
        return "\n".join([*lines, "No game ended. Bring the cities closer together, or use fewer barriers."])
    data = study.to_data()
    mean = data["mean_score"]
    lines += [
        f"Rounds in a game: {study.mean_rounds:.1f}",
        f"Points a round: {study.points_a_round:.2f}",
        "",
        "One player's mean score",
        f"  Deliveries {mean['deliveries']:5.1f}",
        f"  Network    {mean['network']:5.1f}  {mean['links']:.1f} links, {mean['towns']:.1f} towns",
        f"  Engine     {mean['engine']:5.1f}",
        f"  Cards      {mean['cards']:5.1f}",
        f"  Total      {mean['total']:5.1f}",
        "",
        "Wins by seat: " + ", ".join(f"{share:.0%}" for share in data["wins_by_seat"]),
        "",
        "Region     City on a link  Town on a link  Cubes sent a game",
    ]
    for n, region in enumerate(study.map.regions, 1):
        city, town, sent = (data[key][str(n)] for key in ("city_use", "town_use", "cubes_sent"))
        lines.append(
            f"{n} {CITY_COLOURS[n]:<8} {region.city!s:<4}{city:10.0%}  "
            f"{region.town!s:<4}{town:10.0%}{sent:19.1f}"
        )
    return "\n".join(lines)
