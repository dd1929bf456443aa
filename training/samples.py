"""Make training patches: python -m training.samples FOLDER FIRST_SEED SHARDS

Drawn sheets are degraded as a phone and an imperfect flattening would leave them, and then pass through
the scanner's own steps.
"""

from dataclasses import replace
from pathlib import Path

import click
import cv2
import numpy as np
from numpy.random import Generator

from simulator import optics
from simulator.games import random_barriers, random_map
from simulator.paper import PX_PER_UNIT, Paper, smooth_noise
from simulator.strokes import pick
from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.read.patches import box_patches, hex_patches, markable_centres
from steamrollers.scanner.read.separate import separate
from steamrollers.templates.board import Blank, Map
from steamrollers.templates.format1 import Format1
from training.drawing import UNKNOWN, draw

BLANKS_IN_SHARD, SHEETS_OF_BLANK = 40, 5


def photographed(paper: Paper, rng: Generator) -> tuple[Array, Array]:
    """The flat canvas, and where on the paper nothing can be seen."""
    shape = (paper.image.shape[0] // 4, paper.image.shape[1] // 4)
    light = optics.room_light(shape, rng)
    for _ in range(rng.integers(4)):
        kind = pick(["phone", "fingers", "fingers", "half"], rng)
        light *= optics.shadow(shape, kind, rng.uniform(0.15, 0.8), np.exp(rng.uniform(-1.2, 2.2)), rng)
    light = np.maximum(light, 0.17)
    hidden, sheen = paper.covered > 0, None
    if rng.random() < 0.2:
        sheen = optics.glare(shape, pick([0.3, 0.5, 0.7, 1.2, 3], rng), rng.uniform(0.03, 0.2), rng)
        hidden |= cv2.resize(sheen, hidden.shape[::-1]) > 0.88
    px_per_unit = rng.uniform(2.6, 6.5, 2) if rng.random() < 0.3 else np.full(2, rng.uniform(3.2, 6.5))
    blur = rng.uniform(0.25, 0.65) if rng.random() < 0.12 else rng.uniform(0.05, 0.25)
    shake = rng.uniform(0.4, 2) * (rng.random() < 0.15)
    zoom = px_per_unit / PX_PER_UNIT
    image = cv2.resize(cv2.GaussianBlur(paper.image, (3, 3), 0), None, fx=zoom[0], fy=zoom[1])
    image = optics.blurred(optics.lit(image, light, sheen), blur * px_per_unit[0], shake * px_per_unit[0], rng)
    image = optics.developed(image, rng.uniform(4, 11) if rng.random() < 0.2 else rng.uniform(0.5, 5), rng)
    if rng.random() < 0.5:
        saved = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
        image = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))
    canvas = Canvas(Format1.FRAME.picture_area)
    width, height = canvas.size
    drift = rng.uniform(0.03, 0.33)
    units = canvas.to_units(np.stack(np.meshgrid(np.arange(width), np.arange(height)), -1))
    maps = [
        (units[..., n] + paper.origin[n] + drift * smooth_noise((height, width), 90, rng)) * px_per_unit[n]
        - 0.5
        for n in range(2)
    ]
    x, y = (axis.astype(np.float32) for axis in maps)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), hidden


def _mark_hidden(answers: Array, column: int, shares: list[float], most: float) -> None:
    share = np.array(shares)
    answers[share > most] = UNKNOWN
    answers[:, column] = np.where(share > most, 1, np.where(share > most / 5, UNKNOWN, 0))


def _share(hidden: Array, paper: Paper, centre: tuple[float, float], reach: float) -> float:
    (left, top), (right, bottom) = paper.pixels(np.array(centre) + np.array([[-reach], [reach]]))
    return float(hidden[top:bottom:3, left:right:3].mean())


def _ragged(board: Map, rng: Generator) -> Map:
    """With gaps, and often without the half row that hangs below the rest."""
    last, gaps = max(at.row for at in board.region_of), pick([0, 0, 0.1], rng)
    hanging = (
        {at for at in board.region_of if at.row == last and at.column % 2} if rng.random() < 0.7 else set()
    )
    lost = (hanging | {at for at in board.region_of if rng.random() < gaps}) - {*board.cities, *board.towns}
    return replace(board, regions=tuple(replace(region, hexes=region.hexes - lost) for region in board.regions))


def make_shard(seed: int) -> dict[str, Array]:
    rng = np.random.default_rng(seed)
    rows: dict[str, list[Array]] = {}
    for _ in range(BLANKS_IN_SHARD):
        columns, lines = pick([(7, 7)] * 6 + [(7, 6), (8, 6), (8, 6), (5, 5), (9, 8), (10, 10), (12, 12)], rng)
        board = _ragged(random_map(columns, lines, rng), rng)
        walls = int(rng.uniform(0.05, 0.3) * len(board.edges)) * (rng.random() < 0.55)
        design = Format1(Blank(board, random_barriers(board, walls, rng)))
        blank, layout = design.blank, design.layout
        per_page, colour = pick([1, 2, 2, 4] if layout.radius > 7.5 else [1, 2], rng), rng.random() < 0.8
        for _ in range(SHEETS_OF_BLANK):
            drawn = draw(blank, per_page, colour, rng)
            flat, hidden = photographed(drawn.paper, rng)
            shares = [_share(hidden, drawn.paper, at, 0.72 * layout.radius) for at in layout.centres.values()]
            _mark_hidden(drawn.hexes, 3, shares, 0.17)
            _mark_hidden(
                drawn.boxes,
                1,
                [_share(hidden, drawn.paper, at, 2.3) for at in markable_centres(design.frame)],
                0.45,
            )
            sheet = separate(flat, design)
            for kind, patches, answers in (
                ("hex", hex_patches(sheet), drawn.hexes),
                ("box", box_patches(sheet), drawn.boxes),
            ):
                kept = rng.permutation(len(patches))[:64]
                rows.setdefault(f"{kind}_patches", []).append(patches[kept])
                rows.setdefault(f"{kind}_answers", []).append(answers[kept])
                rows.setdefault(f"{kind}_pens", []).append(np.full(len(kept), sheet.pen, np.uint8))
    return {name: np.concatenate(parts) for name, parts in rows.items()}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("first_seed", type=int)
@click.argument("shards", type=int)
def main(folder: Path, first_seed: int, shards: int) -> None:
    cv2.setNumThreads(1)
    folder.mkdir(parents=True, exist_ok=True)
    for seed in range(first_seed, first_seed + shards):
        np.savez(folder / f"{seed}.npz", allow_pickle=False, **make_shard(seed))
        click.echo(f"shard {seed}")


if __name__ == "__main__":
    main()
