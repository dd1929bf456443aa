"""Whole simulated photos under named conditions (hardships, habits, mishaps, scans), with ground truth."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from simulator.camera import Shot, photograph
from simulator.games import finished_sheet, random_barriers, random_tracks
from simulator.habits import HABITS, Play
from simulator.hand import Hand
from simulator.mishaps import MISHAPS
from simulator.paper import EVERYDAY_PENS, PENS, PRINTERS, SCANNERS, Paper
from simulator.strokes import pick
from simulator.written import WRITTEN
from steamrollers.scanner.core.canvas import Array
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.design import SIXTH_COLOURS, Look, PageFormat
from steamrollers.templates.formats import PRINTED_FORMAT
from steamrollers.templates.map_file import built_in_map

HARDSHIPS = (
    *("steep", "folded", "curled", "hard-shadow", "dim", "shaken", "chat-app", "faint-pencil", "erased"),
    *("laminated", "photocopy", "thumb", "quarter-page", "ties", "rails", "stained", "inked-barriers"),
)
SCANS = ("inkjet-margin", "creased", *PRINTERS, *SCANNERS)
PHONE_SIZE = (3024, 4032)
INKJET_MARGIN_MM = 14.5
_PEN_FOR = {
    "faint-pencil": "faint-pencil",
    "erased": "pencil",
    "laminated": "dry-erase",
    "black-and-white": "black",  # pencil does not survive these three
    "dithered": "felt-tip",
    "scan-app": "blue",
}


def any_blank(rng: Generator) -> Blank:
    board = built_in_map("classic")
    return Blank(board, pick([frozenset(), *(pick(sets, rng) for sets in board.tables.values())], rng))


def play_on_paper(
    blank: Blank, conditions: Collection[str], rng: Generator, page_format: type[PageFormat] = PRINTED_FORMAT
) -> tuple[Paper, Sheet]:
    has = conditions.__contains__
    look = Look(pick(["colour"] * 6 + ["grey", "saver"], rng), pick(SIXTH_COLOURS, rng))
    paper = Paper(blank, rng, 4 if has("quarter-page") else 2, look, page_format)
    walls = random_barriers(blank.map, 12 * has("inked-barriers"), rng)
    sheet = finished_sheet(replace(blank, barriers=blank.barriers | walls), rng)
    style = next(filter(has, ("ties", "rails")), pick(["plain"] * 4 + ["retraced"], rng))
    pen = PENS[next((name for condition, name in _PEN_FOR.items() if has(condition)), pick(EVERYDAY_PENS, rng))]
    play = Play(paper, Hand(blank.map, rng, style, page_format), pen, sheet, rng)
    _before_the_game(play, conditions)
    plays = HABITS | MISHAPS | WRITTEN
    plays.get(next(filter(has, plays), ""), Play.fill_in)(play)
    play.write([stroke for edge in sorted(walls) for stroke in play.hand.barrier(edge)])
    _after_the_game(play, conditions)
    return paper, play.sheet


def _before_the_game(play: Play, conditions: Collection[str]) -> None:
    for name in PRINTERS.keys() & conditions:
        play.paper.image = PRINTERS[name](play.paper.image, play.rng)
    if "inkjet-margin" in conditions:
        play.paper.clip_margin(INKJET_MARGIN_MM, sides="l")
    if "photocopy" in conditions:
        play.paper.photocopy()
    if "erased" in conditions:
        rubbed = random_tracks(play.paper.design.blank, 3, play.rng)
        strokes = [stroke for laid in rubbed.items() for stroke in play.hand.track(*laid)]
        play.write(strokes, play.pen._replace(opacity=0.1))


def _after_the_game(play: Play, conditions: Collection[str]) -> None:
    paper, rng, width, height = play.paper, play.rng, play.hand.frame.width, play.hand.frame.height
    if "stained" in conditions:
        paper.stain(rng.uniform(0.3, 0.6, 2) * [width, height])
    if "folded" in conditions or "creased" in conditions:
        paper.crease((-20, height / 2), (width + 20, height / 2))
    if "creased" in conditions:
        paper.crease((rng.uniform(0.4, 0.5) * width, -20), (rng.uniform(0.4, 0.5) * width, height + 20))
    if "thumb" in conditions:
        paper.place("thumb", rng.integers(2, size=2) * np.array([width, height + 2]))


def scan(paper: Paper, conditions: Collection[str], rng: Generator) -> Array:
    """At 200 dpi, and a little askew."""
    image = paper.image
    for name in SCANNERS.keys() & conditions:
        image = SCANNERS[name](image, rng)
    height, width = image.shape[:2]
    skew = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-0.7, 0.7), 1)
    return cv2.warpAffine(image, skew, (width, height), borderValue=(255, 255, 255))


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


def snap(
    papers: Sequence[Paper],
    path: Path,
    rng: Generator,
    conditions: Collection[str] = (),
    size: tuple[int, int] = PHONE_SIZE,
) -> Path:
    shot = shot_for(conditions, rng, size)
    if len(papers) > 1:
        tilt = shot.tilt_deg * 0.7
        shot = replace(shot, size=size[::-1], turn_deg=rng.normal(0, 3), tilt_deg=tilt, fill=0.93)
    return save(photograph(papers, shot, rng), path, "chat-app" in conditions)


def make_photo(
    path: Path,
    seed: int,
    conditions: Collection[str] = (),
    sheets: int = 1,
    blank: Blank | None = None,
    size: tuple[int, int] = PHONE_SIZE,
    page_format: type[PageFormat] = PRINTED_FORMAT,
) -> Sequence[Sheet]:
    """Write a JPEG, and return its sheets in reading order. `conditions` may be of any kind."""
    rng = np.random.default_rng(seed)
    is_easy = not {"inked-barriers", "barriers-highlighted"}.isdisjoint(conditions)
    blank = blank or (Blank(built_in_map("classic")) if is_easy else any_blank(rng))
    played = [play_on_paper(blank, conditions, rng, page_format) for _ in range(sheets)]
    papers, drawn = zip(*played, strict=True)
    if not set(SCANS).isdisjoint(conditions):
        save(scan(papers[0], conditions, rng), path)
    else:
        snap(papers, path, rng, conditions, size)
    return drawn
