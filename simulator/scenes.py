"""Print, draw and photograph: whole simulated photos under named conditions, with the sheets as drawn."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image

from simulator.camera import Shot, photograph
from simulator.games import finished_sheet, random_barriers, random_tracks
from simulator.hand import Hand
from simulator.paper import EVERYDAY_PENS, PENS, Paper
from simulator.strokes import pick
from steamrollers.scanner.canvas import Array
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.format1.layout import HEIGHT, WIDTH
from steamrollers.templates.map_file import built_in_map

HARDSHIPS = (
    *("steep", "folded", "curled", "hard-shadow", "dim", "shaken", "chat-app", "faint-pencil", "erased"),
    *("laminated", "photocopy", "thumb", "quarter-page", "ties", "rails", "stained", "inked-barriers"),
)
PHONE_SIZE = (3024, 4032)


def any_blank(rng: Generator) -> Blank:
    board = built_in_map("classic")
    return Blank(board, pick([frozenset(), *(pick(sets, rng) for sets in board.tables.values())], rng))


def played(blank: Blank, conditions: Collection[str], rng: Generator) -> tuple[Paper, Sheet]:
    has = conditions.__contains__
    paper = Paper(blank, rng, 4 if has("quarter-page") else 2, colour=rng.random() < 0.75)
    walls = random_barriers(blank.map, 12 * has("inked-barriers"), rng)
    sheet = finished_sheet(replace(blank, barriers=blank.barriers | walls), rng)
    hand = Hand(blank.map, rng, next(filter(has, ("ties", "rails")), pick(["plain"] * 4 + ["retraced"], rng)))
    needs = {"faint-pencil": "faint-pencil", "erased": "pencil", "laminated": "dry-erase"}
    pen = PENS[next((name for condition, name in needs.items() if has(condition)), pick(EVERYDAY_PENS, rng))]
    if has("photocopy"):
        paper.photocopy()
    if has("erased"):
        rubbed = [s for at, piece in random_tracks(blank, 3, rng).items() for s in hand.track(at, piece)]
        paper.write(rubbed, pen._replace(opacity=0.1))
    paper.write(hand.fill_in(sheet) + [s for edge in sorted(walls) for s in hand.barrier(edge)], pen)
    if has("stained"):
        paper.stain(rng.uniform(0.3, 0.6, 2) * [WIDTH, HEIGHT])
    if has("folded"):
        paper.crease((-9, HEIGHT / 2), (WIDTH + 9, HEIGHT / 2))
    if has("thumb"):
        paper.place("thumb", rng.integers(2, size=2) * np.array([WIDTH, HEIGHT + 2]))
    return paper, sheet


def shot_for(conditions: Collection[str], rng: Generator, size: tuple[int, int] = PHONE_SIZE) -> Shot:
    has = conditions.__contains__
    return Shot(
        size,
        tilt_deg=rng.uniform(35, 48) if has("steep") else rng.uniform(0, 26),
        turn_deg=pick([0, 0, 0, 180, rng.uniform(0, 360)], rng) + rng.normal(0, 4),
        fill=rng.uniform(0.68, 0.95),
        curl=rng.uniform(10, 20) if has("curled") else rng.uniform(0, 4),
        fold=rng.uniform(5, 12) * has("folded"),
        shadow=pick(["phone", "fingers", "half"], rng) if has("hard-shadow") or rng.random() < 0.5 else None,
        shadow_depth=0.65 if has("hard-shadow") else rng.uniform(0.15, 0.4),
        shadow_softness=1 if has("hard-shadow") else rng.uniform(2, 12),
        glare=rng.uniform(0.3, 0.6) * has("laminated"),
        blur_px=rng.uniform(0.7, 1.8),
        shake_px=rng.uniform(7, 14) * has("shaken"),
        noise=rng.uniform(8, 13) if has("dim") else rng.uniform(1.5, 4.5),
    )


def save(photo: Array, path: Path, chat_app: bool = False) -> Path:
    image = Image.fromarray(photo)
    if chat_app:
        image.thumbnail((1600, 1600))
    image.save(path, "JPEG", quality=70 if chat_app else 90)
    return path


def make_photo(
    path: Path,
    seed: int,
    conditions: Collection[str] = (),
    sheets: int = 1,
    blank: Blank | None = None,
    size: tuple[int, int] = PHONE_SIZE,
) -> Sequence[Sheet]:
    """Write a JPEG, and return its sheets in reading order."""
    rng = np.random.default_rng(seed)
    blank = blank or (Blank(built_in_map("classic")) if "inked-barriers" in conditions else any_blank(rng))
    papers, drawn = zip(*(played(blank, conditions, rng) for _ in range(sheets)), strict=True)
    shot = shot_for(conditions, rng, size)
    if sheets > 1:
        shot = replace(
            shot, size=size[::-1], turn_deg=rng.normal(0, 3), tilt_deg=shot.tilt_deg * 0.7, fill=0.93
        )
    save(photograph(papers, shot, rng), path, "chat-app" in conditions)
    return drawn
