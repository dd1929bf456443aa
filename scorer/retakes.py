"""A new photo of a sheet keeps the corrections that were made to the old one."""

from dataclasses import replace

from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.marks import differences, mark_at, mark_words, with_mark, without_doubts_at
from steamrollers.scorer.places import Count, Place
from steamrollers.scorer.sheet import Sheet

CARDS = (Count("bonus"), Count("penalty"))


def carried_over(first_read: Sheet | None, old: Sheet, new: Sheet) -> Sheet:
    """`old` is `first_read` with its corrections. Where that is not known, any of its marks may be one."""
    if old.map.regions != new.map.regions:
        return with_name_and_cards(old, new)
    merged = replace(new, player=old.player or new.player)
    for doubt in new.doubts:
        mark = mark_at(new, doubt.place)
        if mark is not None and mark == mark_at(old, doubt.place) and not _is_doubted(old, doubt.place):
            merged = without_doubts_at(merged, doubt.place)
    for place in differences(old, new):
        kept, seen = mark_at(old, place), mark_at(new, place)
        if first_read:
            read = mark_at(first_read, place)
        else:
            read = kept if _is_doubted(old, place) else 0 if place in CARDS else None
        if kept == read:
            continue
        merged = without_doubts_at(with_mark(merged, place, kept), place)
        if seen != read:
            why = f"The new photo reads {mark_words(seen)} here. It was left at {mark_words(kept)}, as before."
            merged = replace(merged, doubts=(*merged.doubts, Doubt.about(place, DoubtKind.RETAKEN, why)))
    return merged


def with_name_and_cards(old: Sheet, new: Sheet) -> Sheet:
    """What belongs to the player, and so holds for another piece of paper too."""
    return replace(
        new, player=old.player or new.player, bonus=new.bonus or old.bonus, penalty=new.penalty or old.penalty
    )


def is_improved(old: Sheet, merged: Sheet) -> bool:
    """Whether the new photo surely shows something else, or leaves fewer doubts."""
    changed = [place for place in differences(old, merged) if not _is_doubted(merged, place)]
    disputes = any(doubt.kind is DoubtKind.RETAKEN and doubt not in old.doubts for doubt in merged.doubts)
    return bool(changed) or disputes or len(merged.doubts) < len(old.doubts)


def _is_doubted(sheet: Sheet, place: Place) -> bool:
    """A doubt about the whole sheet or the whole engine covers each of its marks."""
    return any(
        doubt.place == place or (mark_at(sheet, doubt.place) is None and doubt.where in ("sheet", str(place)))
        for doubt in sheet.doubts
    )
