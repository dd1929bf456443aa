"""Recognise a second photo of a piece of paper, so that it counts once in its game."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from steamrollers.model.duplicates import (
    FEW_PIECES,
    MAX_COMPARED,
    SAME_INK,
    SIMILAR_INK,
    may_be_earlier,
    may_be_one_paper,
    resemble,
)
from steamrollers.scorer.edits import carry_over_corrections, is_improved, with_name_and_cards
from steamrollers.scorer.marks import differences
from steamrollers.scorer.sheet import Sheet
from steamrollers.store.records import SavedSheet
from steamrollers.store.transaction import Change


class Likeness(Enum):
    SAME = auto()
    MAYBE = auto()
    COPY = auto()  # the same marks, by another hand
    OTHER = auto()


class AddedSheet(NamedTuple):
    sheet: SavedSheet  # that now counts for the paper
    is_new: bool = True  # False if the game had as good a reading already
    replaced: tuple[SavedSheet, ...] = ()


def likeness(old: SavedSheet, new: SavedSheet) -> Likeness:
    if not (old.jpeg or new.jpeg):
        return Likeness.OTHER  # typed sheets are nobody's photo
    read = [sheet for sheet in (old.sheet, new.sheet) if sheet]
    if old.sheet and new.sheet and old.sheet.ticket and new.sheet.ticket:
        is_same = not _have_other_tickets(old, new) and may_be_one_paper(old.sheet, new.sheet)
        return Likeness.SAME if is_same else Likeness.OTHER
    looks_alike = _looks_alike(old, new)
    is_same_photo = bool(new.record.photo) and old.record.photo == new.record.photo
    is_same_view = is_same_photo and old.record.place == new.record.place
    if is_same_view and (looks_alike or len(read) < 2 or old.record.has_reading_of(new.record)):
        return Likeness.SAME
    marks_can_tell = _marks_can_tell(old) and _marks_can_tell(new)
    if not read or (marks_can_tell and not looks_alike):
        return Likeness.OTHER
    ink = _ink_likeness(old, new, read[0])
    if ink is not None and ink >= SIMILAR_INK:
        return Likeness.SAME if ink >= SAME_INK else Likeness.MAYBE
    if looks_alike:
        return Likeness.COPY if marks_can_tell and ink is not None else Likeness.MAYBE
    is_typed_over = old.sheet and old.record.failed and new.jpeg and ink is None  # perhaps only its counts
    is_begun = len(read) == 2 and not is_same_photo and may_be_earlier(*read)
    return Likeness.MAYBE if is_typed_over or is_begun else Likeness.OTHER


def _marks_can_tell(saved: SavedSheet) -> bool:
    """Whether its marks alone can identify it: it has enough track, and was read without a doubt."""
    sheet, first_read = saved.sheet, saved.first_read
    if sheet is None or saved.record.failed or len(sheet.tracks) <= FEW_PIECES:
        return False
    return not (sheet.doubts or (first_read and first_read.doubts))


def _looks_alike(old: SavedSheet, new: SavedSheet) -> bool:
    if not (now := new.sheet):
        return False
    earlier = [sheet for sheet in (old.sheet, old.first_read) if sheet]
    if _is_from_a_corrected_pad(old, new):
        earlier = [replace(sheet, map=now.map) for sheet in earlier]
    return any(resemble(sheet, now) for sheet in earlier)


def _is_from_a_corrected_pad(old: SavedSheet, new: SavedSheet) -> bool:
    """Its map differs, yet most of its cities have stayed."""
    if not (old.sheet and new.sheet) or old.sheet.map.regions == new.sheet.map.regions:
        return False
    kept_cities = old.sheet.map.cities.keys() & new.sheet.map.cities.keys()
    return not new.sheet.map.built_in and len(kept_cities) > len(new.sheet.map.cities) / 2


def _ink_likeness(old: SavedSheet, new: SavedSheet, either: Sheet) -> float | None:
    if not (old.jpeg and new.jpeg):
        return None
    from steamrollers.scanner.compare import ink_likeness
    from steamrollers.scanner.core.saved_picture import design_of_picture

    design, new_design = design_of_picture(old.jpeg, either.blank), design_of_picture(new.jpeg, either.blank)
    if not (design and new_design):
        return None
    if type(design) is not type(new_design):
        return 0
    if design.frame.picture_area != new_design.frame.picture_area:  # perhaps one pad, learnt twice
        return None
    try:
        return ink_likeness(old.jpeg.read_bytes(), new.jpeg.read_bytes(), design)
    except OSError:
        return None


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
    replaceable = [sheet for sheet in same if not sheet.is_removed and may_replace(sheet)]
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
        is_better = _is_from_a_corrected_pad(old, new) or _is_better(merged, old, is_seen)
        if not retakes and (is_from_before or not is_better):
            record_repeat(change, new, old.papers)
            return AddedSheet(old, False, tuple(replaced))
        change.set_removed(old, True)
        replaced.insert(0, old)
        new = change.put(merged)
        if is_alike or not (old.sheet and old.jpeg):  # otherwise it is plainly another paper
            new = change.put(new, papers=old.papers, maybe=old.record.maybe, apart=old.record.apart)
    elif same and not any(map(change.in_place_of, same)):
        new = change.put(new, papers=same[-1].papers)  # restoring the removed one will then swap them
    for other in others:
        new = _with_verdict(new, other, verdicts[other.name])
    return AddedSheet(change.put(new), True, tuple(replaced))


def _have_other_tickets(one: SavedSheet, other: SavedSheet) -> bool:
    tickets = (saved.sheet.ticket for saved in (one, other) if saved.sheet)
    return len({ticket.seat_key for ticket in tickets if ticket}) > 1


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
    if not (old.sheet and new.sheet):
        return new
    is_typed = old.record.failed or not old.jpeg
    if is_typed and (is_same_paper or len(old.sheet.tracks) <= FEW_PIECES):  # every typed mark is a correction
        blank = Sheet(old.sheet.map, old.sheet.barriers)
        return new.with_sheet(carry_over_corrections(blank, old.sheet, new.sheet))
    if is_same_paper:
        return new.with_sheet(carry_over_corrections(old.first_read, old.sheet, new.sheet))
    return new.with_sheet(with_name_and_cards(old.sheet, new.sheet))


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
