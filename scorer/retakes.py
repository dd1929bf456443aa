"""A new photo of a sheet keeps the corrections that were made to the old one."""

from dataclasses import replace

from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.marks import differences, mark_at, mark_words, with_mark, without_doubts_at
from steamrollers.scorer.places import Count, Mark, Place
from steamrollers.scorer.sheet import Sheet

CARDS = (Count("bonus"), Count("penalty"))


def carried_over(first_read: Sheet | None, old: Sheet, new: Sheet) -> Sheet:
    """`old` is `first_read` with its corrections. Where that is not known, any of its marks may be one.

    Marks are added to paper, and seldom leave it. One that the new photo lacks is kept, with a doubt.
    """
    if old.map.regions != new.map.regions:
        return with_name_and_cards(old, new)
    merged = _with_owner(old, new)
    for place in _doubted_places(new):
        mark = mark_at(new, place)
        if mark is not None and mark == mark_at(old, place) and not _is_doubted(old, place):
            merged = without_doubts_at(merged, place)
    for place in differences(old, new):
        kept, seen = mark_at(old, place), mark_at(new, place)
        read = _as_first_read(first_read, old, place)
        if kept != read:
            is_disputed = seen != read
        elif _is_doubted(old, place) or _is_added(kept, seen):
            continue
        else:
            is_disputed = not _is_doubted(new, place)
        merged = without_doubts_at(with_mark(merged, place, kept), place)
        if is_disputed:
            why = f"The new photo reads {mark_words(seen)} here. It was left at {mark_words(kept)}, as before."
            dispute = Doubt.covering([place], DoubtKind.RETAKEN, why, {place: [seen]})
            merged = replace(merged, doubts=(*merged.doubts, dispute))
    return merged


def _as_first_read(first_read: Sheet | None, old: Sheet, place: Place) -> Mark:
    if first_read:
        return mark_at(first_read, place)
    if _is_doubted(old, place):  # a correction would have settled it
        return mark_at(old, place)
    return 0 if place in CARDS else None


def _is_added(before: Mark, now: Mark) -> bool:
    return not before or (isinstance(before, int) and isinstance(now, int) and now > before)


def with_name_and_cards(old: Sheet, new: Sheet) -> Sheet:
    """What belongs to the player, and so holds for another piece of paper too."""
    return replace(_with_owner(old, new), bonus=new.bonus or old.bonus, penalty=new.penalty or old.penalty)


def _with_owner(old: Sheet, new: Sheet) -> Sheet:
    return replace(new, player=old.player or new.player, ticket=new.ticket or old.ticket)


def is_improved(old: Sheet, merged: Sheet) -> bool:
    """Whether the new photo shows more, disputes a mark, or leaves fewer doubts."""
    disputes = any(doubt.kind is DoubtKind.RETAKEN and doubt not in old.doubts for doubt in merged.doubts)
    return any(differences(old, merged)) or disputes or len(_doubted_places(merged)) < len(_doubted_places(old))


def _is_doubted(sheet: Sheet, place: Place) -> bool:
    """A doubt about the whole sheet or the whole engine covers each of its marks."""
    return any(
        doubted == place or (mark_at(sheet, doubted) is None and str(doubted) in ("sheet", str(place)))
        for doubted in _doubted_places(sheet)
    )


def _doubted_places(sheet: Sheet) -> list[Place]:
    return [place for doubt in sheet.doubts for place in doubt.places]
