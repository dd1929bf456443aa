"""What players add to a sheet, or do their own way. Each habit fills in a whole sheet."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from simulator.games import finished_sheet, random_barriers, random_tracks
from simulator.hand import MARKS, Hand
from simulator.paper import PENS, Paper, Pen, highlighter
from simulator.strokes import pick
from steamrollers.scanner.core.canvas import Array
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.hexes import PIECES, Hex


@dataclass
class Play:
    """`sheet` is the right answer. A habit that changes what the marks mean changes it too."""

    paper: Paper
    hand: Hand
    pen: Pen
    sheet: Sheet
    rng: Generator

    def write(self, strokes: list[Array], pen: Pen | None = None) -> None:
        self.paper.write(strokes, pen or self.pen)

    def fill_in(self, sheet: Sheet | None = None) -> None:
        self.write(self.hand.fill_in(sheet or self.sheet))

    def some_track(self, count: int) -> list[Hex]:
        laid = list(self.sheet.tracks)
        return [laid[n] for n in self.rng.permutation(len(laid))[:count]]

    def line_of(self, at: Hex) -> Array:
        return self.hand.centre_line(at, self.sheet.tracks[at])

    def mark_deliveries(self, boxes: list[int]) -> None:
        self.fill_in(replace(self.sheet, deliveries=0))
        self.write(self.hand.boxes("cross", [self.hand.frame.boxes["deliveries"][n] for n in boxes]))


def notes_beside_track(play: Play) -> None:
    play.fill_in()
    kind = pick(["digit", "tick"], play.rng)
    play.write([stroke for at in play.some_track(5) for stroke in play.hand.note(at, play.line_of(at), kind)])


def towns_ringed(play: Play) -> None:
    play.fill_in()
    centres = [play.hand.layout.centre(at) for at in play.sheet.map.towns if at in play.sheet.tracks]
    play.write([stroke for at in centres for stroke in play.hand.sign("circle", at, play.rng.uniform(0.65, 1))])


def track_highlighted(play: Play) -> None:
    play.fill_in()
    play.write([play.line_of(at) for at in play.some_track(9)], highlighter(play.rng))


def played_in_highlighter(play: Play) -> None:
    play.hand.style, play.pen = "plain", highlighter(play.rng, 1.8, 2.8)
    play.fill_in()


def barriers_highlighted(play: Play) -> None:
    walls = random_barriers(play.sheet.map, 11, play.rng) - play.sheet.barriers
    play.fill_in()
    strokes = [stroke for edge in sorted(walls) for stroke in play.hand.barrier(edge, 1)]
    play.write(strokes, highlighter(play.rng))
    play.sheet = replace(play.sheet, barriers=play.sheet.barriers | walls)


def light_strokes(play: Play) -> None:
    play.hand.style, play.pen = "plain", play.pen._replace(unevenness=0.9)
    play.fill_in()


def dashed_track(play: Play) -> None:
    play.hand.style = "dashed"
    play.fill_in()


def hasty(play: Play) -> None:
    play.hand.sloppiness, play.hand.max_offset, play.hand.carelessness = 1.6, 0.36, 0.2
    play.fill_in()


def tiny_marks(play: Play) -> None:
    play.hand.mark = play.hand.engine_mark = pick(["dot", "tick", "slash"], play.rng)
    play.hand.mark_size = 0.6
    play.fill_in()


def rings_in_boxes(play: Play) -> None:
    play.hand.mark = play.hand.engine_mark = "circle"
    play.fill_in()


def ink_from_the_back(play: Play) -> None:
    other = Hand(play.sheet.map, play.rng, page_format=type(play.paper.design))
    other.mark = pick(MARKS, play.rng)
    back = play.paper.ink_alone(other.fill_in(finished_sheet(play.sheet.blank, play.rng)), PENS["felt-tip"])
    play.paper.show_through(back, play.rng.uniform(0.1, 0.24))
    play.fill_in()


def smeared(play: Play) -> None:
    strokes = play.hand.fill_in(play.sheet)
    play.write(strokes)
    play.paper.smear(strokes, play.pen)


def planned_in_pencil(play: Play) -> None:
    plans = [play.hand.centre_line(*laid) for laid in random_tracks(play.sheet.blank, 6, play.rng).items()]
    play.write(plans, PENS["faint-pencil"]._replace(opacity=0.28))
    play.pen = PENS[pick(["blue", "red", "green"], play.rng)]
    play.fill_in()


def score_track(play: Play) -> None:
    """Only the box of each new total is marked."""
    totals = play.sheet.deliveries - np.cumsum([0, *play.rng.integers(2, 6, 30)])
    play.mark_deliveries((totals[totals > 0] - 1).tolist())


def down_the_columns(play: Play) -> None:
    """Each block of fives is filled downwards before the next."""
    boxes = play.hand.frame.boxes["deliveries"]
    in_row = sum(box.y == boxes[0].y for box in boxes)
    play.mark_deliveries(sorted(range(len(boxes)), key=lambda n: n % in_row // 5)[: play.sheet.deliveries])


def crossed_out(play: Play) -> None:
    play.fill_in()
    (at,) = play.some_track(1)
    play.write(play.hand.sign("cross", play.hand.layout.centre(at), 1.3))
    play.sheet = play.sheet.with_track(at, None)


def struck_and_redrawn(play: Play) -> None:
    play.fill_in()
    (at,) = play.some_track(1)
    others = [piece for piece in PIECES if not set(piece) & set(play.sheet.tracks[at])]
    wrong = play.hand.centre_line(at, pick(others, play.rng))
    play.write([wrong, *play.hand.struck_off(wrong)])


def taped_over(play: Play) -> None:
    (at,) = play.some_track(1)
    wrong = play.hand.centre_line(at, pick(PIECES, play.rng))
    play.write([wrong])
    play.paper.tape_over(wrong)
    play.fill_in()


# Habits that must be read without a doubt, and those for which a doubt is right.
_PLAIN = (
    *(notes_beside_track, towns_ringed, track_highlighted, played_in_highlighter, barriers_highlighted),
    *(light_strokes, dashed_track, hasty, tiny_marks, rings_in_boxes, ink_from_the_back, smeared),
)
_DOUBTFUL = (planned_in_pencil, score_track, down_the_columns, crossed_out, struck_and_redrawn, taped_over)
HABITS = {habit.__name__.replace("_", "-"): habit for habit in _PLAIN + _DOUBTFUL}
DOUBTFUL_HABITS = tuple(name for name, habit in HABITS.items() if habit in _DOUBTFUL)
