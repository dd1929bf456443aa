"""Use the row of sums as a second witness: it supplies counts, settles doubts, and raises its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from steamrollers.i18n import Message
from steamrollers.messages import DoubtMsg
from steamrollers.scanner.read.numbers import Readings
from steamrollers.scanner.read.questions import Rivals
from steamrollers.scanner.read.sums import RowOfSums, read_sums
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.marks import mark_at, with_mark, without_doubts_at
from steamrollers.scorer.places import Count, Engine, Mark, Place, WholeSheet
from steamrollers.scorer.ranges import possible_marks
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.written import (
    PARTS,
    TOTAL,
    differing,
    field_of,
    in_words,
    is_added_wrongly,
    legible,
    players_count,
    sums_of,
)

BOXES_OF = {"deliveries": (Count("deliveries"),), "cards": (Count("bonus"), Count("penalty"))}
MOST_IN = {Count("deliveries"): 60, Count("bonus"): 15, Count("penalty"): 10}  # as our sheet has boxes
RULED_OUT = 0.05  # a number's chance by its ink, against that of the one which was read


def with_sums(sheet: Sheet, readings: Mapping[str, Readings], runners_up: Rivals) -> Sheet:
    """`runners_up` are the other readings of places that are not in doubt."""
    unmarked = [name for name, rows in BOXES_OF.items() if not any(mark_at(sheet, row) for row in rows)]
    row = read_sums(readings, sums_of(sheet), unmarked)
    sheet = replace(sheet, written=row.written)
    for name in unmarked:
        if count := players_count(sheet, name):
            sheet = with_mark(sheet, *count)
        elif row.may_hold_points(name):
            sheet = _with_unclear_count(sheet, name, row.probable(name))
    if sheet.bare_total not in (None, sums_of(replace(sheet, written=None))[TOTAL]):
        why = DoubtMsg.TOTAL_ALONE(field=TOTAL, wrote=sheet.bare_total)
        return sheet.with_doubts(Doubt.covering([WholeSheet()], DoubtKind.SUM, why, {}))
    for place in list(_borne_out(sheet, row)):
        sheet = without_doubts_at(sheet, place)
    return _with_differences(sheet, row, unmarked, runners_up)


def _with_unclear_count(sheet: Sheet, name: str, probable: int | None) -> Sheet:
    why = DoubtMsg.SUM_UNREADABLE(field=name)
    if count := _count_for(sheet, name, probable):
        sheet, why = with_mark(sheet, *count), DoubtMsg.SUM_GUESSED(field=name, read=probable)
    one_fewer = {row: max(0, getattr(sheet, row.name) - 1) for row in BOXES_OF[name]}  # for `_borne_out`
    any_count: Rivals = {row: sorted({0, fewer, MOST_IN[row]}) for row, fewer in one_fewer.items()}
    return sheet.with_doubts(Doubt.covering(BOXES_OF[name], DoubtKind.UNEXPLAINED, why, any_count))


def _borne_out(sheet: Sheet, row: RowOfSums) -> Iterator[Place]:
    """Doubted places where every other reading would break with a number that agrees.

    A reading that would score the same stays in doubt, since the sums say nothing of it.
    """
    differences = differing(sheet)
    agreeing = {name: number for name, number in legible(sheet).items() if name not in differences}
    if len(sheet.doubts) > 1:  # two errors could cancel out
        agreeing.pop(TOTAL, None)

    def is_ruled_out(place: Place, mark: Mark) -> bool:
        sums, ink = sums_of(with_mark(sheet, place, mark)), row.ink
        return any(ink[name].get(sums[name], 0) < RULED_OUT * ink[name][now] for name, now in agreeing.items())

    illegal = {place for doubt in sheet.doubts if doubt.kind is DoubtKind.DOUBLED for place in doubt.places}
    for place, marks in possible_marks(sheet, sheet.doubts).items() if agreeing else ():
        now = mark_at(sheet, place)
        others = (marks | {int(now or 0) + 1} if isinstance(place, Count) else marks) - {now}
        if others and place not in illegal and all(is_ruled_out(place, mark) for mark in others):
            yield place


def _with_differences(sheet: Sheet, row: RowOfSums, unmarked: Sequence[str], runners_up: Rivals) -> Sheet:
    """The total is asked about only if no part accounts for it."""
    counted, differences = sums_of(sheet), differing(sheet)
    unlike = [name for name in counted if name in differences or row.rules_out(name, counted[name])]
    asked = {doubt.place for doubt in sheet.doubts}
    unlike = [name for name in unlike if name in legible(sheet) or asked.isdisjoint(BOXES_OF.get(name, ()))]
    # A count that is not nought and stands only in the sums proves nothing by agreeing with itself.
    unproven = [name for name in unmarked if legible(sheet).get(name) != 0]
    if unproven and row.written.get(TOTAL, 0) is None and row.seems_unlike(TOTAL, counted[TOTAL]):
        unlike = [*dict.fromkeys([*unlike, TOTAL])]
    is_explained = (is_added_wrongly(sheet) and not unproven) or any(map(field_of, sheet.doubts))
    names = [name for name in unlike if name in PARTS] or ([] if is_explained else unlike)
    possible = possible_marks(sheet, sheet.doubts)
    doubts = [_difference(sheet, name, unproven, possible, runners_up) for name in names]
    for doubt in doubts:  # it takes the place of a vaguer one
        if doubt.could_be and doubt.place != WholeSheet():
            sheet = without_doubts_at(sheet, doubt.place)
    # One hex may explain both the links and the towns.
    once = {doubt.id if doubt.place == WholeSheet() else doubt.place: doubt for doubt in reversed(doubts)}
    return sheet.with_doubts(*reversed(once.values()))


def _difference(
    sheet: Sheet, name: str, unproven: Sequence[str], possible: Mapping[Place, set[Mark]], runners_up: Rivals
) -> Doubt:
    def doubt(places: Sequence[Place], why: Message, *explanations: tuple[Place, Mark]) -> Doubt:
        could_be = {
            place: sorted({*possible.get(place, ()), mark} - {mark_at(sheet, place)}, key=str)
            for place, mark in explanations
        }
        return Doubt.covering(places, DoubtKind.SUM, why(field=name), could_be)

    read, elsewhere = sums_of(sheet)[name], Engine() if name == "engine" else WholeSheet()
    if (wrote := legible(sheet).get(name)) is None:
        return doubt([elsewhere], DoubtMsg.SUM_UNCLEAR(read=read))
    why = DoubtMsg.SUM_DIFFERS(wrote=in_words(name, wrote), read=read)
    if count := players_count(sheet, name):
        return doubt([count[0], *(row for row in BOXES_OF[name] if mark_at(sheet, row))], why, count)
    others = differing(sheet).keys() - {name}
    for place, marks in (*possible.items(), *runners_up.items()):
        for mark in sorted(marks, key=str):
            if differing(with_mark(sheet, place, mark)).keys() <= others:
                return doubt([place], DoubtMsg.SUM_EXPLAINED(difference=why, other=mark), (place, mark))
    rests = ((own, sums_of(sheet)[own] + wrote - read) for own in unproven if name == TOTAL)
    counts = [count for own, rest in rests if (count := _count_for(sheet, own, rest))][:1]
    return doubt([elsewhere, *(place for place, _ in counts)], why, *counts)


def _count_for(sheet: Sheet, name: str, number: int | None) -> tuple[Count, int] | None:
    return players_count(replace(sheet, written={name: number}), name)
