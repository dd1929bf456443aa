"""Training data for the number network: pages that repeat a sheet's row of sums and its boxes, written full."""

from collections.abc import Iterator
from string import digits

import cv2
import numpy as np
from numpy.random import Generator

from simulator.glyphs import GLYPHS
from simulator.hand import Hand
from simulator.handwriting import Handwriting
from simulator.paper import PX_PER_UNIT as PAPER_PX_PER_UNIT
from simulator.paper import Paper, smooth_noise
from simulator.strokes import doodle, fit_to_rect, glyph, jitter, mark, pick, resample, ring, rotation
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.expected_print import expected_with_labels
from steamrollers.scanner.read.ink import bare_paper, darkest_colour, darkness
from steamrollers.scanner.read.numbers import OTHER_INK, STRUCK, SYMBOLS, number_patches
from steamrollers.templates.board import COUNTS
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point
from training.drawing import spoil_the_print
from training.mnist import real_digits
from training.player import any_pen, is_faint
from training.sheets import SCANNED_SHARE, any_blank, photographed, scanned

PAGES_PER_BLANK, BANDS, BAND_UNITS, PENS_PER_PAGE, BOXES_PER_BAND = 8, 12, 16, 3, 6
_BANDS = ["fields"] * 12 + ["boxes"] * 4 + ["above", "below"]
PAD_SHARE, REAL_SHARE, MINUS_LAST_SHARE, CUT_SHARE = 0.16, 0.45, 0.05, 0.3
MAX_SYMBOLS = 5
WIDEST_PENS_MM = (0.5, 0.7, 0.9, 1.2)  # most are narrow, since a blot teaches nothing
HIDDEN_SHARE, CLEAR_SHARE = 0.45, 0.02  # of a place; between them, nobody knows what shows
_LETTERS = [sign for sign in GLYPHS if sign.isalpha() and sign not in "BDIO"]  # those look like digits
_MARKS = ("cross", "cross", "tick", "tick", "slash", "scribble", "dot", "star")
_IN_A_FIELD = ["number"] * 35 + ["empty"] * 4 + ["dash", "other ink"] * 2 + ["corrected"] * 5
_IN_A_FIELD += ["struck", "too long"]


def pages_of_a_blank(rng: Generator, is_held_out: bool) -> Iterator[tuple[Array, Array]]:
    """Patches, and their symbols' numbers, padded with blanks. Held-out pages have only real digits."""
    new_paper = any_blank(rng)
    for _ in range(PAGES_PER_BLANK):
        page = _Page(new_paper(), rng, is_held_out)
        page.write()
        yield page.examples()


class _Page:
    def __init__(self, paper: Paper, rng: Generator, is_held_out: bool) -> None:
        self._paper, self._rng, self._frame = paper, rng, paper.design.frame
        self._real, self._real_share = real_digits(is_held_out), 1 if is_held_out else REAL_SHARE
        self._printed = expected_with_labels(paper.design).copy()
        self._hand = Hand(paper.design.blank.map, rng, page_format=lambda _: paper.design)
        self._texts: dict[Rect, str] = {}
        pens = (any_pen(rng) for _ in range(PENS_PER_PAGE))
        self._pens = [pen._replace(width_mm=min(pen.width_mm, pick(WIDEST_PENS_MM, rng))) for pen in pens]
        self._is_pad = rng.random() < PAD_SHARE

    def write(self) -> None:
        paper, rng, frame = self._paper, self._rng, self._frame
        spoil_the_print(paper, rng)
        if self._is_pad:  # whose print is divided out, all but a trace
            left = 0.25 * rng.random() ** 2
            paper.image = cv2.convertScaleAbs(paper.image, alpha=left, beta=255 * (1 - left))
            self._printed[:] = 0
        originals = paper.image.copy(), self._printed.copy()
        boxes = [box for name in COUNTS for box in frame.boxes[name]]
        strokes: list[list[Array]] = [[] for _ in self._pens]
        for band in range(BANDS):
            kind = pick(_BANDS, rng)
            step = {"above": -1, "below": 1}.get(kind, 0) * frame.notes.height
            row = pick(boxes, rng) if kind == "boxes" else frame.notes.moved((0, step))
            source = round(row.centre[1] - BAND_UNITS / 2)
            self._copy_band(originals, source, band * BAND_UNITS)
            shift, own = (0, band * BAND_UNITS - source), strokes[band % PENS_PER_PAGE]
            if kind == "boxes":
                own += self._fill_boxes([box.moved(shift) for box in boxes if box.y == row.y])
            elif kind == "fields":
                own += [s for field in frame.sums.values() for s in self._fill_field(field.moved(shift))]
            elif kind == "below" and rng.random() < CUT_SHARE:
                self._cut_off(frame.height + shift[1] + rng.uniform(-1, 4), (band + 1) * BAND_UNITS)
                own += self._fill_beside(row, shift, written_share=0)
            else:
                own += self._fill_beside(row, shift, written_share=0.5)
            if rng.random() < 0.4:  # the marks of the row above, which stray into the patch
                above = [box.moved(shift) for box in boxes if 0 < row.y - box.y < BAND_UNITS / 2]
                own += self._hand.boxes(pick(_MARKS, rng), above[: rng.integers(20)])
        for pen, own in zip(self._pens, strokes, strict=True):
            paper.write(own, pen._replace(unevenness=0.5 * rng.random() ** 2))
        self._wear(strokes[0])

    def examples(self) -> tuple[Array, Array]:
        paper, rng, has_faint_pen = self._paper, self._rng, any(map(is_faint, self._pens))
        if rng.random() < SCANNED_SHARE:
            harsh = () if has_faint_pen else ("scan-app", "dithered", "black-and-white")
            flat, hidden = scanned(paper, pick([None, "streaked", *harsh], rng), rng)
        else:
            flat, hidden = photographed(paper, rng, has_faint_pen, is_careful=rng.random() < 0.3)
        texts = {}
        for place, text in self._texts.items():
            (left, top), (right, bottom) = paper.pixels(place.corners[::2]).clip(0)
            share = hidden[top:bottom:2, left:right:2].mean()
            if not CLEAR_SHARE < share < HIDDEN_SHARE:
                texts[place] = text if share < HIDDEN_SHARE else OTHER_INK
        labels = np.zeros((len(texts), MAX_SYMBOLS), np.int8)
        for row, text in zip(labels, texts.values(), strict=True):
            row[: len(text)] = [SYMBOLS.index(symbol) for symbol in text]
        ink = darkest_colour(darkness(flat, bare_paper(flat)))
        return number_patches([ink, self._printed], self._frame, list(texts)), labels

    def _copy_band(self, originals: tuple[Array, Array], source: int, target: int) -> None:
        canvas = Canvas(self._frame.picture_area)
        on_paper = (self._paper.pixels((0, y))[1] for y in (source, target))
        on_canvas = (canvas.window(Rect(0, y, 0, 0))[0].start for y in (source, target))
        for image, original, (old, new), scale in zip(
            (self._paper.image, self._printed),
            originals,
            (on_paper, on_canvas),
            (PAPER_PX_PER_UNIT, PX_PER_UNIT),
            strict=True,
        ):
            rows = original[old : old + BAND_UNITS * scale]
            image[new : new + len(rows)] = rows

    def _cut_off(self, top: float, bottom: float) -> None:
        """The table shows beyond the paper's edge."""
        rng, rows = self._rng, slice(*self._paper.pixels([(0, top), (0, bottom)])[:, 1])
        table = self._paper.image[rows]
        grain = rng.uniform(0, 30) * smooth_noise(table.shape, rng.uniform(2, 12), rng) if len(table) else 0
        table[:] = (rng.uniform(20, 230, 3) + np.atleast_3d(grain)).clip(0, 255)

    def _fill_beside(self, row: Rect, shift: Point, written_share: float) -> list[Array]:
        """The places above or below the fields, over other print, as a learnt pad's field may be."""
        rng, strokes = self._rng, list[Array]()
        boxes = [box for own in self._frame.boxes.values() for box in own]
        for field in self._frame.sums.values():
            for place in (field.moved((0, way * field.height)) for way in (-1, 1)):
                if not place.overlaps(row.grown(-1)) or any(map(place.overlaps, boxes)):
                    continue
                self._texts[place.moved(shift)] = ""
                if rng.random() < written_share:
                    strokes += self._fill_field(place.moved(shift))
            if rng.random() < 0.3:
                room = self._hand.room_for("total")._replace(x=field.x).moved(shift)
                strokes += Handwriting(rng, self._glyph).write(self._number(), room)
        return strokes

    def _glyph(self, sign: str, rng: Generator) -> list[Array]:
        if sign not in digits or rng.random() >= self._real_share:
            return glyph(sign, rng)
        axes = rotation(rng.normal(0, 0.08)) * [rng.uniform(0.62, 1.05), 1]
        axes[1, 0] += rng.normal(0.08, 0.12)  # most of them lean to the right
        return [stroke @ axes for stroke in pick(self._real[sign], rng)]

    def _number(self, most_digits: int = 3) -> str:
        """Every digit is as likely, so that the network's chances are those of the ink alone."""
        rng = self._rng
        count = min(pick([1] * 9 + [2] * 10 + [3], rng), most_digits)
        return str(rng.integers(10 ** (count - 1) if count > 1 else 0, 10**count))

    def _fill_field(self, field: Rect) -> list[Array]:
        rng, kind = self._rng, pick(_IN_A_FIELD, self._rng)
        writing, text = Handwriting(rng, self._glyph), pick([""] * 9 + ["+", "-", "-"], rng) + self._number()
        x, y, width, height = field
        room = Rect(x, y + pick([0.25, 0.25, 0.25, 0.1, 0], rng) * height, width, 0)
        room = room._replace(height=y + height - room.y)
        if self._is_pad:
            size = rng.uniform([7, 4.5], [15, 12])
            room = field = Rect(*(field.centre - size / 2), *size)
        if rng.random() < 0.25:
            room = room.grown(rng.uniform(0, 0.1) * room.height).moved((rng.normal(0, 0.5), rng.normal(0, 0.3)))
        share = max(rng.uniform(0.4 if self._is_pad else 0.55, 1.08), 2.8 / room.height)
        if kind == "corrected":
            text, wrong = text[-2:], self._number(2)
            strokes, text = writing.corrected(wrong, text, room), STRUCK + text
            if rng.random() < 0.15:  # with no room left, the new one goes before it
                mistake, right = writing.write(wrong, room.split(2, 1)[1]), room.split(2, 1)[0]
                strokes = [*mistake, *writing.strike_out(mistake), *writing.write(text[1:], right)]
                text = text[1:] + STRUCK
        elif kind == "struck":
            strokes, text = writing.write(self._number(2), room, share), STRUCK
            strokes += writing.strike_out(strokes)
        elif kind == "number":
            text = text.lstrip("+-")[:2] + "-" if rng.random() < MINUS_LAST_SHARE else text
            strokes = self._adorned(writing.write("=" * (rng.random() < 0.03) + text, room, share))
        elif kind == "dash":
            reach, rise = rng.uniform(0.08, 0.45) * room.width, pick([0, 0, 0, 0.2], rng) + rng.normal(0, 0.06)
            ends = room.centre + rng.normal(0, [1, 0.5]) + reach * np.array([[-1, rise], [1, -rise]])
            strokes, text = [jitter(resample(ends), 0.08, rng)], "-"
        elif kind == "too long":
            strokes, text = writing.write(str(rng.integers(10**3, 10**5)), room.grown(0.8), share), OTHER_INK
        else:
            strokes, text = ([], "") if kind == "empty" else (self._other_ink(writing, room), OTHER_INK)
        self._texts[field] = text
        return strokes

    def _adorned(self, strokes: list[Array]) -> list[Array]:
        """Now and then ringed, underlined, gone over again, or with a full stop."""
        rng, points = self._rng, np.concatenate(strokes)
        space = Rect(*points.min(0), *np.ptp(points, axis=0))
        _, _, corner, start = np.array(space.grown(rng.uniform(0.5, 0.9)).corners)
        extras = [
            fit_to_rect([ring(rng)], space.grown(rng.uniform(1.1, 1.8))),
            [
                np.array([start, corner]) + rng.normal(0, 0.15, (2, 2)) + np.array([0, 0.6 * n])
                for n in range(2)
            ],
            [np.array([start, corner]) + rng.normal(0, 0.15, (2, 2))],
            [stroke + rng.normal(0, 0.15, 2) for stroke in strokes],
            [corner + np.array([0.2, -0.8]) + rng.normal(0, 0.1, (3, 2))],
        ]
        return strokes + pick(extras, rng) if rng.random() < 0.12 else strokes

    def _other_ink(self, writing: Handwriting, room: Rect) -> list[Array]:
        rng, kind = self._rng, pick(["word", "word", "doodle", "mark", "question"], self._rng)
        if kind in ("word", "question"):
            word = "".join(pick(_LETTERS, rng) for _ in range(rng.integers(1, 5)))
            return writing.write(word if kind == "word" else "?", room)
        space = Rect(*room.centre, 0, 0).grown(room.height * rng.uniform(0.35, 0.55))
        return fit_to_rect(doodle(rng) if kind == "doodle" else mark(pick(_MARKS[:4], rng), rng), space)

    def _fill_boxes(self, row: list[Rect]) -> list[Array]:
        rng, hand, strokes = self._rng, self._hand, list[Array]()
        for box in row[rng.integers(len(row) - BOXES_PER_BAND + 1) :][:BOXES_PER_BAND]:
            kind = pick(["number"] * 12 + ["mark"] * 6 + ["empty", "tally"], rng)
            text = self._number(pick([1, 1, 1, 2], rng))
            if kind == "number" and text != "1" and rng.random() < 0.25:  # stretched to fill it
                space = box.grown(box.width * rng.uniform(-0.18, 0.05)).moved(tuple(rng.normal(0, 0.25, 2)))
                strokes += fit_to_rect(Handwriting(rng, self._glyph).line(text), space)
            elif kind == "number":
                room = box.grown(0.1 * len(text) * rng.random() * box.width / 2)
                strokes += Handwriting(rng, self._glyph).write(text, room, rng.uniform(0.6, 1.05))
            elif kind == "tally":
                text = str(rng.integers(2, 6))
                strokes += hand.tally(int(text), box)
            else:
                strokes += hand.boxes(pick([*_MARKS, "wide tick", "strike"], rng), [box] * (kind == "mark"))
                text = OTHER_INK * (kind == "mark")
            self._texts[box] = text
        return strokes

    def _wear(self, strokes: list[Array]) -> None:
        paper, rng = self._paper, self._rng

        def somewhere() -> Array:
            return np.asarray(pick(list(self._texts), rng).centre + rng.normal(0, 2, 2))

        if rng.random() < 0.08:
            paper.smear(strokes, self._pens[0])
        if rng.random() < 0.08:  # the game on the back
            paper.show_through(np.roll(paper.ink_alone(strokes, self._pens[0]), 40, 0), rng.uniform(0.06, 0.2))
        for leave in (paper.hair, paper.crumbs, paper.cup_rim, paper.spot):
            for _ in range(3 * (rng.random() < 0.08)):
                leave(somewhere())
        for _ in range(3 * (rng.random() < 0.12)):
            at, way = somewhere(), pick([*300 * np.eye(2)], rng) + rng.normal(0, 6, 2)
            paper.crease(at - way, at + way)
        for _ in range(3 * (rng.random() < 0.15)):
            paper.place(pick(["die", "cube", "thumb", "thumb", "coin"], rng), somewhere())
