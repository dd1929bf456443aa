"""Mark a training sheet's boxes in every way that players count and take back, and label each box."""

from collections.abc import Sequence

import numpy as np

from simulator.hand import MARKS, WAYS_TO_TAKE_BACK
from simulator.paper import Pen, rubbed_out
from simulator.strokes import arrow, doodle, fit_to_rect, mark, pick, ring
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import all_box_places, box_places
from steamrollers.templates.board import COUNTS
from steamrollers.templates.geometry import Rect
from training.labels import UNKNOWN, blank_labels
from training.player import Player, any_pen, is_pencil

_ANY_MARK = (*MARKS, "tick", "slash", "wide tick", "dot", "dot", "star")
_ANY_ENGINE_MARK = (*_ANY_MARK, "outline")
# Among these, a scribble takes a mark back, and a dot is a crumb or a pen at rest.
_STROKES = [kind for kind in _ANY_MARK if kind not in ("scribble", "dot")]
_CONTENTS = {"scribble": columns.SCRIBBLE, "digit": columns.NUMBER, "tally": columns.NUMBER}
_HABITS = ["plain"] * 24 + ["mixed"] * 3 + ["rings", "digit", "tally", "score track"] * 2 + ["gaps"]
_HABITS += ["last in figures"] * 2 + ["digit"]
TALLY_PEN_MM = 0.8  # with a wider one, a tally's strokes run together
BLOCK = 5
ERASED_SHARE = 0.2  # of the boxes that a player in pencil would mark next
OTHER_PEN_SHARE = 0.35  # of what takes marks back


class BoxMarks:
    def __init__(self, player: Player) -> None:
        self.player, self.hand, self.rng = player, player.hand, player.rng
        self._places = box_places(player.paper.design)
        every = all_box_places(player.paper.design)
        self.labels = blank_labels(len(every), columns.BOX_LABELS)
        self._rows = dict(zip(every, self.labels, strict=True))
        for tile in self._places["tiles"]:
            self._rows[tile][: columns.WRITING] = UNKNOWN
        self._strokes: dict[Pen, list[Array]] = {}
        self._dots_are_points, self._aim = self.rng.random() < 0.5, self.rng.uniform(0.03, 0.4)
        # By itself, a dense fill looks like a mark that was scribbled out. Only a whole game can tell.
        self._most_passes = 1 if player.is_crowded else pick([1, 2, 2, 3, 4], self.rng)

    def draw(self) -> None:
        rng, hand, is_crowded = self.rng, self.hand, self.player.is_crowded
        hand.sloppiness = min(hand.sloppiness, 1.9)
        usual = hand.mark if rng.random() < 0.75 else pick(_ANY_MARK, rng)
        in_engine = pick([usual, usual, hand.engine_mark, hand.engine_mark, pick(_ANY_ENGINE_MARK, rng)], rng)
        self._engine(in_engine)
        for name in COUNTS:
            boxes, own = self._places[name], usual if rng.random() < 0.9 else pick([*MARKS, "strike"], rng)
            habit = pick(_HABITS, rng) if name == "deliveries" or is_crowded or rng.random() < 0.25 else "plain"
            if is_crowded:  # several counts in one, since a box is hardest to read at the end of a run
                for start in range(0, len(boxes), 10):
                    kind = pick([usual, "strike", *[pick(_ANY_MARK, rng)] * 3], rng)
                    self._count(boxes[start : start + 10], int(rng.integers(9)), kind, pick(_HABITS, rng))
            elif boxes and rng.random() < (0.88 if name == "deliveries" else 0.5):
                count = rng.gamma(3, 6) if name == "deliveries" else rng.integers(1, len(boxes) + 1)
                self._count(boxes, min(int(count), len(boxes)), own, habit)
            if not is_crowded and "strike" not in (usual, own) and self.player.is_fine and rng.random() < 0.04:
                self._rule_off(boxes)
        for pen, strokes in self._strokes.items():
            self.player.paper.write(strokes, pen)
        for box in self.next_boxes() if is_pencil(self.player.pen) else ():
            if rng.random() < ERASED_SHARE:
                strokes = hand.boxes(in_engine if box in self._places["engine"] else usual, [box])
                self.player.paper.write(strokes, rubbed_out(self.player.pen, rng))
        if self.player.is_fine and rng.random() < (0.75 if is_crowded else 0.35):
            writing = [
                stroke for _ in range(rng.integers(1, 30 if is_crowded else 5)) for stroke in self._writing()
            ]
            self.player.paper.write(writing, self.player.pen, "writing")

    def next_boxes(self) -> list[Rect]:
        """Empty boxes where a mark would raise no suspicion: some of the engine's, and each count's first."""
        empty = {
            name: [box for box in self._places[name] if self._rows[box][columns.EMPTY] == 1]
            for name in ("engine", *COUNTS)
        }
        return empty["engine"][:2] + [box for name in COUNTS for box in empty[name][:1]]

    def _engine(self, kind: str) -> None:
        rng, boxes, wheels = self.rng, self._places["engine"], self._places["wheels"]
        if wheels and self.hand.mark_size == 1 and rng.random() < 0.25:
            boxes = wheels
        kind = pick(["slash", "strike"], rng) if kind == "strike" else kind
        if self.player.paper.design.is_learnt and rng.random() < 0.35:  # it can pass for a trace of the print
            kind = "circle"
        shuffled, count = [boxes[n] for n in rng.permutation(len(boxes))], rng.integers(len(boxes) + 1)
        if not wheels and self.player.is_fine and rng.random() < (0.15 if self.player.is_crowded else 0.04):
            return self._beside_the_engine(shuffled[:count])
        if count and self.player.is_fine and rng.random() < (0.12 if self.player.is_crowded else 0.025):
            for box in shuffled[: count if self.player.is_crowded else 1]:  # its power, in place of marks
                power = self.hand.number(int(rng.integers(2, 7)), box)
                self.player.paper.write(power, self.player.pen, "writing")
            return None
        for box in shuffled[:count]:
            self._mark(kind, [box], self.player.late_pen if rng.random() < 0.25 else self.player.pen)
        if count and rng.random() < (0.4 if self.player.is_crowded else 0.22):
            self._take_back(kind, shuffled[: pick([1, 1, 1, 2], rng)][:count])
        return None

    def _beside_the_engine(self, boxes: list[Rect]) -> None:
        """Its dice are underlined, or the wheels below them are marked."""
        rng, drop = self.rng, self.rng.uniform(1.2, 1.7)
        if rng.random() < 0.35:
            ends = (np.array([[b.x, b.y], [b.x + b.width, b.y]]) + np.array([0, 1.1 * b.height]) for b in boxes)
            strokes = [line + rng.normal(0, 0.2, (2, 2)) for line in ends]
        else:
            kind = pick(["cross", "cross", "scribble", "circle", "tick"], rng)
            strokes = self.hand.boxes(kind, [box.moved((rng.normal(0, 2), drop * box.height)) for box in boxes])
        self.player.paper.write(strokes, self.player.pen, "writing")

    def _rule_off(self, boxes: Sequence[Rect]) -> None:
        """A line through the unused boxes of a row, or a dash for none. Only a whole game can tell it."""
        used = [n for n, box in enumerate(boxes, 1) if self._rows[box][columns.EMPTY] != 1]
        rest = boxes[max(used, default=0) :]
        rest = [box for box in rest if box.y == rest[0].y][: pick([5, 20, 20], self.rng)]
        if len(rest) > 2:
            strokes = self.hand.taken_back(pick(["line", "line", "wave"], self.rng), rest)
            self._put(strokes, rest, columns.STROKE, self.player.pen)
            for box in rest:
                self._rows[box][columns.TAKEN_BACK] = 1

    def _count(self, boxes: Sequence[Rect], count: int, kind: str, habit: str) -> None:
        rng, player = self.rng, self.player
        marked = list(boxes[:count])
        if habit in ("digit", "tally") and player.is_fine and self.hand.mark_size == 1:
            return self._numbers(marked[: rng.integers(1, 10)], habit)
        if habit == "score track":
            marked = [marked[n] for n in np.cumsum(rng.integers(1, 7, count)) - 1 if n < len(marked)]
        elif habit == "gaps" and rng.random() < 0.5:  # down the first block of fives, and then the next
            in_row = sum(box.y == boxes[0].y for box in boxes)
            marked = [boxes[n] for n in sorted(range(len(boxes)), key=lambda n: n % in_row // BLOCK)[:count]]
        elif habit == "gaps":
            marked = [box for box in marked if rng.random() < 0.85]
        kind = "rings" if habit == "rings" else kind
        if habit in ("score track", "gaps") and kind == "strike":
            kind = "cross"
        done, late = 0, len(marked) - rng.integers(8)
        while done < len(marked):  # one delivery at a time
            delivery = marked[done : done + rng.integers(1, 7)]
            is_late = done >= late and player.late_pen != player.pen
            if habit == "mixed" or (is_late and not player.has_faded and rng.random() < 0.15):
                kind = pick(_STROKES, rng) if habit in ("plain", "mixed") else kind
            self._mark(kind, delivery, player.late_pen if is_late else player.pen)
            done += len(delivery)
        if habit == "last in figures" and player.is_fine and self.hand.mark_size == 1:
            return self._numbers(
                list(boxes[count : count + 1]), pick(["digit", "digit", "tally"], rng), least=2
            )
        if marked and rng.random() < (0.45 if player.is_crowded else 0.2):
            end = len(marked) if rng.random() < 0.7 else rng.integers(1, len(marked) + 1)
            self._take_back(kind, marked[:end][-pick([1, 1, 2, 2, 3, 4], rng) :])
        return None

    def _mark(self, kind: str, boxes: list[Rect], pen: Pen) -> None:
        if kind == "scribble" and (not self.player.is_fine or self.hand.mark_size < 1):
            kind = "dot"  # it could not be told from one
        strokes = self.hand.boxes(kind, boxes)
        if kind == "scribble" and self._most_passes > 1:
            strokes += self.hand.boxes(
                kind, [b for b in boxes for _ in range(self.rng.integers(self._most_passes))]
            )
        elif kind == "dot" and self._dots_are_points:
            strokes = [box.centre + self.rng.normal(0, self._aim, 2) + 0.3 * ring(self.rng) for box in boxes]
        elif kind == "dot" and self.rng.random() < 0.5:  # a bold one
            strokes += [stroke[::-1] + self.rng.normal(0, 0.2, 2) for stroke in strokes]
        elif kind not in ("strike", "rings") and self.rng.random() < 0.04:  # gone over, since the pen skipped
            strokes += [stroke + self.rng.normal(0, 0.15, 2) for stroke in strokes]
        self._put(strokes, boxes, _CONTENTS.get(kind, columns.STROKE), pen)

    def _numbers(self, boxes: list[Rect], kind: str, least: int = 1) -> None:
        """Among marks, a 1 would be just one more."""
        rng, hand, pen = self.rng, self.hand, self.player.pen
        for box in boxes:
            if kind == "tally" and pen.width_mm < TALLY_PEN_MM * 1.5:
                strokes = hand.tally(int(rng.integers(least, 6 if pen.width_mm < TALLY_PEN_MM else 5)), box)
            elif least > 1 or rng.random() < 0.55:  # as narrow as it comes, a total, or with its sign
                digit, total = str(rng.integers(least, 10)), str(rng.integers(10, 50))
                text = pick([digit, digit, digit, total, total, total, pick(["+", "-"], rng) + digit], rng)
                strokes = hand.writing.write(text, box.grown(rng.uniform(0, 0.06) * len(text) * box.width))
            else:
                strokes = hand.boxes("digit", [box])
            self._put(strokes, [box], columns.NUMBER, pen)

    def _put(self, strokes: list[Array], boxes: list[Rect], content: int, pen: Pen) -> None:
        self._strokes.setdefault(pen, []).extend(strokes)
        for box in boxes:
            self._rows[box][columns.CONTENT] = np.arange(columns.CONTENT.stop) == content

    def _take_back(self, kind: str, boxes: list[Rect]) -> None:
        """In some way that shows over that kind of mark."""
        rng, way = self.rng, pick(WAYS_TO_TAKE_BACK, self.rng)
        would_not_show = {
            "scribble": ("scribble", "cross", "line", "wave"),
            "strike": ("line",),
            "rings": ("line", "lines"),
            "cross": ("cross",),
            "star": ("cross", "line"),
        }
        if not self.player.is_fine or way in would_not_show.get(kind, ()):
            return
        pen = any_pen(rng) if rng.random() < OTHER_PEN_SHARE else self.player.pen
        for run in [boxes] if boxes[0] not in self._places["engine"] + self._places["wheels"] else zip(boxes):
            self._strokes.setdefault(pen, []).extend(self.hand.taken_back(way, run))
        for box in boxes:
            if way == "scribble":
                self._rows[box][columns.CONTENT] = np.arange(columns.CONTENT.stop) == columns.SCRIBBLE
            self._rows[box][columns.TAKEN_BACK] = 1

    def _writing(self) -> list[Array]:
        """A total, a ring round a printed number, or a note, between the boxes or anywhere else."""
        rng, boxes = self.rng, [box for name, row in self._places.items() if name != "tiles" for box in row]
        for _ in range(20):
            near = pick(pick([boxes, *[self._places["tiles"] or boxes] * 2], rng), rng)
            x, y = near.centre + rng.uniform(-4, 4, 2)
            if not any(box.grown(1).holds((x, y)) for box in boxes):
                break
        kind, size = (
            pick(["number"] * 8 + ["circle", "circle", "tally", "doodle", "arrow"], rng),
            rng.uniform(3, pick([4.5, 6.5], rng)),
        )
        space = Rect(x, y, 0, 0).grown(size / 2)
        if kind == "number":
            return self.hand.number(
                int(rng.integers(2, pick([10, 40], rng))), Rect(x - size, space.y, 2 * size, size)
            )
        if kind == "arrow":
            return arrow(np.array([x, y]) + rng.normal(0, 4, 2), np.array([x, y]), size / 3, rng)
        return fit_to_rect(doodle(rng) if kind == "doodle" else mark(kind, rng), space)
