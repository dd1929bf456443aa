"""One tap's change to a sheet.

An edit names only what it changes, and is applied to the sheet as it then is on disk. It may also say what it
expects to find there, as `was`, and then it never overwrites what someone else has changed since.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from steamrollers.scorer.doubt_data import DOUBT_KEYS
from steamrollers.scorer.doubts import Doubt
from steamrollers.scorer.json_values import MAX_COUNT
from steamrollers.scorer.marks import mark_at, mark_words, place_words, with_mark, without_doubts_at
from steamrollers.scorer.places import Count, Engine, Mark, Place
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.sheet_file import parse_sheet, sheet_to_data
from steamrollers.templates.board import COUNTS
from steamrollers.templates.errors import MalformedError, SteamrollersError
from steamrollers.templates.hexes import Edge, Hex, Piece

MAX_NAME_CHARACTERS = 80
Edit = dict[str, Any]


class ChangedSinceError(SteamrollersError):
    """An edit did not find what it expected."""


class Corrected(NamedTuple):
    sheet: Sheet
    undo: list[Edit]
    did: str = ""  # in words; empty if nothing changed


def field(edit: Mapping[str, Any], name: str, kind: type) -> Any:
    if type(edit.get(name)) is not kind:
        raise MalformedError(f"The change lacks its {name}. Reload the page and try again.")
    return edit[name]


def as_name(text: str) -> str:
    return text.encode(errors="replace").decode().strip()[:MAX_NAME_CHARACTERS].strip()


def undoing(edit: Edit, was: Mark, **opposite: object) -> Edit:
    """The step that takes an edit back, as long as what it left is still there."""
    return edit | opposite | {"was": was, "undoes": True}


def is_made_already(edit: Edit, subject: str, now: Mark, wanted: Mark) -> bool:
    """Two phones may make the same correction. Any other change since is a conflict, and raises."""
    if edit.get("was", now) == now:
        return False
    if now == wanted and not edit.get("undoes"):
        return True
    raise ChangedSinceError(f"Someone has changed {subject} since, to {mark_words(now)}.")


def corrected(sheet: Sheet, edit: Edit) -> Corrected:
    """The changed sheet is without the doubts that the change settles."""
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
            return _with_mark(
                sheet, edit, Count(name), min(max(start + field(edit, "by", int), 0), MAX_COUNT), "by"
            )
    raise MalformedError("That is not a change that a sheet can take. Reload the page and try again.")


def _with_mark(sheet: Sheet, edit: Edit, place: Place, wanted: Mark, key: str) -> Corrected:
    """`key` is the field of the edit that gives the new mark."""
    now, subject = mark_at(sheet, place), place_words(place)
    if is_made_already(edit, subject, now, wanted):
        return Corrected(sheet, [])
    changed = _checked(without_doubts_at(with_mark(sheet, place, wanted), place))
    back = int(now or 0) - int(wanted or 0) if isinstance(place, Count) else now
    settled = [{"op": "doubt", **doubt.to_data()} for doubt in sheet.doubts if place in doubt.places]
    if now != wanted:
        did = f"{subject} from {mark_words(now)} to {mark_words(wanted)}"
    else:
        did = f"{subject} confirmed" if settled else ""
    return Corrected(changed, [undoing(edit, wanted, **{key: back}), *settled], did)


def _with_name(sheet: Sheet, edit: Edit) -> Corrected:
    now, wanted = sheet.player or "", as_name(field(edit, "name", str))
    if is_made_already(edit, "the name", now, wanted):
        return Corrected(sheet, [])
    did = "" if now == wanted else f"named “{wanted}”" if wanted else "left without a name"
    return Corrected(replace(sheet, player=wanted or None), [undoing(edit, wanted, name=now)], did)


def _with_doubt(sheet: Sheet, edit: Edit) -> Corrected:
    named = {"where": field(edit, "where", str), "why": field(edit, "why", str)}
    (doubt,) = parse_sheet({"doubts": [{key: edit[key] for key in DOUBT_KEYS if key in edit} | named]}).doubts
    stored = next((other for other in sheet.doubts if other == doubt), None)
    others = tuple(other for other in sheet.doubts if other != doubt)
    is_raised = edit["op"] == "doubt"
    changed = _checked(replace(sheet, doubts=_with_raised(sheet.doubts, doubt) if is_raised else others))
    place = (doubt if is_raised else stored or doubt).place
    now, subject = mark_at(sheet, place), place_words(place)
    if is_raised or stored:
        is_made_already(edit, subject, now, None)
    undo = undoing((stored or doubt).to_data(), now, op="doubt" if stored else "confirm")
    did = "" if bool(stored) == is_raised else f"{subject} {'in doubt again' if is_raised else 'confirmed'}"
    return Corrected(changed, [undo], did)


def _with_raised(doubts: tuple[Doubt, ...], raised: Doubt) -> tuple[Doubt, ...]:
    """A doubt that corrections have partly settled is made whole again, and not added a second time."""
    parts = [doubt for doubt in doubts if doubt.why == raised.why and set(doubt.places) & set(raised.places)]
    whole = max([raised, *parts], key=lambda doubt: len(doubt.places))
    return (*(doubt for doubt in doubts if doubt not in parts), whole)


def _checked(sheet: Sheet) -> Sheet:
    """By the same checks as any sheet file."""
    return parse_sheet(sheet_to_data(sheet))
