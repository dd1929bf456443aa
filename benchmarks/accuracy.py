"""How often simulated photos are read exactly, by condition."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import cv2
import numpy as np

import steamrollers
from simulator.games import random_barriers, random_map
from simulator.scenes import HARDSHIPS, make_photo
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Blank

COLUMNS = ("sheets", "exact", "silently wrong", "needless review", "failed")
PHOTOS_OF = {"ordinary": 5, "hardship": len(HARDSHIPS), "table of five": 1, "own 12 × 12 map": 2}


def trial(kind: str, seed: int) -> Counter[str]:
    cv2.setNumThreads(1)
    blank = None
    if kind.startswith("own"):
        board = random_map(12, 12, rng := np.random.default_rng(seed))
        blank = Blank(board, random_barriers(board, 70, rng))
    conditions = [HARDSHIPS[seed % len(HARDSHIPS)]] if kind == "hardship" else []
    with TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        drawn = make_photo(path, seed, conditions, 5 if kind.startswith("table") else 1, blank)
        outcomes = [result.reading.outcome for result in steamrollers.score(path, pictures=False)]
    counts = Counter[str]()
    for sheet, read in zip_longest(drawn, outcomes):
        was_read = isinstance(read, Sheet)
        exact, doubted = was_read and replace(read, doubts=()) == sheet, bool(getattr(read, "doubts", ()))
        failed = read is not None and not was_read
        verdicts = (True, exact, not (exact or doubted or failed), exact and doubted, failed)
        counts.update(column for column, holds in zip(COLUMNS, verdicts, strict=True) if holds)
    return counts


@click.command(help=__doc__)
@click.option("--repeats", default=8, show_default=True, help="Photos of each hardship.")
@click.option("--seed", default=10_000, show_default=True)
def main(repeats: int, seed: int) -> None:
    click.echo(f"{'':18}" + "".join(f"{column:>17}" for column in COLUMNS))
    with ProcessPoolExecutor() as pool:
        for kind, photos in PHOTOS_OF.items():
            seeds = range(seed, seed := seed + photos * repeats)
            counts = sum(pool.map(trial, [kind] * len(seeds), seeds), Counter[str]())
            click.echo(f"{kind:18}" + "".join(f"{counts[column]:17}" for column in COLUMNS))


if __name__ == "__main__":
    main()
