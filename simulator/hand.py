"""A player's hand: turns a finished sheet into pen strokes, in layout units."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from simulator.handwriting import Handwriting
from simulator.strokes import (
    arrow,
    chaikin,
    dashed,
    doodle,
    fit_to_rect,
    jitter,
    length,
    mark,
    normals,
    pick,
    resample,
    rotation,
    scribble,
    tally,
    with_slip,
)
from steamrollers.scanner.core.canvas import Array
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import COUNTS, Blank, Map
from steamrollers.templates.design import Design
from steamrollers.templates.formats import PRINTED_FORMAT
from steamrollers.templates.geometry import Rect, around
from steamrollers.templates.hexes import APOTHEM, SIDES, Edge, Hex, Piece, Side

MARKS = ("cross", "cross", "tick", "slash", "scribble", "circle")
NAMES = ("Ada", "Ben", "Cleo", "Dev", "Emil", "Fay", "Hana", "Ivo", "Mira", "Noor", "Otto", "Uwe")
WAYS_TO_TAKE_BACK = ("scribble", "scribble", "heavy cross", "cross", "line", "lines", "lines", "wave")


class Hand:
    """One player's habits. `style` is plain, retraced, dashed, ties or rails."""

    def __init__(
        self,
        board: Map,
        rng: Generator,
        style: str = "plain",
        page_format: Callable[[Blank], Design] = PRINTED_FORMAT,
    ) -> None:
        design = page_format(Blank(board))
        self.frame, self.layout = design.frame, design.layout
        self.rng, self.style = rng, style
        self.sloppiness = rng.uniform(0.3, 1.1)
        self.curve = pick(["arc", "arc", "arc", "kink", "chord", "chord"], rng)
        self.mark = pick([*MARKS, "strike", "strike"], rng)
        self.engine_mark = pick(MARKS, rng)
        self.carelessness = 0.0  # the share of pieces with a break or a hook
        self.neatness = 0.0  # the share of rings that follow their box's lines
        self.flourish = 0.0  # the share of ticks with a long tail
        self.mark_size = 1.0  # as a share of the usual
        self.max_offset = 0.3  # of a track's end from the middle of its side, in radii
        self.corner_reach = 1.0  # how far a sharp curve keeps from its corner, as a share of the usual
        self.tremor = 0.0  # in radii
        self._mark_shape = pick([(1.0, 1.0), (rng.uniform(0.55, 1), 1.0), (1.0, rng.uniform(0.7, 1))], rng)
        self._enters_cities = rng.random() < 0.15
        self.writing, self.name = Handwriting(rng), ""
        self.crossings: dict[tuple[Hex, Side], float] = {}  # the latest ends, in radii clockwise of the middle

    @property
    def has_sleepers(self) -> bool:
        return self.style in ("ties", "rails")

    def fill_in(self, sheet: Sheet) -> list[Array]:
        strokes = [stroke for at, piece in sheet.tracks.items() for stroke in self.track(at, piece)]
        engine = [self.frame.boxes["engine"][die - 1] for die in sorted(sheet.engine)]
        strokes += self.boxes(self.engine_mark, engine)
        for name in COUNTS:
            strokes += self.boxes(self.mark, self.frame.boxes[name][: getattr(sheet, name)])
        return strokes + self.signature()

    def signature(self) -> list[Array]:
        if not self.frame.name.width:
            return []
        return self.writing.write((self.name or pick(NAMES, self.rng)).upper(), self.frame.name.grown(-1))

    def add_up(self, sums: Mapping[str, int | str]) -> list[Array]:
        rooms = ((str(sums[name]), self.room_for(name)) for name in self.frame.sums if name in sums)
        return [stroke for text, room in rooms for stroke in self.writing.write(text, room)]

    def room_for(self, name: str) -> Rect:
        """A field of the row of sums, below its caption."""
        x, y, width, height = self.frame.sums[name]
        return Rect(x + 0.05 * width, y + 0.27 * height, 0.9 * width, 0.7 * height)

    def track(self, at: Hex, piece: Piece, style: str | None = None) -> list[Array]:
        return self.track_along(self.centre_line(at, piece), style)

    def track_along(self, line: Array, style: str | None = None) -> list[Array]:
        rng, radius, style = self.rng, self.layout.radius, style or self.style
        if style == "plain":
            return with_slip(line, 0.07 * radius, rng) if rng.random() < self.carelessness else [line]
        if style == "dashed":
            return dashed(line, rng.uniform(0.2, 0.35) * radius, rng)
        if style == "retraced":
            again = (line + rng.normal(0, 0.025 * radius, 2) for _ in range(rng.integers(1, 4)))
            return [line, *(jitter(stroke, 0.025 * radius, rng) for stroke in again)]
        across, strokes = normals(line), [line]
        if style == "rails":
            gauge = rng.uniform(0.06, 0.12) * radius
            strokes = [jitter(line + way * gauge * across, 0.02 * radius, rng) for way in (-1, 1)]
            if rng.random() < 0.25:
                return strokes
        ties = max(2, round(length(line) / (radius * rng.uniform(0.2, 0.45))))
        for n in np.linspace(3, len(line) - 4, ties).astype(int):
            half = (across[n] + rng.normal(0, 0.13, 2)) * radius * rng.uniform(0.09, 0.19)
            strokes.append(np.array([line[n] - half, line[n] + half]))
        return strokes

    def barrier(self, edge: Edge, passes: int = 3) -> list[Array]:
        rng, radius, ends = self.rng, self.layout.radius, np.array(self.layout.edge(edge))
        middle, spread = ends.mean(0), rng.uniform(0.015, 0.04) * radius
        legs = (middle + (ends - middle) * rng.uniform(0.75, 1.08, (2, 1)) for _ in range(passes))
        return [jitter(resample(leg + rng.normal(0, spread, (2, 2)), 10), 0.015 * radius, rng) for leg in legs]

    def fancy_barrier(self, edge: Edge, kind: str) -> list[Array]:
        """A zigzag, as of mountains, or a row of crosses or of hatching."""
        rng, radius = self.rng, self.layout.radius
        spine = resample(self.layout.edge(edge), int(rng.integers(7, 14)))
        swing = normals(spine) * radius * rng.uniform(0.07, 0.16)
        if kind == "zigzag":
            zigzag = spine + swing * (-1) ** np.arange(len(spine))[:, None]
            return [zigzag + rng.normal(0, 0.015 * radius, spine.shape)]
        if kind == "hatching":
            return [spine, *(np.array([at - half, at + half]) for at, half in zip(spine, swing, strict=True))]
        return [s for at in resample(spine, 5)[1:-1] for s in self.sign("cross", at, rng.uniform(0.22, 0.32))]

    def sign(self, kind: str, centre: ArrayLike, radii: float) -> list[Array]:
        """A mark of that height anywhere on the map."""
        size = radii * self.layout.radius * np.array([0.65 if kind == "digit" else 1, 1])
        return fit_to_rect(mark(kind, self.rng), Rect(*(centre - size / 2), *size))

    def note(self, at: Hex, track: Array | None, kind: str) -> list[Array]:
        """A small number or tick, where the hex has room beside its track."""
        rng, radius = self.rng, self.layout.radius
        angles, reach = rng.uniform(0, 7, 6), rng.uniform(0 if track is None else 0.35, 0.58) * radius
        spots = self.layout.centre(at) + reach * np.stack([np.cos(angles), np.sin(angles)], 1)
        gaps = angles if track is None else np.linalg.norm(spots[:, None] - track, axis=2).min(1)
        return self.sign(kind, spots[gaps.argmax()], rng.uniform(0.28, 0.58))

    def struck_off(self, line: Array) -> list[Array]:
        """Little crosses, slashes or a wiggle along a line that is not to count."""
        rng = self.rng
        kind = pick(["cross", "cross", "slashes", "wiggle"], rng)
        part = line[int(rng.uniform(0.25, 0.5) * len(line)) : -2]
        swing = normals(part) * self.layout.radius * rng.uniform(0.1, 0.2 + 0.12 * self.has_sleepers)
        if kind == "wiggle":
            return [part + swing * (-1) ** np.arange(len(part))[:, None]]
        places = np.linspace(1, len(part) - 2, rng.integers(2, 4 + 2 * (kind == "slashes"))).astype(int)
        if kind == "slashes":
            return [np.array([part[n - 1] - swing[n], part[n + 1] + swing[n]]) for n in places]
        return [stroke for n in places for stroke in self.sign("cross", part[n], rng.uniform(0.25, 0.42))]

    def small_cross(self, line: Array) -> list[Array]:
        """Or two slashes, on a line that is not to count. No arm runs along that line."""
        rng = self.rng
        n, size = int(rng.uniform(0.2, 0.8) * len(line)), rng.uniform(0.28, 0.7) + 0.2 * self.has_sleepers
        (x, y), arms = normals(line)[n], self.sign("cross", (0, 0), size)
        if rng.random() < 0.3 and not self.has_sleepers:
            apart = np.array([0, rng.uniform(0.06, 0.13) * self.layout.radius])
            arms = [arms[0] - apart, arms[0] + apart]
        return [line[n] + arm @ rotation(np.arctan2(y, x) + rng.normal(0, 0.25)) for arm in arms]

    def scribbled_along(self, line: Array) -> list[Array]:
        """To and fro along a line, or across it, until it is buried."""
        rng, radius = self.rng, self.layout.radius
        if rng.random() < 0.3:
            reach = rng.uniform(0.15, 0.28) * radius  # any less, and it is only a bolder line
            asides = np.linspace(-reach, reach, rng.integers(4, 9))
            return [jitter(line + aside * normals(line), reach / 2, rng) for aside in asides]
        if rng.random() < 0.2:  # in a coil
            spine = resample(line[1:-1], 160)
            turns = np.linspace(0, rng.uniform(25, 70), len(spine))
            return [spine + np.stack([np.cos(turns), np.sin(turns)], 1) * radius * rng.uniform(0.1, 0.26)]
        if rng.random() < 0.3:  # in an even wave
            spine = resample(line[2:-2], 90)
            wave = np.sin(np.linspace(0, rng.uniform(18, 50), len(spine)))[:, None]
            return [spine + wave * normals(spine) * radius * rng.uniform(0.12, 0.28)]
        spine = resample(line[2:-2], int(rng.integers(7, 24)))
        swing = normals(spine) * radius * rng.uniform(0.1, 0.25) * rng.uniform(0.6, 1.2, (len(spine), 1))
        zigzag = spine + swing * (-1) ** np.arange(len(spine))[:, None]
        return [zigzag if rng.random() < 0.5 else chaikin(zigzag + (zigzag - spine) / 2)]

    def arrow(self, at: Hex, hexes: int = 1) -> list[Array]:
        """It ends in that hex, and mostly runs from side to side, as a straight piece would."""
        rng, radius = self.rng, self.layout.radius
        along = np.array(pick(SIDES, rng).direction) @ rotation(rng.normal(0, pick([0.04, 0.04, 0.4], rng)))
        middle = self.layout.centre(at) + rng.normal(0, 0.05 * radius, 2)
        tail = middle - along * APOTHEM * radius * (rng.uniform(0.6, 1.1) + 2 * (hexes - 1))
        tip = middle + along * APOTHEM * radius * rng.uniform(0.45, 1)
        return arrow(tail, tip, rng.uniform(0.24, 0.5) * radius, rng)

    def slip(self, at: Hex) -> list[Array]:
        """The pen was jogged. It heads for a corner, since a line from side to side is a piece."""
        rng = self.rng
        way = rotation(rng.integers(3) * np.pi / 3 + rng.uniform(-0.25, 0.25))[0] * self.layout.radius
        ends = np.outer(rng.uniform([-2.6, 0.6], [-0.6, 2.6]), way)
        return [jitter(resample(self.layout.centre(at) + rng.normal(0, 1, 2) + ends, 30), 0.2, rng)]

    def doodle(self, at: Hex) -> list[Array]:
        size = self.layout.radius * self.rng.uniform(0.85, 1.5, 2)
        corner = self.layout.centre(at) + self.rng.normal(0, 0.08 * self.layout.radius, 2) - size / 2
        return fit_to_rect(doodle(self.rng), Rect(*corner, *size))

    def scribble_out(self, at: Hex) -> list[Array]:
        size = self.layout.radius * self.rng.uniform(0.45, 0.8, 2)
        x, y = self.layout.centre(at) + self.rng.normal(0, 0.06 * self.layout.radius, 2) - size
        space = Rect(x, y, *(2 * size))
        return [s for _ in range(self.rng.integers(1, 4)) for s in fit_to_rect(scribble(self.rng), space)]

    def cancelled_box(self, kind: str, box: Rect) -> list[Array]:
        return self.boxes(kind, [box]) + self.boxes("scribble", [box] * 3)

    def taken_back(self, way: str, boxes: Sequence[Rect]) -> list[Array]:
        """What goes over marks that are not to count."""
        rng = self.rng
        if way == "scribble":
            return self.boxes(way, [*boxes] * int(rng.integers(1, 4)))
        if way in ("cross", "heavy cross"):
            passes = 1 if way == "cross" else rng.integers(2, 4)
            spaces = [box.grown(box.width * rng.uniform(-0.1, 0.2)) for box in boxes for _ in range(passes)]
            moved = (space.moved(tuple(rng.normal(0, 0.06 * space.width, 2))) for space in spaces)
            return [stroke for space in moved for stroke in fit_to_rect(mark("cross", rng), space)]
        return [line for row in _rows(boxes) for line in self._lines_through(way, around(row))]

    def _lines_through(self, way: str, row: Rect) -> list[Array]:
        rng, (_, middle) = self.rng, row.centre
        count = int(rng.integers(2, 4)) if way == "lines" else 1
        gap, lines = rng.uniform(0.12, 0.3) * row.height, []
        for n in range(count):
            left, right = row.x + np.array([0, row.width]) + row.height * rng.uniform(0, 0.3, 2) * [-1, 1]
            heights = middle + gap * (n - (count - 1) / 2) + rng.normal(0, 0.07 * row.height, 2)
            line = resample(np.stack([[left, right], heights], 1), 40)
            if way == "wave":
                turns = np.linspace(0, row.width / row.height * rng.uniform(10, 22), len(line))
                line[:, 1] += np.sin(turns) * row.height * rng.uniform(0.12, 0.35)
            lines.append(jitter(line, 0.12 * rng.random(), rng))
        return lines

    def tally(self, points: int, box: Rect) -> list[Array]:
        """Up to five strokes in one box."""
        stretch = box.width * self.rng.uniform([0.55, 0.6], [0.85, 0.95])
        strokes = tally(points, self.rng)
        middle = np.concatenate(strokes).mean(0)
        return [(stroke - middle) * stretch + box.centre + self.rng.normal(0, 0.1, 2) for stroke in strokes]

    def number(self, value: int, space: Rect) -> list[Array]:
        return self.writing.write(str(value), space)

    def _rings(self, row: list[Rect]) -> list[Array]:
        """One ring round the boxes of each delivery, from an oval to nearly a rectangle."""
        rng, rings = self.rng, []
        while row:
            count = rng.integers(1, 6)
            space, row = around(row[:count]), row[count:]
            angles = rng.uniform(0, 7) + np.linspace(0, rng.uniform(6.1, 7), 60)
            circle = np.stack([np.cos(angles), np.sin(angles)], 1)
            outline = np.sign(circle) * np.abs(circle) ** pick([1, 1, rng.uniform(0.5, 1)], rng)
            size = np.array(space[2:]) + space.height * rng.uniform([-0.1, -0.2], [0.25, 0.3])
            rings.append(jitter(space.centre + outline * size / 2, 0.2 * rng.random(), rng))
        return rings

    def boxes(self, kind: str, boxes: Sequence[Rect]) -> list[Array]:
        if kind in ("strike", "rings"):
            draw = self._strikes if kind == "strike" else self._rings
            return [line for row in _rows(boxes) for line in draw(row)]
        return [stroke for box in boxes for stroke in self._in_box(kind, box)]

    def _in_box(self, kind: str, box: Rect) -> list[Array]:
        rng = self.rng
        if kind == "outline":
            corners = np.array([*box.corners, box.corners[0]])
            return [jitter(resample(corners + rng.normal(0, 0.04 * box.width, corners.shape), 40), 0.1, rng)]
        if kind == "circle" and self.neatness and rng.random() < self.neatness:
            return [self._ring_along_the_lines(box)]
        if kind == "tick" and self.flourish and rng.random() < self.flourish:
            return [self._long_tick(box)]
        if kind == "wide tick":
            return [self._tick_along_the_lines(box)]
        size = box.width * rng.uniform(0.55, 0.88 + 0.35 * self.sloppiness) * rng.uniform(0.92, 1.08, 2)
        if kind == "digit":
            size *= [rng.uniform(0.55, 1), 1]
        elif kind not in ("scribble", "tally"):
            size *= self._mark_shape
        if kind == "circle" and box in (*self.frame.boxes["engine"], *self.frame.wheels):
            size *= rng.uniform(1.3, 1.5) if box in self.frame.wheels else rng.uniform(1, 1.2)
            if rng.random() < 0.35 and self.mark_size >= 1:  # on the box's outline, or right round it
                size = np.maximum(size, box.width * rng.uniform(0.95, 1.35) * rng.uniform(0.93, 1.07, 2))
        size *= rng.uniform(0.2, 0.4) if kind == "dot" else self.mark_size
        spare = np.maximum(box.width - size, 0) * rng.uniform(-0.25, 0.25, 2)
        stray = box.width * rng.normal(0, 0.08 * self.sloppiness, 2).clip(-0.16, 0.16)
        x, y = box.centre + spare + stray - size / 2
        return fit_to_rect(mark(kind, rng), Rect(x, y, *size))

    def _ring_along_the_lines(self, box: Rect) -> Array:
        """As round as a printed one, and as wide as its box."""
        rng = self.rng
        angles = rng.uniform(0, 7) + np.linspace(0, rng.uniform(6.1, 6.6), 40)
        size = box.width * rng.uniform(0.85, 1.15) * rng.uniform(0.96, 1.04, 2)
        ring = (
            box.centre + rng.normal(0, 0.025 * box.width, 2) + size / 2 * np.c_[np.cos(angles), np.sin(angles)]
        )
        return jitter(ring, 0.015 * box.width * rng.random(), rng)

    def _long_tick(self, box: Rect) -> Array:
        """Its tail runs into the next box, or over it."""
        start, foot, tail = self.rng.uniform(
            [[-0.45, -0.15], [-0.12, 0.15], [0.7, -0.9]], [[-0.2, 0.1], [0.1, 0.4], [1.8, -0.1]]
        )
        bend = (foot + tail) / 2 - [0, self.rng.uniform(0, 0.15)]
        line = np.array([start, foot, *chaikin(np.array([foot, bend, tail]))])
        return np.asarray(box.centre + box.width * line)

    def _tick_along_the_lines(self, box: Rect) -> Array:
        """A hasty tick, whose legs lie mostly on or beside the box's own lines."""
        rng = self.rng
        start = rng.uniform([-0.15, 0.55], [0.25, 0.9])
        turning = rng.uniform([0.5, 0.85], [0.85, 1.1])
        end = rng.uniform([0.8, -0.25], [1.15, 0.2])
        legs = np.array([start, turning, end]) * box.width + [box.x, box.y]
        return jitter(resample(chaikin(legs, int(rng.integers(2))), 14), 0.03 * box.width, rng)

    def _strikes(self, row: list[Rect]) -> list[Array]:
        """One line through the boxes of each delivery."""
        rng, lines = self.rng, []
        while row:
            count = rng.integers(1, 8)
            run, row = row[:count], row[count:]
            ends = [
                (box.x + box.width * rng.uniform(*reach), box.y + box.height * rng.uniform(0.25, 0.75))
                for box, reach in ((run[0], (-0.12, 0.25)), (run[-1], (0.75, 1.14)))
            ]
            lines.append(jitter(resample(ends), 0.25 * self.sloppiness, rng))
        return lines

    def centre_line(self, at: Hex, piece: Piece) -> Array:
        rng, radius = self.rng, self.layout.radius
        start, end = (self._end(at, side) for side in piece)
        centre = self.layout.centre(at) + rng.normal(0, 0.055 * radius, 2)
        if self.curve == "kink" or (at in self.layout.map.towns and rng.random() < 0.75):
            line = chaikin(resample([start, centre, end], 9), int(rng.integers(3)))
        elif piece.span == 3 or (self.curve == "chord" and (piece.span == 2 or rng.random() < 0.4)):
            line = np.array([start, end])
        elif self.curve == "elbow":  # it may overshoot, and turn back
            overshoot = 0.55 if piece.span == 1 else 0.15
            turning = start + (end - start) * rng.uniform(-overshoot, 1 + overshoot)
            turning += (centre - (start + end) / 2) * rng.uniform(0.3, 0.95)
            line = chaikin(resample([start, turning, end], int(rng.integers(5, 14))), 2)
        else:
            bulge = (centre - (start + end) / 2) * rng.uniform(0.35, 1.05)
            shoulders = rng.uniform(-0.12, 0.45), rng.uniform(0.55, 1.12)
            pulls = [start + (end - start) * along + bulge * rng.uniform(0.7, 1.2) for along in shoulders]
            line = chaikin([start, *pulls, end], 3)
        line = jitter(resample(line, 28), 0.04 * radius * self.sloppiness, rng)
        if self.corner_reach < 1 and piece.span == 1 and at not in self.layout.map.towns:
            line = self._by_the_corner(at, piece, line)
        if self.tremor:
            line += resample(rng.normal(0, self.tremor * radius, (9, 2)), len(line))
        return line

    def _by_the_corner(self, at: Hex, piece: Piece, line: Array) -> Array:
        """A sharp curve made shorter and flatter, so that it only clips its corner."""
        outward = np.add(piece.one.direction, piece.other.direction)
        corner = self.layout.centre(at) + outward / np.linalg.norm(outward) * self.layout.radius
        chord, fullness = resample(line[[0, -1]], len(line)), self.rng.uniform(0.1, 0.7)
        share = self.corner_reach * self.rng.uniform(0.85, 1.15)
        return np.asarray(corner + (chord + (line - chord) * fullness - corner) * share)

    def _end(self, at: Hex, side: Side) -> Array:
        """Where the pen starts or stops: off the middle of the side, short of it or beyond it."""
        rng, outward = self.rng, np.array(side.direction)
        offset = float(np.clip(rng.normal(0, 0.14 * self.sloppiness), -self.max_offset, self.max_offset))
        if (facing := (at.neighbour(side), side.opposite)) in self.crossings and rng.random() < 0.75:
            offset = -self.crossings[facing]
        self.crossings[at, side] = offset
        reach = 1 + np.clip(rng.normal(-0.03, 0.12 * self.sloppiness), -0.28, 0.22)
        if self._enters_cities and facing[0] in self.layout.map.cities:
            reach = rng.uniform(1.1, 1.6)
        step = outward * APOTHEM * reach + outward[::-1] * [-1, 1] * offset
        return np.asarray(self.layout.centre(at) + step * self.layout.radius)


def _rows(boxes: Sequence[Rect]) -> list[list[Rect]]:
    return [list(row) for _, row in groupby(boxes, lambda box: box.y)]
