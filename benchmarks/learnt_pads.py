"""How often simulated photos of invented pads are read exactly, by how the blank was shown, uncorrected.

Six more sheets of each design have another print, which differs in one way. None should pass for the pad.
"""

import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import cv2
import numpy as np
from PIL import Image

import steamrollers
from benchmarks.accuracy import COLUMNS, verdicts
from simulator.games import CHANGES, with_one_change
from simulator.invented_pads import ASSORTED, STYLES, InventedPad, PadPaper, invent, played_on
from simulator.scenes import snap
from steamrollers.messages import DoubtMsg

WAYS = ("with its layout", "from a PDF", "from a photo")
WRONG_MAP_OK, OTHER_PAD_OK = "wrong map, ok", "other passed"
SHEETS, INKED_BARRIERS = 4, 10  # of each design; the last has barriers


def trial(style: str, seed: int) -> Counter[tuple[str, str]]:
    cv2.setNumThreads(1)
    pad, rng, counts = invent(style, seed), np.random.default_rng(seed), Counter[tuple[str, str]]()
    played = [played_on(pad, rng, INKED_BARRIERS * (n == SHEETS - 1)) for n in range(SHEETS)]
    papers, drawn = zip(*played, strict=True)
    with TemporaryDirectory() as name:
        folder = Path(name)
        photos = [snap([paper], folder / f"{n}.jpg", rng) for n, paper in enumerate(papers)]
        others = [
            invent(style, seed, blank=with_one_change(pad.design.blank, change, rng)) for change in CHANGES
        ]
        strangers = [
            snap([played_on(other, rng)[0]], folder / f"other {n}.jpg", rng) for n, other in enumerate(others)
        ]
        for way in WAYS:
            counts[way, "sheets"] += SHEETS
            try:
                pad_file = learnt(pad, way, folder, rng)
            except steamrollers.SteamrollersError:
                counts[way, "failed"] += SHEETS
                continue
            for sheet, photo in zip(drawn, photos, strict=True):
                result = steamrollers.score(photo, pad=pad_file, pictures=False)[0]
                counts.update((way, verdict) for verdict in verdicts(sheet, result, ""))
                is_right = result.sheet and result.sheet.map.regions == sheet.map.regions
                counts[way, WRONG_MAP_OK] += result.status == "ok" and not is_right
            for change, photo in zip(CHANGES, strangers, strict=True):
                result = steamrollers.score(photo, pad=pad_file, pictures=False)[0]
                counts[way, OTHER_PAD_OK] += passes_for_the_pad(result, change)
    return counts


def passes_for_the_pad(result: steamrollers.Result, change: str) -> bool:
    """Whether a sheet with another print is misread, and no doubt says that it differs from the pad."""
    if not (sheet := result.sheet):
        return False
    is_right = change == "barrier" and len(sheet.barriers) == 1  # it was read as an inked one
    codes = {getattr(doubt.message, "code", "") for doubt in sheet.doubts}
    return not (is_right or DoubtMsg.DIFFERS_FROM_PAD.code in codes)


def learnt(pad: InventedPad, way: str, folder: Path, rng: np.random.Generator) -> Path:
    pad_file, layout = folder / f"{way}.pad", folder / "layout.json"
    if way == "with its layout":
        layout.write_text(json.dumps(pad.layout_data))
        steamrollers.learn(Image.fromarray(pad.image), pad_file, layout=layout, name="Invented")
    elif way == "from a PDF":
        steamrollers.learn(pad.save_pdf(folder / "blank.pdf"), pad_file, name="Invented")
    else:
        steamrollers.learn(snap([PadPaper(pad, rng)], folder / "blank.jpg", rng), pad_file, name="Invented")
    return pad_file


def make_pad_and_photos(pad_file: str, *photos: str) -> None:
    """For the speed benchmark."""
    pad, rng = invent("atlas", 1), np.random.default_rng(1)
    learnt(pad, "from a PDF", Path(pad_file).parent, rng).rename(pad_file)
    for photo in photos:
        snap([played_on(pad, rng)[0]], Path(photo), rng)


@click.command(help=__doc__)
@click.option("--designs", default=3, show_default=True, help="Of each style.")
@click.option("--assorted", default=5, show_default=True, help="Further designs, each in a look of its own.")
@click.option("--jobs", type=int, help="Processes; by default, one for each core.")
@click.option("--seed", default=20_000, show_default=True)
def main(designs: int, assorted: int, jobs: int | None, seed: int) -> None:
    styles = [style for style, _ in product(STYLES, range(designs))] + [ASSORTED] * assorted
    with ProcessPoolExecutor(jobs) as pool:
        counts = sum(pool.map(trial, styles, range(seed, seed + len(styles))), Counter[tuple[str, str]]())
    columns = (*COLUMNS, WRONG_MAP_OK, OTHER_PAD_OK)
    click.echo(f"{'':20}" + "".join(f"{column:>17}" for column in columns))
    for way in WAYS:
        click.echo(f"{way:20}" + "".join(f"{counts[way, column]:17}" for column in columns))


if __name__ == "__main__":
    main()
