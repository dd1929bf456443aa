"""A few players' pieces of paper, and simulated photos of them. Each is made and read once in a process."""

import copy
import io
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from simulator.camera import Shot, photograph
from simulator.games import finished_sheet
from simulator.hand import Hand
from simulator.paper import PENS, Paper
from steamrollers.batch.executor import SerialExecutor
from steamrollers.templates.board import Blank
from steamrollers.templates.format2.layout import BOXES, CODE
from tests.helpers import CLASSIC, SMALL_PHOTO

SEEDS = {"ann": 3, "bob": 5, "cy": 8, "copycat": 9}


@cache
def drawn(player):
    """The copycat makes Ann's marks. Nobody has marked cards."""
    rng = np.random.default_rng(SEEDS["ann" if player == "copycat" else player])
    return replace(finished_sheet(Blank(CLASSIC), rng), bonus=0, penalty=0, written={})


UNDER_THE_DIE = min(drawn("ann").tracks)


@cache
def _paper(name):
    """After the player's name, ! is a thumb on the code, ? a die on a hex, and + five more card points."""
    if name == "nobody":
        return Paper(Blank(CLASSIC), np.random.default_rng(0))
    if name.endswith("!"):
        spoiled = copy.deepcopy(_paper(name[:-1]))
        spoiled.place("thumb", np.array(CODE.centre))
        return spoiled
    if name.endswith("?"):
        spoiled = copy.deepcopy(_paper(name[:-1]))
        spoiled.place("die", np.array(spoiled.design.layout.centre(UNDER_THE_DIE)))
        return spoiled
    if name.endswith("+"):
        later = copy.deepcopy(_paper(name[:-1]))
        later.write(Hand(CLASSIC, np.random.default_rng(0)).boxes("cross", BOXES["bonus"][:5]), PENS["blue"])
        return later
    rng = np.random.default_rng(SEEDS[name])
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng)
    hand.mark = hand.engine_mark = "cross"
    paper.write(hand.fill_in(drawn(name)), PENS["blue"])
    return paper


@cache
def photo(*names, take=1):
    rng = np.random.default_rng(take)
    size = SMALL_PHOTO if len(names) == 1 else (2800, 2100)
    shot = Shot(size, tilt_deg=6 + 3 * take, turn_deg=3 - 2 * take, fill=0.9)
    jpeg = io.BytesIO()
    Image.fromarray(photograph([_paper(name) for name in names], shot, rng)).save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()


@cache
def tablecloth():
    jpeg = io.BytesIO()
    Image.new("RGB", (300, 200), "tan").save(jpeg, "JPEG")
    return jpeg.getvalue()


def owner(sheet):
    """Whose marks these are, though a few may have been corrected."""
    return max(SEEDS, key=lambda player: len(drawn(player).tracks.items() & sheet.tracks.items()))


def fill(folder, **photos):
    folder.mkdir(parents=True, exist_ok=True)
    for stem, content in photos.items():
        (folder / f"{stem}.jpg").write_bytes(content)
    return folder


_READ = {}


class MemoizingExecutor(SerialExecutor):
    """The real reader, which is spared reading the same bytes twice."""

    def submit(self, work, job):
        content = job.source.read_bytes() if isinstance(job.source, Path) else job.source
        if (key := (content, job.page, job.pads)) not in _READ:
            _READ[key] = work(job._replace(source=content, keeps_pictures=True))
        return lambda: _READ[key]
