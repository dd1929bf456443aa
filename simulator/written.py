"""Players who write numbers, in the row of sums or in the boxes. Each habit fills in a whole sheet."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from simulator.habits import Play
from simulator.strokes import pick
from steamrollers.scorer.written import TOTAL, sums_of

CARD_POINTS = (-5, -3, -2, -1, 1, 2, 4, 10)


def _write_sums(play: Play, numbers: Mapping[str, int], spelt: Mapping[str, str] | None = None) -> None:
    play.sheet = replace(play.sheet, written={**(play.sheet.written or {}), **numbers})
    play.write(play.hand.add_up(spelt or numbers))


def all_sums(play: Play) -> None:
    play.fill_in()
    _write_sums(play, sums_of(play.sheet))


def total_alone(play: Play) -> None:
    play.fill_in()
    _write_sums(play, {TOTAL: sums_of(play.sheet)[TOTAL]})


def signs_and_dashes(play: Play) -> None:
    play.fill_in()
    sums = sums_of(play.sheet)
    spelt = {name: format(n, "+" if name == "cards" else "") if n else "-" for name, n in sums.items()}
    _write_sums(play, sums, spelt)


def total_corrected(play: Play) -> None:
    play.fill_in()
    parts = sums_of(play.sheet)
    total = parts.pop(TOTAL)
    _write_sums(play, parts)
    play.write(play.hand.writing.corrected(str(total + 2), str(total), play.hand.room_for(TOTAL)))
    play.sheet = replace(play.sheet, written=parts | {TOTAL: total})


def added_wrongly(play: Play) -> None:
    play.fill_in()
    sums = sums_of(play.sheet)
    _write_sums(play, sums | {TOTAL: sums[TOTAL] + pick([-2, -1, 1, 10], play.rng)})


def cards_in_the_sums(play: Play) -> None:
    play.fill_in(replace(play.sheet, bonus=0, penalty=0))
    points = pick(CARD_POINTS, play.rng)
    play.sheet = replace(play.sheet, bonus=max(points, 0), penalty=max(-points, 0))
    _write_sums(play, pick([sums_of(play.sheet), {"cards": points}], play.rng))


def deliveries_in_the_sums(play: Play) -> None:
    play.fill_in(replace(play.sheet, deliveries=0))
    _write_sums(play, sums_of(play.sheet))


def nought_in_a_box(play: Play) -> None:
    play.hand.mark, play.sheet = "cross", replace(play.sheet, bonus=0, penalty=0)
    play.fill_in()
    play.write(play.hand.number(0, play.hand.frame.boxes[pick(["bonus", "penalty"], play.rng)][0]))


def telephone_number(play: Play) -> None:
    play.sheet = replace(play.sheet, deliveries=play.sheet.deliveries or 1, bonus=play.sheet.bonus or 1)
    play.fill_in()
    row, digits = play.hand.frame.notes, "".join(map(str, play.rng.integers(10, size=10)))
    play.write(play.hand.writing.write(digits, row.split(3, 0)[play.rng.integers(3)].grown(-1)))


def miscounted(play: Play) -> None:
    """A link or a town too many, which goes into the total."""
    play.fill_in()
    sums, name = sums_of(play.sheet), pick(["links", "towns"], play.rng)
    _write_sums(play, sums | {name: sums[name] + 1, TOTAL: sums[TOTAL] + 1})


def points_in_boxes(play: Play) -> None:
    points = play.rng.integers(1, 7, play.rng.integers(3, 9)).tolist()
    play.fill_in(replace(play.sheet, deliveries=0))
    play.sheet = replace(play.sheet, deliveries=sum(points))
    boxes = zip(points, play.hand.frame.boxes["deliveries"], strict=False)
    play.write([stroke for value, box in boxes for stroke in play.hand.number(value, box)])


def cards_in_a_box(play: Play) -> None:
    name, points = pick(["bonus", "penalty"], play.rng), int(play.rng.integers(2, 10))
    play.fill_in(play.sheet.with_count(name, 0))
    play.sheet = play.sheet.with_count(name, points)
    play.write(play.hand.number(points, play.hand.frame.boxes[name][0]))


# Those that must be read without a doubt, and those for which a doubt is right.
_PLAIN = (
    *(all_sums, total_alone, signs_and_dashes, total_corrected, added_wrongly, cards_in_the_sums),
    *(deliveries_in_the_sums, telephone_number),
)
_DOUBTFUL = (miscounted, points_in_boxes, cards_in_a_box, nought_in_a_box)
WRITTEN: dict[str, Callable[[Play], None]] = {
    habit.__name__.replace("_", "-"): habit for habit in _PLAIN + _DOUBTFUL
}
DOUBTFUL_WRITING = tuple(name for name, habit in WRITTEN.items() if habit in _DOUBTFUL)
