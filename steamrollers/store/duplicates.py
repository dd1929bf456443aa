"""Add a sheet to a game so that its piece of paper counts once."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from steamrollers.model.duplicates import (
    FEW_PIECES,
    MAX_COMPARED,
    Likeness,
    have_one_ticket,
    is_from_a_corrected_pad,
    likeness,
)
from steamrollers.scorer.edits import carry_over_corrections, is_improved, with_name_and_cards
from steamrollers.scorer.marks import differences
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.written import TOTAL, with_bare_total_held, without_met_sums
from steamrollers.store.records import SavedSheet
from steamrollers.store.transaction import Change


class AddedSheet(NamedTuple):
    sheet: SavedSheet  # that now counts for the paper
    is_new: bool = True  # False if the game had as good a reading already
    replaced: tuple[SavedSheet, ...] = ()


def add_or_replace(
    change: Change,
    new: SavedSheet,
    may_replace: Callable[[SavedSheet], bool],
    retakes: SavedSheet | None = None,
) -> AddedSheet:
    """Adds a sheet, or replaces the saved sheet of the same paper. If that is uncertain, the game will ask.

    `retakes` is the sheet that the user says it replaces. A sheet without a name is given one.
    """
    removed = [sheet for sheet in change.removed if sheet.sheet]
    others = [*removed[-MAX_COMPARED:], *change.counted[-MAX_COMPARED:]]
    verdicts = {other.name: likeness(other, new) for other in others}
    same = [other for other in others if verdicts[other.name] is Likeness.SAME]
    replaceable = [sheet for sheet in same if not (sheet.is_removed or sheet.is_broken) and may_replace(sheet)]
    if retakes not in replaceable and any(sheet.sheet for sheet in replaceable):
        retakes = None  # the photo shows another player's sheet than the one named
    if retakes and _have_other_tickets(retakes, new):
        retakes = None
    old = retakes or min(replaceable, key=lambda sheet: sheet.sheet is None, default=None)
    new = replace(new, name=new.name or (change.retake_name(old) if old else change.free_name()))
    replaced = [sheet for sheet in replaceable if new.sheet and not sheet.sheet and sheet != old]
    for failed in replaced:
        change.set_removed(failed, True)

    if old:
        is_alike = verdicts.get(old.name) in (Likeness.SAME, Likeness.MAYBE)
        merged = with_corrections_of(old, new, is_alike)
        is_seen = any(other.record.photo == new.record.photo != "" for other in same)
        is_from_before = new.reading.is_unused and old.sheet and old.sheet.has_marks
        is_relearnt = old.sheet and new.sheet and is_from_a_corrected_pad(old.sheet, new.sheet)
        if not retakes and (is_from_before or not (is_relearnt or _is_better(merged, old, is_seen))):
            record_repeat(change, new, old.papers)
            return AddedSheet(old, False, tuple(replaced))
        change.set_removed(old, True)
        replaced.insert(0, old)
        new = change.put(merged)
        if is_alike or not (old.sheet and old.jpeg):  # otherwise it is plainly another paper
            new = change.put(new, **old.record.relations | {"papers": old.papers})
    elif same and not any(map(change.in_place_of, same)):
        new = change.put(new, papers=same[-1].papers)  # restoring the removed one will then swap them
    for other in others:
        new = _with_verdict(new, other, verdicts[other.name])
    return AddedSheet(change.put(new), True, tuple(replaced))


def _have_other_tickets(one: SavedSheet, other: SavedSheet) -> bool:
    return all(saved.sheet and saved.sheet.ticket for saved in (one, other)) and not have_one_ticket(one, other)


def record_repeat(change: Change, photo: SavedSheet, papers: tuple[str, ...]) -> None:
    """Records a repeated photo without a sheet file, so that saving it again changes nothing."""
    name = f"repeat-{photo.record.view_id}"
    change.fileless[name] = replace(photo.record, digest="", read={}, papers=papers)


def recheck_duplicates(change: Change, sheet: SavedSheet) -> None:
    """Compares a typed or restored sheet with the others, since no upload has done so."""
    for other in change.counted[-MAX_COMPARED:]:
        if not other.is_paper_of(sheet) and set(sheet.record.apart).isdisjoint(other.papers):
            change.put(_with_verdict(other, sheet, likeness(sheet, other)))


def _with_verdict(sheet: SavedSheet, other: SavedSheet, verdict: Likeness) -> SavedSheet:
    if verdict is Likeness.OTHER or other.is_paper_of(sheet):
        return sheet
    record = sheet.record
    if verdict is Likeness.COPY:
        return replace(sheet, record=replace(record, apart=tuple(sorted({*record.apart, *other.papers}))))
    return replace(sheet, record=replace(record, maybe=tuple(sorted({*record.maybe, *other.papers}))))


def with_corrections_of(old: SavedSheet, new: SavedSheet, is_same_paper: bool = True) -> SavedSheet:
    if not ((before := old.sheet) and (now := new.sheet)):
        return new
    if before.bare_total is not None and now.bare_total is None:  # the new marks must still add up to it
        held = replace(now, written={**(now.written or {}), TOTAL: before.bare_total})
        now = without_met_sums(with_bare_total_held(before, held))
    is_typed = old.record.failed or not old.jpeg
    if is_typed and (is_same_paper or len(before.tracks) <= FEW_PIECES):  # every typed mark is a correction
        return new.with_sheet(carry_over_corrections(Sheet(before.map, before.barriers), before, now))
    if is_same_paper:
        return new.with_sheet(carry_over_corrections(old.first_read, before, now))
    return new.with_sheet(with_name_and_cards(before, now))


def _is_better(new: SavedSheet, old: SavedSheet, is_seen: bool) -> bool:
    """A failure never replaces anything, and a photo that was seen before disputes nothing again."""
    if new.sheet is None or old.sheet is None:
        return new.sheet is not None
    return any(differences(old.sheet, new.sheet)) if is_seen else is_improved(old.sheet, new.sheet)


def merge(change: Change, older: SavedSheet, newer: SavedSheet) -> SavedSheet:
    """Replaces two photos of one paper by a new sheet. Both are kept as removed, so that this can be undone."""
    merged = replace(with_corrections_of(older, newer), name=change.retake_name(older))
    for sheet in (older, newer):
        change.set_removed(sheet, True)
    one, other = older.record, newer.record
    papers, apart = (*older.papers, *newer.papers), (*one.apart, *other.apart)
    return change.put(merged, saved_as="", papers=papers, maybe=(*one.maybe, *other.maybe), apart=apart)
