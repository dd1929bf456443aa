"""What a person would look at twice: marks taken back, ink that is no track, another pen, and litter.

Any of these may get a doubt, and none may be misread without one.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from simulator.habits import Play
from simulator.hand import WAYS_TO_TAKE_BACK
from simulator.paper import PENS, Pen, planning_pencil, rubbed_out
from simulator.strokes import pick
from steamrollers.scanner.core.canvas import Array
from steamrollers.scorer.score import find_links
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Hex

MIN_DELIVERIES, MAX_DELIVERIES = 6, 50


def _deliveries(play: Play) -> int:
    play.sheet = replace(play.sheet, deliveries=min(max(play.sheet.deliveries, MIN_DELIVERIES), MAX_DELIVERIES))
    return play.sheet.deliveries


def _any_fine_ink(play: Play) -> Pen:
    return PENS[pick(["blue", "black", "red"], play.rng)]


def _free_hex(play: Play) -> Hex:
    board = play.sheet.map
    return pick(
        [at for at in board.region_of if at not in play.sheet.tracks and at not in board.cities], play.rng
    )


def _any_place(play: Play) -> Array:
    """A hex or an empty box."""
    boxes = play.hand.frame.boxes
    engine = [box for die, box in enumerate(boxes["engine"], 1) if die not in play.sheet.engine]
    empty = [box.centre for box in (*engine, *boxes["deliveries"][play.sheet.deliveries :][:3])]
    return np.array(pick(pick([empty, [*play.hand.layout.centres.values()]], play.rng), play.rng))


def _fill_in_with_a_gap(play: Play) -> Array:
    """Fills in all but one piece, of a link if there is one, and gives the line that it would have."""
    on_links = [at for link in find_links(play.sheet) for at in link.hexes]
    at = pick(on_links or list(play.sheet.tracks), play.rng)
    line, play.sheet = play.line_of(at), play.sheet.with_track(at, None)
    play.fill_in()
    return line


def _fill_in_but_for_a_die(play: Play) -> Rect:
    """Gives an engine box that is left empty."""
    die = int(play.rng.integers(6)) + 1
    play.sheet = replace(play.sheet, engine=play.sheet.engine - {die})
    play.fill_in()
    return play.hand.frame.boxes["engine"][die - 1]


def _finish_with(play: Play, pen: Pen) -> None:
    late, count = play.some_track(3), _deliveries(play)
    early = {at: piece for at, piece in play.sheet.tracks.items() if at not in late}
    play.fill_in(replace(play.sheet, tracks=early, deliveries=count - 2))
    boxes = play.hand.boxes(play.hand.mark, play.hand.frame.boxes["deliveries"][count - 2 : count])
    play.write([*map(play.line_of, late), *boxes], pen)


def pen_runs_dry(play: Play) -> None:
    play.hand.style, play.pen = "plain", _any_fine_ink(play)
    _finish_with(play, play.pen._replace(opacity=play.pen.opacity * play.rng.uniform(0.3, 0.5)))


def another_pen(play: Play) -> None:
    play.hand.style, play.pen = "plain", PENS[pick(["felt-tip", "blue", "red"], play.rng)]
    _finish_with(play, PENS[pick(["pencil", "green"], play.rng)])


def corners_clipped(play: Play) -> None:
    play.hand.style, play.hand.corner_reach = "plain", play.rng.uniform(0.6, 0.8)
    play.fill_in()


def ends_by_corners(play: Play) -> None:
    play.hand.sloppiness, play.hand.max_offset = 2.4, 0.43
    play.write([stroke for laid in play.sheet.tracks.items() for stroke in play.hand.track(*laid)])
    play.hand.sloppiness = 1
    play.fill_in(replace(play.sheet, tracks={}))


def arrow(play: Play) -> None:
    play.fill_in()
    play.write(play.hand.arrow(_free_hex(play)))


def doodle(play: Play) -> None:
    play.fill_in()
    play.write(play.hand.doodle(_free_hex(play)))


def piece_buried(play: Play) -> None:
    line = _fill_in_with_a_gap(play)
    play.write([line, *play.hand.scribbled_along(line)])


def small_cross_on_a_piece(play: Play) -> None:
    play.hand.style = "plain"
    line = _fill_in_with_a_gap(play)
    play.write([line, *play.hand.small_cross(line)])


def struck_among_sleepers(play: Play) -> None:
    play.hand.style = pick(["ties", "rails"], play.rng)
    line, strike = _fill_in_with_a_gap(play), pick([play.hand.small_cross, play.hand.struck_off], play.rng)
    play.write([*play.hand.track_along(line), *strike(line)])


def boxes_ruled_off(play: Play) -> None:
    """One line through the rest of the row, as on a cheque."""
    play.hand.mark, play.sheet = "cross", replace(play.sheet, deliveries=int(play.rng.integers(6, 12)))
    play.fill_in()
    boxes = play.hand.frame.boxes["deliveries"]
    rest = [box for box in boxes[play.sheet.deliveries :] if box.y == boxes[0].y]
    play.write(play.hand.taken_back("line", rest))


def boxes_taken_back(play: Play) -> None:
    count, too_many, way = _deliveries(play), int(play.rng.integers(1, 4)), pick(WAYS_TO_TAKE_BACK, play.rng)
    play.hand.mark = pick(["slash", "tick"] + ["cross"] * (way != "cross"), play.rng)
    play.fill_in(replace(play.sheet, deliveries=count + too_many))
    play.write(play.hand.taken_back(way, play.hand.frame.boxes["deliveries"][count : count + too_many]))


def engine_taken_back(play: Play) -> None:
    *kept, wrong = (int(die) + 1 for die in play.rng.permutation(6)[: play.rng.integers(2, 7)])
    play.hand.engine_mark = pick(["cross", "tick", "circle"], play.rng)
    play.sheet = replace(play.sheet, engine=frozenset(kept))
    play.fill_in(replace(play.sheet, engine=frozenset({*kept, wrong})))
    way = pick(["scribble", "lines"], play.rng)
    play.write(play.hand.taken_back(way, [play.hand.frame.boxes["engine"][wrong - 1]]))


def engine_dotted(play: Play) -> None:
    play.hand.mark, play.hand.engine_mark = "cross", "dot"
    play.fill_in()


def boxes_ringed(play: Play) -> None:
    _deliveries(play)
    play.hand.mark = "rings"
    play.fill_in()


def tallies(play: Play) -> None:
    points = [*play.rng.integers(1, 6, 4).tolist(), 3]
    play.sheet = replace(play.sheet, deliveries=sum(points))
    play.fill_in(replace(play.sheet, deliveries=0))
    boxes = zip(points, play.hand.frame.boxes["deliveries"], strict=False)
    play.write([stroke for value, box in boxes for stroke in play.hand.tally(value, box)])


def total_beside_the_boxes(play: Play) -> None:
    count, box = _deliveries(play), pick(play.hand.frame.boxes["deliveries"][:15], play.rng)
    play.fill_in(replace(play.sheet, deliveries=0))
    play.write(play.hand.number(count, Rect(box.x, box.y - 5, 7, 4.5)))


def count_off_the_boxes(play: Play) -> None:
    """A number or a tally: in a margin, over the rules, or by the code."""
    frame, rng = play.hand.frame, play.rng
    name, count = pick([("deliveries", _deliveries(play)), ("bonus", int(rng.integers(2, 8)))], rng)
    play.sheet = replace(play.sheet, penalty=0).with_count(name, count)
    play.fill_in(play.sheet.with_count(name, 0))
    x, y = rng.uniform(0.15, 0.5) * frame.width, rng.uniform(0.2, 0.9) * frame.code.y
    margins = (-1, y), (frame.width + 1, y), (x, -1.5), (x, frame.height + 1.5)
    on_print = (0.9 * frame.width, y), (frame.code.x - 3, frame.code.y)
    space = Rect(*pick([*margins, *on_print], rng), 0, 0).grown(rng.uniform(2.2, 3.2))
    is_tally = count <= 5 and rng.random() < 0.5
    play.write(play.hand.tally(count, space) if is_tally else play.hand.number(count, space))


def count_in_the_margin(play: Play) -> None:
    """Points for cards, on the bare paper well outside the frame."""
    count, rng = int(play.rng.integers(2, 13)), play.rng
    play.sheet = replace(play.sheet, penalty=0, bonus=count)
    play.fill_in(replace(play.sheet, bonus=0))
    x, y = rng.uniform([-10, 10], [-6, play.hand.frame.height - 10])
    space, is_tally = Rect(x, y, 0, 0).grown(rng.uniform(2.2, 3.6)), count <= 5 and rng.random() < 0.5
    play.write(play.hand.tally(count, space) if is_tally else play.hand.number(count, space))


def hair(play: Play) -> None:
    play.fill_in()
    play.paper.hair(_any_place(play))


def crumbs(play: Play) -> None:
    play.fill_in()
    play.paper.crumbs(_any_place(play))


def cup_rim(play: Play) -> None:
    play.fill_in()
    play.paper.cup_rim(_any_place(play))


def splash(play: Play) -> None:
    play.fill_in()
    play.paper.spot(_any_place(play))


def hair_in_a_gap(play: Play) -> None:
    play.paper.hair(_fill_in_with_a_gap(play)[[0, -1]])


def cup_rim_in_a_gap(play: Play) -> None:
    play.paper.cup_rim(_fill_in_with_a_gap(play)[[0, -1]])


def erasure_in_a_gap(play: Play) -> None:
    play.pen = PENS["pencil"]
    play.write([_fill_in_with_a_gap(play)], rubbed_out(play.pen, play.rng))


def weak_borrowed_pen(play: Play) -> None:
    play.hand.style, play.pen = "plain", _any_fine_ink(play)
    borrowed = PENS[pick(["black", "pencil"], play.rng)]
    _finish_with(play, borrowed._replace(opacity=borrowed.opacity * play.rng.uniform(0.35, 0.6)))


def plan_in_a_gap(play: Play) -> None:
    play.pen = _any_fine_ink(play)
    pencil = planning_pencil(play.pen, play.rng)
    play.write([_fill_in_with_a_gap(play)], pencil)


def long_ticks(play: Play) -> None:
    play.hand.mark, play.hand.engine_mark, play.hand.flourish = "tick", "tick", 1
    play.fill_in()


def total_in_a_box(play: Play) -> None:
    """In place of the marks, or after them."""
    count = _deliveries(play)
    marked = pick([0, count], play.rng)
    play.fill_in(replace(play.sheet, deliveries=marked))
    play.write(play.hand.number(count, play.hand.frame.boxes["deliveries"][marked]))


def last_delivery_in_figures(play: Play) -> None:
    count, points = _deliveries(play), int(play.rng.integers(2, 7))
    play.fill_in()
    play.write(play.hand.number(points, play.hand.frame.boxes["deliveries"][count]))
    play.sheet = replace(play.sheet, deliveries=count + points)


def splash_in_the_engine(play: Play) -> None:
    play.paper.spot(np.array(_fill_in_but_for_a_die(play).centre))


def blot_in_the_engine(play: Play) -> None:
    play.pen = _any_fine_ink(play)
    play.hand.mark = play.hand.engine_mark = pick(["cross", "tick", "slash"], play.rng)
    play.paper.blot(np.array(_fill_in_but_for_a_die(play).centre), play.pen)


def erasure_in_the_engine(play: Play) -> None:
    play.pen = PENS["pencil"]
    mark = play.hand.boxes(play.hand.engine_mark, [_fill_in_but_for_a_die(play)])
    play.write(mark, rubbed_out(play.pen, play.rng))


def clip_or_staple(play: Play) -> None:
    play.fill_in()
    play.paper.wire(_any_place(play))


def slip_of_the_pen(play: Play) -> None:
    play.fill_in()
    play.write(play.hand.slip(_free_hex(play)))


MISHAPS: dict[str, Callable[[Play], None]] = {
    mishap.__name__.replace("_", "-"): mishap
    for mishap in (
        *(pen_runs_dry, another_pen, corners_clipped, ends_by_corners, arrow, doodle, piece_buried),
        *(boxes_taken_back, engine_taken_back, engine_dotted, boxes_ringed, tallies, total_beside_the_boxes),
        *(hair, crumbs, cup_rim, splash, small_cross_on_a_piece, boxes_ruled_off),
        *(hair_in_a_gap, cup_rim_in_a_gap, erasure_in_a_gap),
        *(struck_among_sleepers, count_off_the_boxes, count_in_the_margin, splash_in_the_engine),
        *(weak_borrowed_pen, long_ticks, total_in_a_box, last_delivery_in_figures),
        *(blot_in_the_engine, erasure_in_the_engine, clip_or_staple, plan_in_a_gap, slip_of_the_pen),
    )
}
