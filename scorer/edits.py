"""Corrections to a sheet: one tap's edit, and carrying all of them over to a new photo.

An edit names only what it changes, and is applied to the sheet as it then is on disk. It may also say what it
expects to find there, as `was`, and then it never overwrites what someone else has changed since.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from steamrollers.exceptions import ConflictError, MalformedError
from steamrollers.i18n import Message, Text
from steamrollers.messages import DoubtMsg, EditMsg
from steamrollers.scorer.doubts import DOUBT_KEYS, Doubt, DoubtKind
from steamrollers.scorer.marks import differences, mark_at, place_name, with_mark, without_doubts_at
from steamrollers.scorer.places import Count, Engine, Mark, Place
from steamrollers.scorer.sheet import Sheet, parse_sheet, sheet_to_data
from steamrollers.scorer.written import TOTAL, field_of, legible, with_bare_total_held, without_met_sums
from steamrollers.templates.board import COUNTS, MAX_COUNT
from steamrollers.templates.hexes import Edge, Hex, Piece
from steamrollers.templates.text_file import valid_unicode

MAX_NAME_CHARACTERS = 80
Edit = dict[str, Any]
CARDS = (Count("bonus"), Count("penalty"))


class Corrected(NamedTuple):
    sheet: Sheet
    undo: list[Edit]
    did: Message | None = None  # still to be given its `sheet`; None if nothing changed


def field(edit: Mapping[str, Any], name: str, kind: type) -> Any:
    if type(edit.get(name)) is not kind:
        raise MalformedError(EditMsg.KEY_MISSING(key=name))
    return edit[name]


def as_name(text: str) -> str:
    return valid_unicode(text).strip()[:MAX_NAME_CHARACTERS].strip()


def undo_edit(edit: Edit, was: Mark, **opposite: object) -> Edit:
    """The edit that reverses this one. It applies only while the place still holds `was`."""
    return edit | opposite | {"was": was, "undoes": True}


def is_already_applied(edit: Edit, subject: Text, now: Mark, wanted: Mark) -> bool:
    """Two phones may make the same correction. Any other change since is a conflict, and raises."""
    if edit.get("was", now) == now:
        return False
    if now == wanted and not edit.get("undoes"):
        return True
    raise ConflictError(EditMsg.CHANGED_SINCE(subject=subject, now=now))


def apply_edit(sheet: Sheet, edit: Edit) -> Corrected:
    """Applies the edit, and removes the doubts that it settles."""
    match edit.get("op"):
        case "confirm" | "doubt":
            return _with_doubt(sheet, edit)
        case "player":
            return _with_name(sheet, edit)
        case "track":
            name = field(edit, "piece", str)
            return _with_mark(sheet, edit, Hex.parse(edit.get("at")), name and str(Piece.parse(name)), "piece")
        case "barrier":
            return _with_mark(sheet, edit, Edge.parse(edit.get("edge")), field(edit, "on", bool), "on")
        case "engine":
            return _with_mark(sheet, edit, Engine(field(edit, "die", int)), field(edit, "on", bool), "on")
        case "count" if (name := edit.get("name")) in COUNTS:
            start = field(edit, "was", int) if "was" in edit else getattr(sheet, name)
            count = min(max(start + field(edit, "by", int), 0), MAX_COUNT)
            return _with_mark(sheet, edit, Count(name), count, "by")
        case "set_count" if (name := edit.get("name")) in COUNTS:
            return _with_mark(sheet, edit, Count(name), field(edit, "to", int), "to")
        case "total":
            return _with_total(sheet, edit)
    raise MalformedError(EditMsg.UNKNOWN)


def _with_mark(sheet: Sheet, edit: Edit, place: Place, wanted: Mark, key: str) -> Corrected:
    """`key` is the field of the edit that gives the new mark."""
    now, subject = mark_at(sheet, place), place_name(place)
    if is_already_applied(edit, subject, now, wanted):
        return Corrected(sheet, [])
    changed = _revalidated(without_doubts_at(with_mark(sheet, place, wanted), place))
    changed = without_met_sums(with_bare_total_held(sheet, changed))
    back = int(now or 0) - int(wanted or 0) if key == "by" else now
    settled = _raising([each for each in sheet.doubts if place in each.places or each not in changed.doubts])
    did = EditMsg.CONFIRMED(place=subject) if settled else None
    if now != wanted:
        did = EditMsg.MARK_CHANGED(place=subject, old=now, new=wanted)
    return Corrected(changed, [undo_edit(edit, wanted, **{key: back}), *settled], did)


def _raising(doubts: list[Doubt]) -> list[Edit]:
    return [{"op": "doubt", **doubt.to_data()} for doubt in doubts]


def typed_total(text: str) -> int:
    if not (number := re.fullmatch(r"\s*([-+−–]?)\s*(\d{1,9})\s*", text)) or int(number[2]) > MAX_COUNT:
        raise MalformedError(EditMsg.BAD_TOTAL(limit=MAX_COUNT))
    return int(number[2]) * (1 if number[1] in ("", "+") else -1)


def _with_total(sheet: Sheet, edit: Edit) -> Corrected:
    """The player's own total, as typed. Without any text, it is cleared."""
    text = field(edit, TOTAL, str).strip()
    total = {TOTAL: typed_total(text)} if text else {}
    now, wanted = str(legible(sheet).get(TOTAL, "")), str(total.get(TOTAL, ""))
    if is_already_applied(edit, EditMsg.THE_TOTAL, now, wanted) or now == wanted:
        return Corrected(sheet, [])
    parts = {name: number for name, number in (sheet.written or {}).items() if name != TOTAL}
    outdated = [doubt for doubt in sheet.doubts if field_of(doubt) == TOTAL and doubt.where == "sheet"]
    doubts = tuple(doubt for doubt in sheet.doubts if doubt not in outdated)
    did = EditMsg.TOTAL_SET(total=wanted) if total else EditMsg.TOTAL_CLEARED
    undo = [undo_edit(edit, wanted, total=now), *_raising(outdated)]
    return Corrected(replace(sheet, written=parts | total or None, doubts=doubts), undo, did)


def _with_name(sheet: Sheet, edit: Edit) -> Corrected:
    now, wanted = sheet.player or "", as_name(field(edit, "name", str))
    if is_already_applied(edit, EditMsg.THE_NAME, now, wanted):
        return Corrected(sheet, [])
    did = EditMsg.NAMED(name=wanted) if wanted else EditMsg.UNNAMED
    undo = undo_edit(edit, wanted, name=now)
    return Corrected(replace(sheet, player=wanted or None), [undo], None if now == wanted else did)


def _with_doubt(sheet: Sheet, edit: Edit) -> Corrected:
    is_raised = edit["op"] == "doubt"
    is_by_id = "id" in edit and "why" not in edit and not is_raised
    why = "" if is_by_id else field(edit, "why", str)
    keys = {key: edit[key] for key in DOUBT_KEYS if key in edit}
    (doubt,) = parse_sheet({"doubts": [keys | {"where": field(edit, "where", str), "why": why}]}).doubts
    here = (other for other in sheet.doubts if other.where == doubt.where)
    named = [other for other in here if (other.id == doubt.id if is_by_id else _say_the_same(other, doubt))]
    stored, others = next(iter(named), None), tuple(other for other in sheet.doubts if other not in named)
    doubts = _with_doubt_restored(sheet.doubts, doubt) if is_raised else others
    changed = _revalidated(replace(sheet, doubts=doubts))
    place = (doubt if is_raised else stored or doubt).place
    now, subject = mark_at(sheet, place), place_name(place)
    if is_raised or stored:
        is_already_applied(edit, subject, now, None)
    undo = undo_edit((stored or doubt).to_data(), now, op="doubt" if stored else "confirm")
    did = EditMsg.DOUBTED if is_raised else EditMsg.CONFIRMED
    return Corrected(changed, [undo], None if bool(stored) == is_raised else did(place=subject))


def _say_the_same(one: Doubt, other: Doubt) -> bool:
    """An edit may name a doubt by the words that its sender was shown."""
    return one.message == other.message or one.why == other.why


def _with_doubt_restored(doubts: tuple[Doubt, ...], raised: Doubt) -> tuple[Doubt, ...]:
    """Adds a doubt. If part of it is still there after corrections, that part is replaced."""
    parts = [old for old in doubts if _say_the_same(old, raised) and set(old.places) & set(raised.places)]
    whole = max([raised, *parts], key=lambda doubt: len(doubt.places))
    return (*(old for old in doubts if old not in parts), whole)


def _revalidated(sheet: Sheet) -> Sheet:
    """Runs an edited sheet through the checks of a sheet file."""
    return parse_sheet(sheet_to_data(sheet))


def carry_over_corrections(first_read: Sheet | None, old: Sheet, new: Sheet) -> Sheet:
    """Applies the old photo's corrections, which are where `old` differs from `first_read`, to `new`.

    Without `first_read`, any mark may be a correction. A mark that the new photo lacks is kept, with a doubt.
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
            why = DoubtMsg.RETAKE_DIFFERS(seen=seen, kept=kept)
            dispute = Doubt.covering([place], DoubtKind.RETAKEN, why, {place: [seen]})
            merged = merged.with_doubts(dispute)
    # The old photo cannot vouch for a count against a number that was written since.
    since = {name for name, _ in (new.written or {}).items() - (old.written or {}).items()}
    reopened = [doubt for doubt in new.doubts if field_of(doubt) in since and doubt not in merged.doubts]
    return without_met_sums(merged.with_doubts(*reopened))


def _as_first_read(first_read: Sheet | None, old: Sheet, place: Place) -> Mark:
    if first_read:
        return mark_at(first_read, place)
    if _is_doubted(old, place):  # a correction would have settled it
        return mark_at(old, place)
    return 0 if place in CARDS else None


def _is_added(before: Mark, now: Mark) -> bool:
    return not before or (isinstance(before, int) and isinstance(now, int) and now > before)


def with_name_and_cards(old: Sheet, new: Sheet) -> Sheet:
    """Copies only the name, ticket and cards, which also apply when the new photo shows another paper."""
    return replace(_with_owner(old, new), bonus=new.bonus or old.bonus, penalty=new.penalty or old.penalty)


def _with_owner(old: Sheet, new: Sheet) -> Sheet:
    return replace(new, player=old.player or new.player, ticket=new.ticket or old.ticket)


def is_improved(old: Sheet, merged: Sheet) -> bool:
    """Whether the new photo shows more, disputes a mark, or leaves fewer doubts."""
    disputes = any(doubt.kind is DoubtKind.RETAKEN and doubt not in old.doubts for doubt in merged.doubts)
    shows_more = any(differences(old, merged)) or not legible(merged).items() <= legible(old).items()
    return shows_more or disputes or len(_doubted_places(merged)) < len(_doubted_places(old))


def _is_doubted(sheet: Sheet, place: Place) -> bool:
    """A doubt about the whole sheet or the whole engine covers each of its marks."""
    return any(
        doubted == place or (mark_at(sheet, doubted) is None and str(doubted) in ("sheet", str(place)))
        for doubted in _doubted_places(sheet)
    )


def _doubted_places(sheet: Sheet) -> list[Place]:
    return [place for doubt in sheet.doubts for place in doubt.places]
