"""One sheet seen flat: printed by the product, written on, worn, and degraded by printers and scanners."""

from functools import lru_cache
from gettext import NullTranslations
from typing import Literal, NamedTuple

import cv2
import numpy as np
import pypdfium2
from numpy.random import Generator
from numpy.typing import ArrayLike

from simulator.strokes import chaikin, laid_through, normals, pick, rotation, wandering_line
from steamrollers.i18n import Message, current_translations
from steamrollers.scanner.core.canvas import Array
from steamrollers.sheets.pad import PlannedGame, Slot, plan
from steamrollers.sheets.pdf import render
from steamrollers.templates.board import Blank
from steamrollers.templates.design import DEFAULT_LOOK, Design, Look, PageFormat
from steamrollers.templates.formats import PRINTED_FORMAT
from steamrollers.templates.geometry import Rect
from steamrollers.templates.shapes import Colour

PX_PER_UNIT = 8
MAX_FADED = 0.58  # of the lightest stroke of the most uneven hand


class Pen(NamedTuple):
    colour: Colour
    width_mm: float
    opacity: float
    grain: float
    unevenness: float = 0  # from 0 to a little over 1: how much lighter one stroke may be than the next
    bleed_px: float = 0  # how far its ink spreads into the paper


class Trace(NamedTuple):
    """Lines that were put on the paper, with the pen as it came out."""

    strokes: list[Array]
    pen: Pen
    weights: Array  # how heavily each was drawn
    role: "Role"


Role = Literal["play", "writing", "debris"]  # writing is the player's, but marks no hex or box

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
GREY_SPREAD = 0.2  # between a pen's three colours
DRINKS = ((0.4, 0.25, 0.13), (0.55, 0.38, 0.2), (0.7, 0.5, 0.3), (0.55, 0.25, 0.35))
HIGHLIGHTS = ((1.0, 0.97, 0.2), (1.0, 0.5, 0.78), (0.5, 0.97, 0.45), (1.0, 0.7, 0.3), (0.45, 0.85, 1.0))


def highlighter(rng: Generator, narrowest_mm: float = 2.2, widest_mm: float = 4.4) -> Pen:
    return Pen(pick(HIGHLIGHTS, rng), rng.uniform(narrowest_mm, widest_mm), rng.uniform(0.55, 0.95), 0.05)


def rubbed_out(pen: Pen, rng: Generator) -> Pen:
    """What an eraser leaves: from a broad smudge to a narrow core, which still looks like track."""
    opacity, width = pen.opacity * rng.uniform(0.1, 0.33), pen.width_mm * rng.uniform(0.7, 1.45)
    return pen._replace(opacity=opacity, width_mm=width, bleed_px=pick([0, 1], rng))


def planning_pencil(ink: Pen, rng: Generator) -> Pen:
    """One that can be told from that ink."""
    return PENS["faint-pencil"]._replace(opacity=rng.uniform(0.18, 0.62 if is_coloured(ink) else 0.42))


def is_coloured(pen: Pen) -> bool:
    return bool(np.ptp(pen.colour) > GREY_SPREAD)


def coloured_pen(rng: Generator) -> Pen:
    """A gel pen, marker, crayon or coloured pencil, of any colour."""
    red, green, blue = rng.permutation(rng.uniform([0.05, 0.1, 0.3], [0.35, 0.75, 0.95]))
    return Pen((red, green, blue), rng.uniform(0.3, 1.5), rng.uniform(0.6, 1), pick([0.08, 0.1, 0.45], rng))


@lru_cache(maxsize=8)
def _printed(
    design: PageFormat, per_page: int, look: Look, site: str | None, caption: str, _language: NullTranslations
) -> tuple[Array, Slot]:
    level = "hard" if design.blank.barriers else "easy"
    game = PlannedGame(1, design, level, None, Message(caption) if caption else None)
    pad = plan([game], 1, per_page=per_page)
    slot = pad.pages[0][0][0]
    px_per_mm = PX_PER_UNIT / slot.scale
    pdf = pypdfium2.PdfDocument(render(pad, look, site=site))
    page = pdf[0].render(scale=px_per_mm * 25.4 / 72, rev_byteorder=True)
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
        look: Look = DEFAULT_LOOK,
        page_format: type[PageFormat] = PRINTED_FORMAT,
        site: str | None = None,
        caption: str = "",
    ) -> None:
        design = page_format(blank)
        self.design: Design = design
        printed, slot = _printed(design, per_page, look, site, caption, current_translations())
        self._lay_out(printed, slot.scale, np.array(slot.point((0, 0))) / slot.scale, rng)

    def _lay_out(self, printed: Array, mm_per_unit: float, origin: Array, rng: Generator) -> None:
        black = rng.uniform(0.03, 0.2)
        curve = black + (1 - black) * np.linspace(0, 1, 256) ** rng.uniform(0.7, 1.45)
        self.image: Array = cv2.LUT(printed, (255 * curve).astype(np.uint8))
        self.covered: Array = np.zeros(printed.shape[:2], np.uint8)
        self.rng, self.mm_per_unit = rng, mm_per_unit
        self.origin = origin  # of the frame, in units from the corner
        self.traces: list[Trace] = []

    @property
    def size(self) -> Array:
        return np.asarray(np.array(self.image.shape[1::-1]) / PX_PER_UNIT)

    def pixels(self, units: ArrayLike, shift: int = 0) -> Array:
        exact = (np.asarray(units) + self.origin) * PX_PER_UNIT - 0.5
        return np.asarray(np.round(exact * 2**shift), np.int32)

    def write(self, strokes: list[Array], pen: Pen, role: Role = "play") -> None:
        if strokes:
            y, x, passed, trace = self._ink(strokes, pen)
            self.traces.append(trace._replace(role=role))
            self.image[y, x] = self.image[y, x] * passed

    def ink_alone(self, strokes: list[Array], pen: Pen) -> Array:
        """The strokes on white paper of this size."""
        y, x, passed, _ = self._ink(strokes, pen)
        image = np.full_like(self.image, 255)
        image[y, x] = 255 * passed
        return image

    def multiply(self, image: Array) -> None:
        self.image = cv2.multiply(self.image, image, scale=1 / 255)

    def _ink(self, strokes: list[Array], pen: Pen) -> tuple[Array, Array, Array, Trace]:
        """The rows and columns that the strokes cover, and how much of each colour their ink lets pass."""
        rng = self.rng
        cover: Array = np.zeros(self.covered.shape, np.uint8)
        width_mm = pen.width_mm * rng.uniform(0.75, 1.3)
        width = width_mm / self.mm_per_unit * PX_PER_UNIT
        weights = 1 - MAX_FADED * pen.unevenness * rng.random(len(strokes)) ** 1.5
        for n in np.argsort(weights):  # the heaviest last, since a later line replaces an earlier one
            thickness = max(1, round(width * (1 + weights[n]) / 2 - 1))
            line = [self.pixels(strokes[n], 4)]
            cv2.polylines(cover, line, False, 255 * float(weights[n]), thickness, cv2.LINE_AA, 4)
        if pen.bleed_px:
            cover = cv2.GaussianBlur(cover, (5, 5), pen.bleed_px)
        y, x = np.divmod(np.flatnonzero(cover > 0), cover.shape[1])
        swell = smooth_noise((cover.shape[0] // 4 + 1, cover.shape[1] // 4 + 1), rng.uniform(2, 12), rng)
        grain = pen.grain * rng.standard_normal(len(y), np.float32)
        pressure = 1 + (0.14 + 0.2 * pen.unevenness) * swell[y // 4, x // 4] + grain
        opacity = pen.opacity * rng.uniform(0.85, 1.15)
        ink = (cover[y, x] * pressure * (opacity / 255)).clip(0, 1)
        trace = Trace(strokes, pen._replace(width_mm=width_mm, opacity=opacity), weights, "play")
        return y, x, 1 - ink[:, None] * (1 - np.array(pen.colour, np.float32)), trace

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
        reach = (round(self.rng.uniform(3, 7)),) * 2
        blurred = cv2.blur(cv2.blur(cv2.flip(back, 1), reach), reach)  # nearly a Gaussian, and far quicker
        self.multiply(cv2.convertScaleAbs(blurred, alpha=strength, beta=255 * (1 - strength)))

    def smear(self, strokes: list[Array], pen: Pen) -> None:
        """A hand drags wet ink to one side."""
        rng, length = self.rng, int(self.rng.uniform(2, 6) * PX_PER_UNIT)
        size = (length, int(rng.integers(3, 10)))[:: pick([1, 1, 1, -1], rng)]
        anchor = tuple(pick([0, side - 1], rng) for side in size)
        dragged = cv2.blur(cv2.bitwise_not(self.ink_alone(strokes, pen)), size, anchor=anchor)
        self.multiply(cv2.bitwise_not(cv2.convertScaleAbs(dragged, alpha=rng.uniform(0.5, 1.5)).clip(0, 110)))

    def tape_over(self, line: Array) -> None:
        """Correction tape or fluid."""
        shade = self.rng.uniform(238, 255) + self.rng.uniform(-5, 0, 3)
        width = round(self.rng.uniform(2.5, 5) / self.mm_per_unit * PX_PER_UNIT)
        cv2.polylines(self.image, [self.pixels(line)], False, shade.tolist(), width)

    def clip_margin(self, mm: float, sides: str = "lrtb") -> None:
        """A printer that cannot reach the left, right, top or bottom edge."""
        px = round(mm / self.mm_per_unit * PX_PER_UNIT)
        margins = {"l": np.s_[:, :px], "r": np.s_[:, -px:], "t": np.s_[:px, :], "b": np.s_[-px:, :]}
        for side in sides:
            self.image[margins[side]] = 255

    def cut_close(self) -> None:
        """Along one side of the frame, so that the table shows in its margin."""
        rng, frame = self.rng, self.design.frame
        corners = np.array(frame.outline.grown(rng.uniform(0.5, 3.5)).corners)
        cut = np.roll(corners, rng.integers(4), 0)[:2] + rng.normal(0, 0.5, (2, 2))
        beyond = cut + (cut - corners.mean(0)) / 2
        table = np.zeros_like(self.covered)
        cv2.fillConvexPoly(table, self.pixels([*cut, *beyond[::-1]]), 1)
        grain = 1 + rng.uniform(0, 0.25) * smooth_noise(table.shape, rng.uniform(3, 20), rng)[table > 0, None]
        self.image[table > 0] = (grain * rng.uniform(20, 200) * rng.uniform(0.7, 1.2, 3)).clip(0, 255)

    def shrink(self, factor: float) -> None:
        """As "fit to page" does. Call it after writing."""
        height, width = self.covered.shape
        zoom = cv2.getRotationMatrix2D((width / 2, height / 2), 0, factor)
        self.image = cv2.warpAffine(self.image, zoom, (width, height), borderValue=(255, 255, 255))

    def stain(self, at: ArrayLike, has_rim: bool = False) -> None:
        """The ring that a cup leaves. Strong coffee dries to a darker rim."""
        angles = np.linspace(0, self.rng.uniform(3, 6.3), 60)
        ring = at + self.rng.uniform(22, 40) * np.stack([np.cos(angles), np.sin(angles)], 1)
        wash = Pen((0.75, 0.55, 0.3), self.rng.uniform(1.5, 4), self.rng.uniform(0.1, 0.35), 0.1)
        self.write([ring], wash, "debris")
        if has_rim:
            rim = Pen((0.55, 0.37, 0.2), self.rng.uniform(0.6, 2), self.rng.uniform(0.25, 0.6), 0.15)
            self.write([at + (ring - at) * self.rng.uniform(1, 1.04)], rim, "debris")

    def cup_rim(self, through: ArrayLike) -> None:
        """The thin, dark line that is left where a drink has dried. It goes through one place, or two."""
        rng, radius = self.rng, self.rng.uniform(20, 46) / self.mm_per_unit
        angles = rng.uniform(0, 7) + np.linspace(-1, 1, 81) * rng.uniform(1, 3.14)
        arc = radius * np.stack([np.cos(angles), np.sin(angles)], 1)
        colour = pick(DRINKS, rng) + rng.normal(0, 0.04, 3)
        width, blur = rng.uniform(0.35, pick([0.9, 1.7], rng)), pick([0, rng.uniform(0.5, 2)], rng)
        rim = Pen(tuple(colour), width, rng.uniform(0.4, 1), 0.05, 0, blur)
        arc = laid_through(through, arc, len(arc) // 2)
        arcs = [arc, arc + rng.normal(0, 0.5, 2)][: rng.integers(1, 3)]  # a cup that slid leaves a crescent
        self.write(arcs, rim, "debris")

    def hair(self, through: ArrayLike) -> None:
        """A hair, or now and then a thread, through one place or two."""
        rng, is_thread = self.rng, self.rng.random() < 0.15
        colour = rng.uniform(0.05, 0.9, 3) if is_thread else np.array([1, 0.8, 0.6]) * rng.uniform(0.05, 0.5)
        pen = Pen(tuple(colour), rng.uniform(0.1, 0.45 if is_thread else 0.25), rng.uniform(0.3, 0.95), 0.03)
        line = wandering_line(rng.uniform(25, 130), rng.uniform(0.4, 3), rng)
        self.write([laid_through(through, line, int(len(line) * rng.uniform(0.05, 0.55)))], pen, "debris")

    def crumbs(self, around: Array) -> None:
        """What an eraser or a biscuit leaves."""
        rng, spread = self.rng, self.rng.uniform(10, 45)
        tint = pick([np.ones(3), np.array([1, rng.uniform(0.7, 1), rng.uniform(0.55, 1)])], rng)
        for is_first in (True, False):
            colour = tint * rng.uniform(0.2, 0.7)
            pen = Pen(tuple(colour), rng.uniform(0.3, 1), rng.uniform(0.6, 1), 0.1, rng.uniform(0, 0.7))
            spots = around + rng.normal(0, spread, (rng.integers(5, 50), 2))
            spots[0] = around + rng.normal(0, 0.8, 2) if is_first else spots[0]
            crumbs = (chaikin(rng.normal(0, rng.uniform(0.2, 1.3), (3, 2)).cumsum(0)) for _ in spots)
            self.write(
                [at + crumb - crumb.mean(0) for at, crumb in zip(spots, crumbs, strict=True)], pen, "debris"
            )

    def spot(self, at: Array) -> None:
        """A splash of drink, or a greasy fingertip."""
        rng, colour = self.rng, pick([*DRINKS, (0.5, 0.5, 0.5)], self.rng)
        pen = Pen(colour, rng.uniform(1.5, pick([5, 9], rng)), rng.uniform(0.15, 0.75), 0.1, 0, 2)
        self.write([at + rng.normal(0, 0.6, (4, 2))], pen, "debris")

    def blot(self, at: Array, pen: Pen) -> None:
        """Where the pen leaked, or rested."""
        drop = pen._replace(width_mm=self.rng.uniform(0.9, 2.4), unevenness=0)
        self.write([at + self.rng.normal(0, 0.6, 2) + self.rng.normal(0, 0.25, (3, 2))], drop, "debris")

    def wire(self, at: Array) -> None:
        """A staple, or a paper clip."""
        rng, half_turn = self.rng, np.linspace(0, np.pi, 12)
        bend = np.stack([np.sin(half_turn), np.cos(half_turn)], 1)
        clip = np.vstack(
            [(-4, 2.4), (9, 0) + 2.4 * bend, (-11, 0.4) - 3 * bend, (12, 0) + 3.6 * bend, (-5, -3.6)]
        )
        mm, width_mm = pick([(np.array([[-6, 0], [6, 0]]), 0.5), (clip, 0.9)], rng)
        colour = rng.uniform(0.2, 0.55) + rng.normal(0, pick([0.02, 0.02, 0.15], rng), 3)
        line = (mm + rng.normal(0, 0.15 * np.ptp(mm, axis=0))) @ rotation(rng.uniform(0, 7)) / self.mm_per_unit
        self.write([at + line], Pen(tuple(colour.clip(0, 1)), width_mm, rng.uniform(0.7, 1), 0.1), "debris")

    def crease(self, start: ArrayLike, end: ArrayLike) -> None:
        """The lamp turns a flattened fold into a thin line, with some shade beside it."""
        fold, depth = [np.array([start, end])], self.rng.uniform(0.08, 0.5)
        self.write(fold, Pen((0.3, 0.3, 0.3), self.rng.uniform(0.3, 0.6), depth, 0.1), "debris")
        width_mm, softness_px = self.rng.uniform(1.5, 4), int(self.rng.integers(5, 22))
        aside = normals(fold[0]) * pick([-0.5, 0, 0.5], self.rng) * width_mm / self.mm_per_unit
        shade = Pen((0.3, 0.3, 0.3), width_mm, 0.35 * self.rng.random() ** 2, 0)
        self.multiply(cv2.blur(self.ink_alone([fold[0] + aside], shade), (softness_px, softness_px)))

    def streak(self, start: ArrayLike, end: ArrayLike) -> None:
        """One of a scanner's lines. `streaked` draws them anywhere."""
        pen = Pen(_streak_colour(self.rng), self.rng.uniform(0.2, 0.6), self.rng.uniform(0.3, 0.75), 0)
        self.write([np.array([start, end])], pen, "debris")

    def place(self, thing: str, at: ArrayLike) -> None:
        """Lay a die, cube, coin, thumb, pen, card or slip of the same paper on the sheet."""
        rng, axes = self.rng, rotation(self.rng.uniform(0, 7)) / self.mm_per_unit
        square = np.array(Rect(-0.5, -0.5, 1, 1).corners)
        angles = np.linspace(0, 2 * np.pi, 32)
        disc = np.stack([np.cos(angles), np.sin(angles)], 1) / 2
        any_colour, white = rng.uniform(20, 235, 3), rng.uniform(215, 250) + rng.uniform(-5, 5, 3)
        if thing == "slip":
            self.cover(at + square * rng.uniform(20, [90, 40]), np.full(3, 255), shadow=False)
            return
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
            self.multiply(cv2.cvtColor(cv2.blur(shade, (17, 17)), cv2.COLOR_GRAY2RGB))
        cv2.fillPoly(self.image, [self.pixels(outline)], colour.tolist())
        cv2.fillPoly(self.covered, [self.pixels(outline)], 255)


# Printers, scanners and scan apps: each takes and returns 8-bit RGB at the paper's scale.
def banded(image: Array, rng: Generator) -> Array:
    """An inkjet with blocked nozzles leaves pale stripes."""
    axis, period = int(rng.integers(2)), rng.uniform(2, 9) * PX_PER_UNIT
    is_starved = np.arange(image.shape[axis]) % period < period * rng.uniform(0.1, 0.35)
    faded = cv2.convertScaleAbs(image, alpha=(kept := rng.uniform(0.3, 0.7)), beta=255 * (1 - kept))
    return np.where(np.expand_dims(is_starved, (1 - axis, 2)), faded, image)


def missing_colour(image: Array, rng: Generator) -> Array:
    """One of an inkjet's three colours has run out. Its black ink has not."""
    starved = image.copy()
    starved[..., rng.integers(3)] = cv2.max(cv2.max(image[..., 0], image[..., 1]), image[..., 2])
    return starved


def _streak_colour(rng: Generator) -> Colour:
    """Dirt may blind only one of a scanner's three rows of sensors."""
    red, green, blue = pick([*1 - np.eye(3), *np.zeros((7, 3))], rng)
    return red, green, blue


def streaked(image: Array, rng: Generator) -> Array:
    """Dirt on a feeder's glass draws lines along the scan, until the paper wipes it off."""
    (height, width), lines = image.shape[:2], np.full_like(image, 255)
    is_sideways, skew = rng.random() < 0.3, rng.normal(0, 0.008)
    for share in rng.uniform(0.08, 0.92, rng.integers(1, 4)):
        start, end = sorted(pick([(0, 1.0)] * 4 + [(int(rng.integers(2)), rng.uniform(0.3, 0.7))], rng))
        ends = np.array([[share, start], [share + skew, end]])[:, :: -1 if is_sideways else 1] * [width, height]
        level = (255 * np.maximum(_streak_colour(rng), rng.uniform(0.25, 0.7))).tolist()
        thickness = int(rng.integers(1, 4))
        cv2.polylines(lines, [(16 * ends).astype(np.int32)], False, level, thickness, cv2.LINE_AA, 4)
    return cv2.multiply(image, lines, scale=1 / 255)


def black_and_white(image: Array, rng: Generator) -> Array:
    """A scanner's text mode: tints vanish or turn black, and grey lines break up."""
    grey = cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (0, 0), rng.uniform(0.3, 0.6))
    _, binary = cv2.threshold(grey, rng.uniform(128, 190), 255, cv2.THRESH_BINARY)
    return cv2.cvtColor(binary, cv2.COLOR_GRAY2RGB)


def dithered(image: Array, rng: Generator) -> Array:
    """A fax's or a laser printer's greys: a screen of black dots."""
    grey, (y, x) = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), np.ogrid[: image.shape[0], : image.shape[1]]
    turns = np.float32(2 * np.pi / rng.uniform(2.2, 3.6))
    screen = 128 + 60 * (np.cos(turns * x, dtype=np.float32) + np.cos(turns * y, dtype=np.float32))
    dots: Array = (grey > screen).view(np.uint8) * np.uint8(255)
    return cv2.cvtColor(dots, cv2.COLOR_GRAY2RGB)


def scan_app(image: Array, rng: Generator) -> Array:
    """Whatever is no darker than its surroundings is made white, which hollows black areas."""
    soft, window = cv2.GaussianBlur(image, (0, 0), 0.7), int(rng.uniform(1.6, 8) * PX_PER_UNIT) | 1
    grey = cv2.cvtColor(soft, cv2.COLOR_RGB2GRAY)
    offset = rng.uniform(8, 20)
    paper = cv2.adaptiveThreshold(grey, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, window, offset)
    deepened = cv2.LUT(soft, (255 * np.linspace(0, 1, 256) ** rng.uniform(1, 3)).astype(np.uint8))
    return cv2.max(deepened, cv2.cvtColor(paper, cv2.COLOR_GRAY2RGB))


PRINTERS = {"banded": banded, "short-of-a-colour": missing_colour}
SCANNERS = {
    "streaked": streaked,
    "black-and-white": black_and_white,
    "dithered": dithered,
    "scan-app": scan_app,
}
