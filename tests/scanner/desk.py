"""One sheet to write on, photograph and read."""

import numpy as np

from simulator.camera import Shot, photograph
from simulator.hand import Hand
from simulator.handwriting import Handwriting
from simulator.paper import PENS, Paper
from simulator.scenes import save
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.format2 import Format2
from tests.helpers import CLASSIC, RULES_22, SMALL_PHOTO

SHEET = load_sheet(RULES_22)


class Desk:
    def __init__(self, folder, read_file, page_format=Format2, seed=1):
        self.rng = np.random.default_rng(seed)
        self.paper = Paper(Blank(CLASSIC), self.rng, page_format=page_format)
        self.hand = Hand(CLASSIC, self.rng, page_format=page_format)
        self.hand.mark = self.hand.engine_mark = "cross"
        self.hand.writing = Handwriting(self.rng, untidiness=0.3)
        self._path, self._read_file = folder / "photo.jpg", read_file

    def write(self, sheet=SHEET, more=()):
        self.paper.write(self.hand.fill_in(sheet) + list(more), PENS["blue"])
        return self

    def photograph(self, **shot):
        return save(photograph([self.paper], Shot(SMALL_PHOTO, tilt_deg=10, **shot), self.rng), self._path)

    def read(self, **shot):
        (outcome,) = self._read_file(self.photograph(**shot))
        return outcome
