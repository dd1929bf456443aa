"""Draw a training sheet's track, barriers, notes and mistakes, and label each hex."""

from typing import NamedTuple

import numpy as np

from simulator.games import random_barriers, random_tracks
from simulator.paper import highlighter
from simulator.strokes import length, nearest_on, pick, resample, rotation
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.network_columns import DOUBLED, PIECE, PIECE_CHOICES, SCRIBBLED, SKETCHED, STRAY
from steamrollers.templates.hexes import PIECES, SIDES, Edge, Hex, Piece
from training.labels import UNKNOWN, Fringe, blank_labels
from training.player import WIDE_PEN_MM, Player, any_pen, is_pencil

_SIGNS = ("cross", "star")  # notes in an empty hex; on a piece they would take it back
_NOTES = ("digit", "digit", "digit", "tick", "tick", "circle", "dot")
_MISTAKES = ["doubled", "doubled", "branched", "cornered", "cornered", "scribbled", "scribbled", "buried"]
_MISTAKES += ["buried", "buried", "buried", "buried", "scribbled"]
_MISTAKES += ["crossed", "crossed", "crossed", *["struck"] * 7, "taped", *["small cross"] * 6]
_LIGHT_STRIKES = [*["struck", "small cross"] * 7, "buried", "crossed"]
_STRAYS = [*["arrow", "doodle", "slip"] * 3, "long arrow", "half", "half"]
CORNER_RADII, CORNER_BLUR_RADII = 0.5, 0.055  # along a side, from its middle
SLEEPER_RADII, TOWN_RADII, PLAIN_STRIKE_RADII = 0.17, 0.3, 0.3  # two reaches, and a length clear of both
AMONG_SLEEPERS_RADII = 1.1  # the length of a strike that shows between them: as much as four more


class Sketch(NamedTuple):
    """A piece that was only planned, or was rubbed out."""

    at: Hex
    piece: Piece
    is_plain: bool  # to see


class MapMarks:
    def __init__(self, player: Player) -> None:
        self.player, self.paper, self.hand, self.rng = player, player.paper, player.hand, player.rng
        self.blank = self.paper.design.blank
        self.labels = blank_labels(len(self.blank.map.region_of), columns.HEX_OUTPUTS)
        self.barrier_pen = player.pen
        self._rows = dict(zip(self.blank.map.region_of, self.labels, strict=True))
        self._strokes: list[Array] = []  # in the player's own pen
        self._late: list[Array] = []
        self._lines: dict[Hex, Array] = {}
        self._redrawn: list[Array] = []
        self._fringes: dict[Hex, Fringe] = {}
        self.gaps: dict[Hex, Piece] = {}  # left out of their runs, for litter or an erasure to fill

    def draw(self, crowding: float) -> None:
        rng, player, pen = self.rng, self.player, self.player.pen
        tracks = random_tracks(self.blank, int(crowding * len(self._rows)), rng) if crowding else {}
        is_erring = player.is_fine and rng.random() < (0.55 if player.is_crowded else 0.45)
        # Mistakes are hardest to see among sleepers.
        is_erring |= self.hand.has_sleepers and rng.random() < (1 if player.is_crowded else 0.5)
        share_of_mistakes = is_erring * (0.3 if player.is_crowded else pick([0.05, 0.15], rng))
        has_gaps = rng.random() < (0.45 if is_pencil(pen) else 0.25)  # an eraser leaves them too
        share_of_gaps = has_gaps * (0.12 if player.is_crowded else 0.07)
        late_share = (player.late_pen != pen) * rng.uniform(0.08, 0.45)
        for at, piece in tracks.items():
            if rng.random() < share_of_gaps:
                self.gaps[at] = piece
            elif rng.random() < share_of_mistakes:
                self._mistake(at, piece, pick(_MISTAKES, rng))
            else:
                self._lay(at, piece, self._late if rng.random() < late_share else self._strokes)
        if tracks and player.is_fine:
            self._strays([at for at in self._rows if at not in tracks and at not in self.blank.map.cities])
            self._count_up()
        self.paper.write(self._strokes, pen)
        self.paper.write(self._late, player.late_pen)
        bolder = pen._replace(width_mm=pen.width_mm * 1.3, unevenness=0)
        self.paper.write(self._redrawn, bolder if rng.random() < 0.7 else any_pen(rng))
        is_walled = rng.random() < (0.28 if player.is_crowded or not self.blank.barriers else 0.04)
        self._barriers(int(rng.integers(3, 35)) * (crowding > 0 and is_walled))

    def draw_light_strikes(self, crowding: float, share: float, are_redrawn: bool) -> None:
        """Track with that share of its pieces struck out. One that is drawn again gives its strike away."""
        rng = self.rng
        for at, piece in random_tracks(self.blank, int(crowding * len(self._rows)), rng).items():
            if not (self.player.is_fine and rng.random() < share):
                self._lay(at, piece, self._strokes)
            elif are_redrawn:
                self._mistake(at, piece, pick(_LIGHT_STRIKES, rng))
            else:
                self._cancel(at, piece, pick(_LIGHT_STRIKES, rng), None)
        if self.player.is_fine:
            self._count_up()
        self.paper.write(self._strokes, self.player.pen)
        self._barriers(int(rng.integers(3, 35)) * (rng.random() < 0.15))

    def answer_for(self, sketches: list[Sketch]) -> None:
        """A sketch is a piece like any other, with a flag, which the sheet network weighs."""
        for at, row in self._rows.items():
            here = [sketch for sketch in sketches if sketch.at == at]
            is_empty = row[columns.EMPTY] == 1
            if here and is_empty and not row[SCRIBBLED:SKETCHED].any():
                is_plain = len(here) == 1 and here[0].is_plain
                row[PIECE], row[SKETCHED] = _shares(here[0].piece) if is_plain else UNKNOWN, 1
            elif is_empty:
                row[SKETCHED] = UNKNOWN
            if here:
                row[columns.FRINGE] = UNKNOWN

    def _lay(self, at: Hex, piece: Piece, among: list[Array]) -> None:
        self._lines[at] = self.hand.centre_line(at, piece)
        among += self._fringed(at, self._lines[at], self.hand.track_along(self._lines[at]))
        self._rows[at][PIECE] = self._as_it_looks(at, piece)

    def _fringed(self, at: Hex, line: Array, strokes: list[Array]) -> list[Array]:
        """Labels the strokes that run along that line, or strike it out."""
        self._fringes[at] = self._fringes.get(at, Fringe()).with_strokes(strokes, line)
        self._rows[at][columns.FRINGE] = self._fringes[at].label(self.hand.layout.radius)
        return strokes

    def _strike(self, at: Hex, line: Array, strokes: list[Array]) -> list[Array]:
        """Nobody could see one that is lost in the line or a town's picture, or passes for a few sleepers."""
        layout, points = self.hand.layout, np.concatenate([resample(stroke, 40) for stroke in strokes])
        aside = np.linalg.norm(points - line[nearest_on(line, points)], axis=1)
        is_clear = aside > self.player.pen.width_mm / self.paper.mm_per_unit
        if at in self.blank.map.towns:
            is_clear &= np.linalg.norm(points - layout.centre(at), axis=1) > TOWN_RADII * layout.radius
        is_beyond = is_clear & (aside > SLEEPER_RADII * layout.radius * self.hand.has_sleepers)
        among, beyond = np.mean([is_clear, is_beyond], 1) * sum(map(length, strokes)) / layout.radius
        if beyond < PLAIN_STRIKE_RADII and among < AMONG_SLEEPERS_RADII:
            self._rows[at][PIECE] = self._rows[at][SCRIBBLED] = UNKNOWN
        return self._fringed(at, line, strokes)

    def _as_it_looks(self, at: Hex, piece: Piece) -> Array:
        """An end by a corner might be meant for either side, whatever the rest of the line suggests."""
        shares = np.array(_shares(piece))
        for side, other_end in (piece, piece[::-1]):
            offset = self.hand.crossings[at, side]
            beside = SIDES[(side + (1 if offset > 0 else -1)) % len(SIDES)]
            if beside != other_end:
                doubt = 1 / (1 + np.exp((CORNER_RADII - abs(offset)) / CORNER_BLUR_RADII))
                shares += doubt * np.subtract(_shares(Piece.joining(beside, other_end)), _shares(piece))
        return shares

    def straight_lines(self) -> list[Array]:
        straight = (
            at for at in self._lines if (p := PIECE_CHOICES[self._rows[at][PIECE].argmax()]) and p.span == 3
        )
        return [self._lines[at] for at in straight]

    def _mistake(self, at: Hex, piece: Piece, kind: str) -> None:
        rng, hand, row = self.rng, self.hand, self._rows[at]
        others = [other for other in PIECES if other != piece]
        other = pick([near for near in others if set(near) & set(piece)] if rng.random() < 0.6 else others, rng)
        if kind == "cornered":  # a second, sharp curve, which may go round the region's digit
            apart = [curve for curve in others if curve.span == 1 and not set(curve) & set(piece)]
            kind, other = "doubled", pick(apart, rng)
        if kind == "taped":
            wrong = hand.centre_line(at, other)
            self.paper.write([wrong], self.player.pen)
            self.paper.traces.pop()
            self.paper.tape_over(wrong)
            self._lay(at, piece, self._strokes)
            row[columns.HEX_HIDDEN] = UNKNOWN
        elif kind in ("doubled", "branched"):
            free_side = pick([side for side in SIDES if side not in piece], rng)
            self._lay(at, piece, self._strokes)
            line = self._lines[at]
            branch = resample([hand.layout.side_middle(at, free_side), line[len(line) // 2]])
            self._strokes += hand.track(at, other) if kind == "doubled" else [branch]
            row[PIECE] = _shares(piece, other) if kind == "doubled" else UNKNOWN
            row[DOUBLED], row[STRAY], row[columns.FRINGE] = 1, UNKNOWN, UNKNOWN
        elif rng.random() < 0.42:  # the piece that fits its run, or fitting would prove that a piece counts
            self._cancel(at, piece, kind, None)
        else:
            self._cancel(at, other, kind, piece)

    def _cancel(self, at: Hex, piece: Piece, kind: str, right: Piece | None) -> None:
        """`right` may be drawn in its place."""
        rng, hand, row = self.rng, self.hand, self._rows[at]
        row[SCRIBBLED], row[STRAY] = 1, UNKNOWN
        wrong, style = hand.centre_line(at, piece), pick([hand.style, hand.style, "plain"], rng)
        self._strokes += self._fringed(at, wrong, hand.track_along(wrong, style))
        if kind == "struck":
            if right and piece.other in right:
                wrong = wrong[::-1]  # the marks go on the end that the two do not share
            self._strokes += self._strike(at, wrong, hand.struck_off(wrong))
            if right:
                self._lay(at, right, self._strokes)
        elif kind == "buried":
            self._strokes += self._fringed(at, wrong, hand.scribbled_along(wrong))
            if right and rng.random() < 0.6:
                self._lay(at, right, self._strokes)
        elif kind == "small cross":
            pen = self.player.pen if rng.random() < 0.7 else any_pen(rng)
            cross = self._strike(at, wrong, hand.small_cross(wrong))
            self.paper.write(cross, pen._replace(width_mm=min(pen.width_mm, 0.9)))
            if right and rng.random() < 0.4:
                row[PIECE] = UNKNOWN
                self._strokes += hand.track(at, right)
        elif kind == "crossed":
            centre = hand.layout.centre(at) + rng.normal(0, 0.5, 2)
            stretch = rotation(rng.normal(0, 0.25)) * rng.permutation([1, rng.uniform(0.55, 1)])
            arms = hand.sign("cross", (0, 0), rng.uniform(0.9, 1.7))
            self._strokes += self._fringed(at, wrong, [centre + arm @ stretch for arm in arms])
        else:
            self._strokes += self._fringed(at, wrong, hand.scribble_out(at))
            if right and rng.random() < 0.6:
                self._redrawn += hand.track(at, right, "retraced")
                row[PIECE] = _shares(right)

    def _strays(self, free: list[Hex]) -> None:
        """Ink that is no track, in hexes that have none."""
        rng, hand = self.rng, self.hand
        count = rng.integers(1, 6 if self.player.is_crowded else 3) * (rng.random() < 0.3)
        for at in (free[n] for n in rng.permutation(len(free))[:count]):
            kind, centre = pick(_STRAYS, rng), np.array(hand.layout.centre(at))
            if kind == "half":
                start = hand.centre_line(at, pick(PIECES, rng))[0]
                strokes = [resample([start, centre + rng.normal(0, 0.6, 2)], 8)]
            elif kind == "slip":
                strokes = hand.slip(at)
            else:
                strokes = hand.doodle(at) if kind == "doodle" else hand.arrow(at, 1 + (kind == "long arrow"))
            self._strokes += strokes
            for there, row in self._rows.items():
                if (
                    np.linalg.norm(strokes[0] - hand.layout.centre(there), axis=1).min()
                    < hand.layout.radius / 2
                ):
                    row[STRAY], row[DOUBLED] = 1, UNKNOWN if there in self._lines else 0
            self._rows[at][STRAY], self._rows[at][columns.FRINGE] = 1, UNKNOWN

    def _count_up(self) -> None:
        """What players add while they total their links, none of which changes the track."""
        rng, hand, board = self.rng, self.hand, self.blank.map
        notes: list[Array] = []
        sound = [at for at, row in self._rows.items() if not row[SCRIBBLED:SKETCHED].any()]
        if rng.random() < 0.2:
            for at in sound:
                if rng.random() < (0.5 if at in self._lines else 0.07):
                    kind = pick(_NOTES if at in self._lines else _NOTES + _SIGNS, rng)
                    notes += hand.note(at, self._lines.get(at), kind)
        if rng.random() < 0.2:
            for at in (*board.towns, *board.cities):
                if rng.random() < (0.9 if at in self._lines else 0.3):
                    kind = "circle" if at in board.towns else pick(["circle", "cross", "tick"], rng)
                    centre = hand.layout.centre(at) + rng.normal(0, 0.04 * hand.layout.radius, 2)
                    notes += hand.sign(kind, centre, rng.uniform(0.55, 1.15))
        if rng.random() < 0.8:
            self._strokes += notes
        else:
            self.paper.write(notes, any_pen(rng)._replace(width_mm=rng.uniform(0.3, 0.6)))
        if rng.random() < 0.11:
            share, traced = rng.uniform(0.2, 1), [at for at in sound if at in self._lines]
            pieces = [(at, PIECE_CHOICES[self._rows[at][PIECE].argmax()]) for at in traced]
            again = [hand.centre_line(at, piece) for at, piece in pieces if piece and rng.random() < share]
            self.paper.write(again, highlighter(rng) if rng.random() < 0.75 else any_pen(rng))

    def _barriers(self, count: int) -> None:
        rng, hand = self.rng, self.hand
        inked = random_barriers(self.blank.map, count, rng)
        for at, row in self._rows.items() if inked or self.blank.barriers else ():
            edges = (Edge.between(at, at.neighbour(side)) for side in SIDES)
            row[columns.INKED_SIDES] = [UNKNOWN if e in self.blank.barriers else e in inked for e in edges]
        pen = pick(
            [self.player.pen] * 7 + [any_pen(rng), any_pen(rng), highlighter(rng), highlighter(rng)], rng
        )
        kind = pick(["plain"] * 12 + ["zigzag", "hatching", "crosses"], rng) if pen.width_mm < 1 else "plain"
        fewest, most = (1, 2) if pen.width_mm > WIDE_PEN_MM else (1, 4) if pen.width_mm > 0.8 else (2, 6)
        strokes = []
        for edge in sorted(inked):
            passes = int(rng.integers(fewest, most))
            strokes += hand.barrier(edge, passes) if kind == "plain" else hand.fancy_barrier(edge, kind)
        self.barrier_pen = pen._replace(unevenness=pen.unevenness / 2)
        self.paper.write(strokes, self.barrier_pen)


def _shares(*pieces: Piece) -> list[float]:
    return [pieces.count(choice) / len(pieces) for choice in PIECE_CHOICES]
