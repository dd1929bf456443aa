"""Make the simulated example photos: python -m examples.make"""

from pathlib import Path

import numpy as np

from simulator.camera import Shot, photograph
from simulator.games import finished_sheet
from simulator.hand import Hand
from simulator.handwriting import Handwriting
from simulator.invented_pads import PadPaper, invent, played_on
from simulator.paper import PENS, Paper
from simulator.scenes import save
from steamrollers.scorer.sheet import load_sheet
from steamrollers.scorer.written import sums_of
from steamrollers.templates.board import Blank

HERE = Path(__file__).parent
BRIGHT_ROOM = 1  # a seed
NAMES = {"rules-22": "Ann", "pencil": "Bob", "felt-tip": "Cleo"}


def make_photos() -> None:
    rng = np.random.default_rng(5)
    example = load_sheet(HERE / "files" / "rules-22.json")
    blank = Blank(example.map)
    players = [
        (
            "rules-22",
            example,
            "blue",
            Shot((1512, 2016), tilt_deg=14, turn_deg=5, curl=3, shadow="phone", shadow_depth=0.1),
        ),
        ("pencil", finished_sheet(blank, rng), "pencil", Shot((1512, 2016), tilt_deg=25, turn_deg=170, fold=6)),
        ("felt-tip", finished_sheet(blank, rng), "felt-tip", Shot((2016, 1512), turn_deg=80, shadow="fingers")),
    ]
    for name, sheet, pen, shot in players:
        paper, hand = Paper(blank, rng), Hand(blank.map, rng)
        if sheet is example:
            hand.curve, hand.mark, hand.engine_mark = "arc", "cross", "cross"
        hand.name, hand.writing = NAMES[name], Handwriting(rng, untidiness=0.3)
        steady = PENS[pen]._replace(width_mm=max(PENS[pen].width_mm, 0.5), unevenness=0.05)
        paper.write(hand.fill_in(sheet) + hand.add_up(sums_of(sheet)), steady)
        save(photograph([paper], shot, np.random.default_rng(BRIGHT_ROOM)), HERE / "photos" / f"{name}.jpg")


def make_pad() -> None:
    pad, folder = invent("atlas", 4), HERE / "pad"
    rng, shot = np.random.default_rng(4), Shot((1200, 1600), tilt_deg=10, turn_deg=4, noise=1.5)
    save(photograph([PadPaper(pad, rng)], shot, rng), folder / "blank.jpg", chat_app=True)
    rng, shot = np.random.default_rng(8), Shot((1200, 1600), tilt_deg=14, turn_deg=-6, noise=1.5)
    save(photograph([played_on(pad, rng)[0]], shot, rng), folder / "played.jpg", chat_app=True)


if __name__ == "__main__":
    make_photos()
    make_pad()
