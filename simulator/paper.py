"""One sheet seen flat: printed by the real printer, written on, and whatever lies on top of it."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2
from numpy.random import Generator
from numpy.typing import ArrayLike

from simulator.strokes import pick, turn
from steamrollers.scanner.canvas import Array
from steamrollers.sheets.pad import PlannedGame, Slot, plan
from steamrollers.sheets.pdf import render
from steamrollers.templates.board import Blank
from steamrollers.templates.design import PageFormat
from steamrollers.templates.format1 import Format1
from steamrollers.templates.geometry import Rect
from steamrollers.templates.shapes import Colour

PX_PER_UNIT = 8


class Pen(NamedTuple):
    colour: Colour
    width_mm: float
    opacity: float
    grain: float


PENS = {
    "blue": Pen((0.13, 0.2, 0.58), 0.36, 0.85, 0.2),
    "black": Pen((0.15, 0.15, 0.17), 0.36, 0.85, 0.2),
    "red": Pen((0.85, 0.2, 0.22), 0.48, 0.85, 0.1),
    "green": Pen((0.1, 0.55, 0.35), 0.48, 0.85, 0.1),
    "felt-tip": Pen((0.1, 0.1, 0.12), 0.9, 0.95, 0.05),
    "pencil": Pen((0.3, 0.3, 0.31), 0.55, 0.72, 0.3),
    "faint-pencil": Pen((0.35, 0.35, 0.36), 0.4, 0.47, 0.35),
    "dry-erase": Pen((0.1, 0.15, 0.45), 1.25, 0.7, 0.22),
}
EVERYDAY_PENS = ("blue", "black", "red", "green", "felt-tip", "pencil")


@lru_cache(maxsize=8)
def _printed(design: PageFormat, per_page: int, colour: bool) -> tuple[Array, Slot]:
    pad = plan(
        [PlannedGame(1, design, "hard" if design.blank.barriers else "easy", None)], 1, per_page=per_page
    )
    slot = pad.pages[0][0][0]
    px_per_mm = PX_PER_UNIT / slot.scale
    page = pypdfium2.PdfDocument(render(pad, colour))[0].render(scale=px_per_mm * 25.4 / 72, rev_byteorder=True)
    width, height = (round(mm * px_per_mm) for mm in slot.rect[2:])
    return page.to_numpy()[:height, :width, :3].copy(), slot


def smooth_noise(shape: tuple[int, ...], grain_px: float, rng: Generator) -> Array:
    cells = (int(shape[0] / grain_px) + 2, int(shape[1] / grain_px) + 2)
    return cv2.resize(rng.standard_normal(cells, np.float32), (shape[1], shape[0]))


class Paper:
    """A cut sheet as 8-bit RGB. `covered` marks what objects hide."""

    def __init__(
        self,
        blank: Blank,
        rng: Generator,
        per_page: int = 2,
        colour: bool = True,
        page_format: type[PageFormat] = Format1,
    ) -> None:
        printed, slot = _printed(page_format(blank), per_page, colour)
        black = rng.uniform(0.03, 0.2)
        curve = black + (1 - black) * np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.45)
        self.image: Array = cv2.LUT(printed, (255 * curve).astype(np.uint8))
        self.covered: Array = np.zeros(printed.shape[:2], np.uint8)
        self.rng, self.mm_per_unit = rng, slot.scale
        self.origin = np.array(slot.point((0, 0))) / slot.scale  # of the frame, in units from the corner

    @property
    def size(self) -> Array:
        return np.asarray(np.array(self.image.shape[1::-1]) / PX_PER_UNIT)

    def pixels(self, units: ArrayLike, shift: int = 0) -> Array:
        return np.asarray(np.round(((units + self.origin) * PX_PER_UNIT - 0.5) * 2**shift), np.int32)

    def write(self, strokes: list[Array], pen: Pen) -> None:
        if not strokes:
            return
        cover: Array = np.zeros(self.covered.shape, np.uint8)
        width = pen.width_mm * self.rng.uniform(0.75, 1.3) / self.mm_per_unit * PX_PER_UNIT
        thickness = max(1, round(width - 1))
        cv2.polylines(cover, [self.pixels(s, 4) for s in strokes], False, 255, thickness, cv2.LINE_AA, 4)
        where = np.flatnonzero(cover > 0)
        y, x = np.divmod(where, cover.shape[1])
        pressure = smooth_noise((cover.shape[0] // 8 + 1, cover.shape[1] // 8 + 1), 5, self.rng)[y // 8, x // 8]
        pressure = 1 + 0.14 * pressure + pen.grain * self.rng.standard_normal(len(where), np.float32)
        ink = (cover.ravel()[where] * pressure * (pen.opacity * self.rng.uniform(0.85, 1.15) / 255)).clip(0, 1)
        self.image[y, x] = self.image[y, x] * (1 - ink[:, None] * (1 - np.array(pen.colour)))

    def drain_colour(self) -> None:
        self.image = cv2.cvtColor(cv2.cvtColor(self.image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)

    def photocopy(self) -> None:
        """Grey, with harder contrast and specks of toner."""
        rng = self.rng
        grey = cv2.GaussianBlur(cv2.cvtColor(self.image, cv2.COLOR_RGB2GRAY), (0, 0), rng.uniform(0.5, 1.2))
        mottled = grey + rng.uniform(4, 14) * smooth_noise(grey.shape, 1.6, rng) * (grey < 247)
        copy = (25 + 230 * ((mottled - 60) / rng.uniform(140, 190)).clip(0, 1)).astype(np.uint8)
        for x, y in rng.random((rng.integers(40, 500), 2)) * copy.shape[::-1]:
            cv2.circle(copy, (int(x), int(y)), int(rng.integers(1, 4)), 60, -1)
        self.image = cv2.cvtColor(copy, cv2.COLOR_GRAY2RGB)

    def show_through(self, back: Array, strength: float) -> None:
        seen = cv2.convertScaleAbs(
            cv2.blur(cv2.flip(back, 1), (6, 6)), alpha=strength, beta=255 * (1 - strength)
        )
        self.image = cv2.multiply(self.image, seen, scale=1 / 255)

    def clip_margin(self, mm: float) -> None:
        """A printer that cannot reach the edges."""
        px = round(mm / self.mm_per_unit * PX_PER_UNIT)
        self.image[:px] = self.image[-px:] = self.image[:, :px] = self.image[:, -px:] = 255

    def shrink(self, factor: float) -> None:
        """As "fit to page" does. Call it after writing."""
        height, width = self.covered.shape
        zoom = cv2.getRotationMatrix2D((width / 2, height / 2), 0, factor)
        self.image = cv2.warpAffine(self.image, zoom, (width, height), borderValue=(255, 255, 255))

    def stain(self, at: ArrayLike) -> None:
        """The ring that a cup leaves."""
        angles = np.linspace(0, self.rng.uniform(3, 6.3), 60)
        ring = at + self.rng.uniform(22, 40) * np.stack([np.cos(angles), np.sin(angles)], 1)
        self.write([ring], Pen((0.75, 0.55, 0.3), self.rng.uniform(1.5, 4), self.rng.uniform(0.1, 0.35), 0.1))

    def crease(self, start: ArrayLike, end: ArrayLike) -> None:
        self.write([np.array([start, end])], Pen((0.3, 0.3, 0.3), 0.45, self.rng.uniform(0.05, 0.2), 0.2))

    def place(self, thing: str, at: ArrayLike) -> None:
        """Lay a die, cube, coin, thumb, pen or card on the sheet."""
        rng, axes = self.rng, turn(self.rng.uniform(0, 7)) / self.mm_per_unit
        square = np.array(Rect(-0.5, -0.5, 1, 1).corners)
        angles = np.linspace(0, 2 * np.pi, 32)
        disc = np.stack([np.cos(angles), np.sin(angles)], 1) / 2
        any_colour, white = rng.uniform(20, 235, 3), rng.uniform(215, 250) + rng.uniform(-5, 5, 3)
        outline, colour = {
            "die": (square * rng.uniform(12, 18), pick([white, white, white / 8], rng)),
            "cube": (square * rng.uniform(8, 11), pick([any_colour, white * 0.6], rng)),
            "coin": (disc * rng.uniform(15, 25), any_colour),
            "thumb": (disc * rng.uniform(18, 28, 2), np.array([220, 168, 140]) * rng.uniform(0.4, 1.1)),
            "pen": (square * [130, rng.uniform(7, 10)], any_colour),
            "card": (square * [42, 63], pick([white, any_colour], rng)),
        }[thing]
        self.cover(at + outline @ axes, colour)
        if thing == "die":
            for pip in np.concatenate([[[0, 0]], outline * 0.55])[rng.integers(2) : rng.integers(2, 6)]:
                self.cover(at + (pip + disc * 3) @ axes, 260 - colour, shadow=False)

    def cover(self, outline: Array, colour: Array, shadow: bool = True) -> None:
        if shadow:
            shade = np.full(self.covered.shape, 255, np.uint8)
            cv2.fillPoly(shade, [self.pixels(outline + self.rng.normal(0, 1.2, 2))], self.rng.uniform(130, 240))
            soft = cv2.cvtColor(cv2.blur(shade, (17, 17)), cv2.COLOR_GRAY2RGB)
            self.image = cv2.multiply(self.image, soft, scale=1 / 255)
        cv2.fillPoly(self.image, [self.pixels(outline)], colour.tolist())
        cv2.fillPoly(self.covered, [self.pixels(outline)], 255)
