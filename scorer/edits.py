"""One tap's change to a sheet.

An edit names only what it changes, and is applied to the sheet as it then is on disk. So two phones
never undo each other's work, and each edit's opposite is all that Undo needs.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from steamrollers.scorer.doubts import Doubt
from steamrollers.scorer.places import Count, Engine, Place
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.sheet_file import MAX_COUNT, parse_sheet, sheet_to_data
from steamrollers.templates.board import COUNTS
from steamrollers.templates.errors import MalformedError
from steamrollers.templates.hexes import Edge, Hex, Piece

MAX_NAME_CHARACTERS = 80
Edit = dict[str, Any]


def field(edit: Mapping[str, Any], name: str, kind: type) -> Any:
    if type(edit.get(name)) is not kind:
        raise MalformedError(f"The change lacks its {name}. Reload the page and try again.")
    return edit[name]


def corrected(sheet: Sheet, edit: Edit) -> tuple[Sheet, list[Edit]]:
    """The changed sheet, without the doubts that the change settles, and the edits that would undo it."""
    if edit.get("op") in ("confirm", "doubt"):
        doubt = Doubt(field(edit, "where", str), field(edit, "why", str), edit.get("kind", ""), edit.get("box"))
        return _with_doubt(sheet, doubt, edit["op"] == "doubt")
    changed, before, place = _changed(sheet, edit)
    settled = [doubt for doubt in sheet.doubts if doubt.place == place]
    changed = replace(changed, doubts=tuple(doubt for doubt in sheet.doubts if doubt not in settled))
    undo = [edit | before, *({"op": "doubt", **doubt.to_data()} for doubt in settled)]
    return parse_sheet(sheet_to_data(changed)), undo  # by the same checks as any sheet file


def _with_doubt(sheet: Sheet, doubt: Doubt, present: bool) -> tuple[Sheet, list[Edit]]:
    others = tuple(other for other in sheet.doubts if other != doubt)
    stored = next((other for other in sheet.doubts if other == doubt), None)
    undo = {"op": "doubt" if stored else "confirm", **(stored or doubt).to_data()}
    return parse_sheet(sheet_to_data(replace(sheet, doubts=others + (doubt,) * present))), [undo]


def _changed(sheet: Sheet, edit: Edit) -> tuple[Sheet, Edit, Place | None]:
    """The sheet, the fields that would change it back, and the place that changed."""
    match edit.get("op"):
        case "track":
            at, name = Hex.parse(edit.get("at")), field(edit, "piece", str)
            return (
                sheet.with_track(at, Piece.parse(name) if name else None),
                {"piece": str(sheet.tracks.get(at, ""))},
                at,
            )
        case "barrier":
            edge = Edge.parse(edit.get("edge"))
            barriers = sheet.barriers | {edge} if field(edit, "on", bool) else sheet.barriers - {edge}
            return replace(sheet, barriers=barriers), {"on": edge in sheet.barriers}, edge
        case "engine":
            die = field(edit, "die", int)
            engine = sheet.engine | {die} if field(edit, "on", bool) else sheet.engine - {die}
            return replace(sheet, engine=engine), {"on": die in sheet.engine}, Engine(die)
        case "count" if (name := edit.get("name")) in COUNTS:
            count = min(max(getattr(sheet, name) + field(edit, "by", int), 0), MAX_COUNT)
            return sheet.with_count(name, count), {"by": getattr(sheet, name) - count}, Count(name)
        case "player":
            return (
                replace(sheet, player=field(edit, "name", str)[:MAX_NAME_CHARACTERS]),
                {"name": sheet.player or ""},
                None,
            )
    raise MalformedError("That is not a change that a sheet can take. Reload the page and try again.")
