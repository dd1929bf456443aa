"""How often simulated photos and scans are read exactly, by kind."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import cv2
import numpy as np

import steamrollers
from simulator.games import random_barriers, random_map
from simulator.habits import DOUBTFUL_HABITS, HABITS
from simulator.mishaps import MISHAPS
from simulator.scenes import HARDSHIPS, SCANS, make_photo
from simulator.written import DOUBTFUL_WRITING, WRITTEN
from steamrollers.scorer.marks import differences
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.written import legible
from steamrollers.templates.board import Blank
from steamrollers.templates.design import PageFormat
from steamrollers.templates.format1 import Format1
from steamrollers.templates.formats import PRINTED_FORMAT

COLUMNS = ("sheets", "exact", "silently wrong", "needless review", "failed", "out of range")
OF_NUMBERS = ("numbers", "read", "misread")


class Kind(NamedTuple):
    name: str
    conditions: tuple[str, ...]  # one photo of each, in each repeat
    sheets: int = 1
    own_map: bool = False
    page_format: type[PageFormat] = PRINTED_FORMAT
    habit: str = ""  # of every player


KINDS = (
    Kind("ordinary", ("",) * 5),
    Kind("hardship", HARDSHIPS),
    Kind("habit", tuple(HABITS)),
    Kind("mishap", tuple(MISHAPS)),
    Kind("written numbers", tuple(WRITTEN)),
    Kind("sums, hardship", HARDSHIPS, habit="all-sums"),
    Kind("scan", SCANS),
    Kind("table of five", ("",), sheets=5),
    Kind("own 12 × 12 map", ("",) * 2, own_map=True),
    Kind("format 1, hardship", HARDSHIPS, page_format=Format1),
)


def trial(kind: Kind, seed: int) -> Counter[str]:
    cv2.setNumThreads(1)
    blank, condition = None, kind.conditions[seed % len(kind.conditions)]
    if kind.own_map:
        board = random_map(12, 12, rng := np.random.default_rng(seed))
        blank = Blank(board, random_barriers(board, 70, rng))
    with TemporaryDirectory() as folder:
        path = Path(folder) / "photo.jpg"
        conditions = condition, kind.habit
        drawn = make_photo(path, seed, conditions, kind.sheets, blank, page_format=kind.page_format)
        results = steamrollers.score(path, pictures=False)
    counts = Counter[str]()
    for sheet, result in zip_longest(drawn, results):
        counts.update(["sheets", *verdicts(sheet, result, condition), *_of_numbers(sheet, result)])
    return counts


def _of_numbers(drawn: Sheet | None, result: steamrollers.Result | None) -> list[str]:
    written = legible(drawn) if drawn else {}
    read = legible(result.sheet) if result and result.sheet else {}
    each = ("read" if written.get(name) == number else "misread" for name, number in read.items())
    return ["numbers"] * len(written) + list(each)


def verdicts(drawn: Sheet | None, result: steamrollers.Result | None, condition: str) -> list[str]:
    if result and not result.sheet:
        return ["failed"]
    if not (drawn and result and result.sheet and result.total_range):
        return ["silently wrong"]
    if result.sheet.map == drawn.map and not any(differences(drawn, result.sheet)):
        may_doubt = condition in (*DOUBTFUL_HABITS, *MISHAPS, *DOUBTFUL_WRITING)
        if condition == "miscounted" and not result.doubts:
            return ["silently wrong"]
        return ["exact"] + ["needless review"] * (bool(result.doubts) and not may_doubt)
    doubted = {place for doubt in result.doubts for place in doubt.places}
    # A doubt about the whole sheet gives no way to find an error, and so excuses none.
    is_silent = not doubted.issuperset(differences(drawn, result.sheet))
    is_in_range = result.total_range.lowest <= score(drawn).total <= result.total_range.highest
    return ["silently wrong"] * is_silent + ["out of range"] * (not is_in_range)


@click.command(help=__doc__)
@click.option("--repeats", default=3, show_default=True, help="Photos of each condition.")
@click.option("--seed", default=10_000, show_default=True)
def main(repeats: int, seed: int) -> None:
    columns = (*COLUMNS, *OF_NUMBERS)
    click.echo(f"{'':20}  " + "  ".join(columns))
    with ProcessPoolExecutor() as pool:
        for kind in KINDS:
            seeds = range(seed, seed := seed + len(kind.conditions) * repeats)
            counts = sum(pool.map(trial, [kind] * len(seeds), seeds), Counter[str]())
            click.echo(f"{kind.name:20}" + "".join(f"{counts[name]:{len(name) + 2}}" for name in columns))


if __name__ == "__main__":
    main()
