"""Draw a training sheet: one player's hand and pens, their mistakes, and whatever else gets on the paper."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from simulator.games import finished_sheet, random_tracks
from simulator.hand import Hand
from simulator.paper import PENS, PRINTERS, Paper, Pen, highlighter, is_coloured, planning_pencil, rubbed_out
from simulator.strokes import pick
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read.patches import markable_centres
from steamrollers.templates.hexes import PIECES, Hex, Piece, Point
from training.box_marks import BoxMarks
from training.labels import label_the_ink
from training.map_marks import MapMarks, Sketch
from training.player import WIDE_PEN_MM, Player, any_pen, is_faint, is_pale, is_pencil, is_strong_ink

_THINGS = ("die", "die", "die", "cube", "cube", "cube", "coin", "thumb", "pen", "card", "slip", "slip")
_DARK_PENS = ("blue", "black", "felt-tip")  # others do not survive a black-and-white scan
_STYLES = ["plain"] * 18 + ["retraced", "ties", "rails"] * 3 + ["retraced", "dashed"]
_TIDY_STYLES = ["ties", "rails"] * 7 + ["plain"] * 4 + ["retraced"] * 2  # strikes hide best among sleepers
PLAIN_SKETCH_OPACITY = 0.24
SKETCHED_GAPS = 0.55  # the rest hold litter
TIDY_CROWDING, STRUCK_SHARES, CROWDED_STRUCK_SHARE = (0.15, 0.6), (0, 0.06, 0.12), 1 / 3


@dataclass
class Drawn:
    hexes: Array  # a row of labels for each
    boxes: Array
    is_faint: bool
    has_pale_barriers: bool


def draw(paper: Paper, rng: Generator, is_crowded: bool, needs_dark_pen: bool = False) -> Drawn:
    """A crowded sheet has more marks and mishaps than a game leaves, and boxes in several styles."""
    spoil_the_print(paper, rng)
    player = _any_player(paper, pick(_STYLES, rng), is_crowded, needs_dark_pen)
    sketches = _sketch(player)
    _wear(player)
    is_unused = rng.random() < 0.03
    has_two_inks = player.is_fine and not needs_dark_pen and rng.random() < 0.06
    on_the_map, in_boxes = MapMarks(player), BoxMarks(player.with_other_ink() if has_two_inks else player)
    on_the_map.draw(0 if is_unused else rng.uniform(0.1, 0.85 if is_crowded else 0.6))
    on_the_map.answer_for(sketches + _fill(on_the_map.gaps, player))
    if not is_unused:
        in_boxes.draw()
    hand, pen = player.hand, player.pen
    sums = {name: int(rng.integers(30)) for name in hand.frame.sums if rng.random() < 0.6}
    paper.write(_overflowing(hand.signature(), rng) + _overflowing(hand.add_up(sums), rng), pen)
    if rng.random() < 0.14:
        paper.smear(
            [stroke for trace in paper.traces if trace.pen.colour == pen.colour for stroke in trace.strokes],
            pen,
        )
    _line_along(on_the_map.straight_lines(), player)
    _litter(player, [box.centre for box in in_boxes.next_boxes()], needs_dark_pen)
    label_the_ink(paper, on_the_map.labels, in_boxes.labels)
    has_faint_marks = is_faint(pen) or pen.unevenness > 0.6 or hand.mark_size < 1 or player.has_faded
    return Drawn(on_the_map.labels, in_boxes.labels, has_faint_marks, is_pale(on_the_map.barrier_pen))


def draw_tidily(paper: Paper, rng: Generator, is_crowded: bool, needs_dark_pen: bool) -> Drawn:
    """With light strikes, and no litter or wear, among which a network never learns to see or trust them."""
    spoil_the_print(paper, rng)
    player = _any_player(paper, pick(_TIDY_STYLES, rng), is_crowded, needs_dark_pen)
    on_the_map, in_boxes = MapMarks(player), BoxMarks(player)
    if is_crowded:
        on_the_map.draw_light_strikes(1, CROWDED_STRUCK_SHARE, are_redrawn=False)
    else:
        sketches = _sketch(player)
        on_the_map.draw_light_strikes(rng.uniform(*TIDY_CROWDING), pick(STRUCK_SHARES, rng), are_redrawn=True)
        on_the_map.answer_for(sketches)
        in_boxes.draw()
    label_the_ink(paper, on_the_map.labels, in_boxes.labels)
    return Drawn(on_the_map.labels, in_boxes.labels, is_faint(player.pen), is_pale(on_the_map.barrier_pen))


def _overflowing(strokes: list[Array], rng: Generator) -> list[Array]:
    shift = rng.normal(0, pick([0, 0.7], rng), 2)
    return [stroke + shift for stroke in strokes]


def _anywhere(player: Player) -> Array:
    """Most often by a hex or a box."""
    rng, frame = player.rng, player.hand.frame
    engine = [box.centre for box in frame.boxes["engine"]]
    places = pick([[*player.hand.layout.centres.values()]] * 3 + [markable_centres(frame)] * 2 + [engine], rng)
    if rng.random() < 0.3:
        return rng.random(2) * [frame.width, frame.height]
    return np.asarray(pick(places, rng) + rng.normal(0, 2, 2))


def spoil_the_print(paper: Paper, rng: Generator) -> None:
    if paper.design.is_learnt:
        return
    if rng.random() < 0.08:
        paper.image = pick(list(PRINTERS.values()), rng)(paper.image, rng)
    if rng.random() < 0.13:
        paper.drain_colour()
    if rng.random() < 0.1:
        paper.photocopy()
    if rng.random() < 0.3:
        paper.show_through(paper.image, rng.uniform(0.03, 0.14))


def _hand_for(paper: Paper, style: str) -> Hand:
    return Hand(paper.design.blank.map, paper.rng, style, lambda _: paper.design)


def _any_player(paper: Paper, style: str, is_crowded: bool, needs_dark_pen: bool) -> Player:
    hand, rng = _hand_for(paper, style), paper.rng
    if rng.random() < 0.25:
        haste = rng.random()
        hand.sloppiness, hand.max_offset = 1.1 + 1.8 * haste, 0.3 + 0.18 * haste
    if rng.random() < 0.22:
        hand.curve = "elbow"
    if hand.style == "plain" and hand.sloppiness < 1.1 and rng.random() < 0.18:
        hand.corner_reach = rng.uniform(0.55, 0.95)
    hand.carelessness, hand.tremor = pick([0, 0, 0.1, 0.4], rng), pick([0, 0, rng.uniform(0.01, 0.04)], rng)
    hand.neatness = pick([0.15, 0.3, 0.6] if paper.design.is_learnt else [0, 0.2], rng)
    hand.flourish = pick([0, 0, 0.3, 1], rng)
    if rng.random() < 0.1:
        hand.mark_size = rng.uniform(0.4, 0.8)
    elif rng.random() < 0.12:
        hand.mark_size = rng.uniform(1.05, 1.3)

    radius_mm = hand.layout.radius * paper.mm_per_unit
    if needs_dark_pen:
        pen = PENS[pick(_DARK_PENS, rng)]
    elif hand.style == "plain" and radius_mm > 7 and rng.random() < 0.04:
        pen = highlighter(rng, WIDE_PEN_MM, 3.2)
    else:
        pen = any_pen(rng)
        most_uneven = 1.15 if not is_faint(pen) else 0.5 if is_pencil(pen) else 1
        pen = pen._replace(unevenness=most_uneven * rng.uniform(0.2, 1) * (rng.random() < 0.5))
    if hand.style != "plain" or radius_mm < 7:  # nobody could read much more ink in so small a space
        pen = pen._replace(width_mm=min(pen.width_mm, 0.13 * radius_mm))
    return Player(paper, hand, pen, is_crowded, needs_dark_pen)


def _sketch(player: Player) -> list[Sketch]:
    """Track that must not count: rubbed out, or planned in pencil."""
    paper, hand, pen, rng = player.paper, player.hand, player.pen, player.rng
    other_hand, sketches = _hand_for(paper, pick(["plain", hand.style], rng)), list[Sketch]()

    def some_runs(count: int) -> list[tuple[Hex, Piece]]:
        return list(random_tracks(paper.design.blank, count, rng).items())[:count]

    def lay(tracks: list[tuple[Hex, Piece]], pencil: Pen) -> None:
        paper.write([stroke for laid in tracks for stroke in other_hand.track(*laid)], pencil)
        sketches.extend(Sketch(at, piece, pencil.opacity > PLAIN_SKETCH_OPACITY) for at, piece in tracks)

    if rng.random() < (0.5 if is_pencil(pen) else 0.02):
        rubbed = rubbed_out(pen, rng)
        lay(some_runs(int(rng.integers(1, 9))), rubbed)
        paper.write(hand.boxes(hand.mark, hand.frame.boxes["deliveries"][rng.integers(40) :][:6]), rubbed)
    if is_pencil(pen):  # singly, or only their number would tell them from track
        board = paper.design.blank.map
        takes_track = [at for at in board.region_of if at not in board.cities]
        for _ in range(rng.integers(7)):
            lay([(pick(takes_track, rng), pick(PIECES, rng))], rubbed_out(pen, rng))
    if is_strong_ink(pen) and rng.random() < (0.33 if is_coloured(pen) else 0.12):
        lay(some_runs(int(rng.integers(2, 13))), planning_pencil(pen, rng))
    return sketches


def _fill(gaps: dict[Hex, Piece], player: Player) -> list[Sketch]:
    """With what would complete a link, if it were track. Chance would seldom put anything there."""
    paper, pen, rng, sketches = player.paper, player.pen, player.rng, []
    for at, piece in gaps.items():
        line = player.hand.centre_line(at, piece)
        if (is_pencil(pen) or is_strong_ink(pen)) and rng.random() < SKETCHED_GAPS:
            pencil = rubbed_out(pen, rng) if is_pencil(pen) else planning_pencil(pen, rng)
            paper.write([line], pencil)
            sketches.append(Sketch(at, piece, pencil.opacity > PLAIN_SKETCH_OPACITY))
        else:
            pick([paper.hair, paper.cup_rim], rng)(rng.permutation(line[[0, -1]]))
    return sketches


def _wear(player: Player) -> None:
    """Whatever else is in the paper but must not count."""
    paper, pen, rng = player.paper, player.pen, player.rng
    if rng.random() < 0.2:  # the game on the back
        other_hand = _hand_for(paper, "plain")
        strokes = other_hand.fill_in(finished_sheet(paper.design.blank, rng))
        strokes += other_hand.boxes(other_hand.mark, other_hand.frame.boxes["deliveries"][rng.integers(60) :])
        marker = pick([PENS["felt-tip"], any_pen(rng)], rng)._replace(width_mm=rng.uniform(0.7, 1.4))
        back = paper.ink_alone(strokes, marker)
        back = np.roll(back, rng.integers(-40, 41, 2) * (rng.random() < 0.6), (0, 1))
        back = cv2.flip(back, 1) if rng.random() < 0.3 else back
        paper.show_through(back, rng.uniform(0.08, 0.16 if is_faint(pen) else 0.38))
    for _ in range(rng.integers(1, 3) * (rng.random() < 0.05)):
        paper.stain(_anywhere(player), has_rim=rng.random() < 0.5)
    for _ in range(rng.integers(1, 4) * (rng.random() < 0.14)):
        way = pick([*300 * np.eye(2), rng.normal(0, 300, 2)], rng) + rng.normal(0, 6, 2)
        at = _anywhere(player)
        paper.crease(at - way, at + way)
    if rng.random() < 0.3:  # where the pen rested or slipped
        size = [player.hand.frame.width, player.hand.frame.height]
        slips = [rng.random(2) * size + rng.normal(0, pick([0.1, 0.15, 0.25], rng), (2, 2)) for _ in range(14)]
        paper.write(slips, pen._replace(width_mm=min(pen.width_mm, 0.5)))


def _line_along(pieces: list[Array], player: Player) -> None:
    """A streak or a crease over a straight piece, or close beside it. Chance would seldom put one there."""
    paper, rng = player.paper, player.rng
    if pieces and rng.random() < (0.18 if player.is_crowded else 0.08):
        for _ in range(rng.integers(1, 4 if player.is_crowded else 2)):
            start, end = pick(pieces, rng)[[0, -1]] + rng.normal(0, pick([0.1, 0.1, 2], rng), 2)
            way = (end - start) * 300 / np.linalg.norm(end - start)
            pick([paper.streak, paper.crease], rng)(start - way, start + way)


def _litter(player: Player, next_boxes: list[Point], is_scanned_harshly: bool) -> None:
    paper, rng = player.paper, player.rng

    def somewhere() -> Array:
        return np.array(pick(next_boxes, rng)) if next_boxes and rng.random() < 0.5 else _anywhere(player)

    def blot(at: Array) -> None:
        if player.is_fine and not is_pencil(player.pen):
            paper.blot(at, player.pen)

    litter = {paper.hair: 0.1, paper.crumbs: 0.14, paper.cup_rim: 0.09}  # by their chance on a sheet
    litter |= {paper.spot: 0.08, paper.wire: 0.07, blot: 0.13}
    for leave, chance in litter.items():
        for _ in range(rng.integers(1, 4 if player.is_crowded else 3) * (rng.random() < chance)):
            leave(somewhere())
    for _ in range(rng.integers(1, 5) * (rng.random() < (0.24 if player.is_crowded else 0.12))):
        paper.place(pick(_THINGS, rng), _anywhere(player))
    if not paper.design.is_learnt and rng.random() < 0.2:
        paper.cut_close()
    if is_scanned_harshly and rng.random() < 0.25:  # which may drop lines by itself, and leaves a slip no edge
        paper.place("slip", somewhere())
