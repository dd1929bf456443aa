"""One tap's change to a sheet.

An edit names only what it changes, and is applied to the sheet as it then is on disk. So two phones
never undo each other's work, and each edit's opposite is all that Undo needs.
"""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from scorer.sheet import Doubt, Sheet
from scorer.sheet_file import MAX_COUNT, parse_sheet, sheet_to_data
from templates.errors import MalformedError
from templates.hexes import Edge, Hex, Piece
from templates.layout import COUNTS

MAX_NAME_CHARACTERS = 80
Edit = dict[str, Any]


def field(edit: Mapping[str, Any], name: str, kind: type) -> Any:
    if type(edit.get(name)) is not kind:
        raise MalformedError(f"The change lacks its {name}. Reload the page and try again.")
    return edit[name]


def corrected(sheet: Sheet, edit: Edit) -> tuple[Sheet, list[Edit]]:
    """The changed sheet, without the doubts that the change settles, and the edits that would undo it."""
    if edit.get("op") in ("confirm", "doubt"):
        return _with_doubt(
            sheet, Doubt(field(edit, "where", str), field(edit, "why", str)), edit["op"] == "doubt"
        )
    changed, before, where = _changed(sheet, edit)
    about = f"Engine box {edit['die']}" if where == "engine" else ""
    settled = [doubt for doubt in sheet.doubts if doubt.where == where and doubt.why.startswith(about)]
    changed = replace(changed, doubts=tuple(doubt for doubt in sheet.doubts if doubt not in settled))
    undo = [edit | before, *({"op": "doubt", **asdict(doubt)} for doubt in settled)]
    return parse_sheet(sheet_to_data(changed)), undo  # by the same checks as any sheet file


def _with_doubt(sheet: Sheet, doubt: Doubt, present: bool) -> tuple[Sheet, list[Edit]]:
    others = tuple(other for other in sheet.doubts if other != doubt)
    undo = {"op": "doubt" if doubt in sheet.doubts else "confirm", **asdict(doubt)}
    return parse_sheet(sheet_to_data(replace(sheet, doubts=others + (doubt,) * present))), [undo]


def _changed(sheet: Sheet, edit: Edit) -> tuple[Sheet, Edit, str | None]:
    """The sheet, the fields that would change it back, and the place as doubts name it."""
    match edit.get("op"):
        case "track":
            at, name = Hex.parse(edit.get("at")), field(edit, "piece", str)
            return (
                sheet.with_track(at, Piece.parse(name) if name else None),
                {"piece": str(sheet.tracks.get(at, ""))},
                str(at),
            )
        case "barrier":
            edge = Edge.parse(edit.get("edge"))
            barriers = sheet.barriers | {edge} if field(edit, "on", bool) else sheet.barriers - {edge}
            return replace(sheet, barriers=barriers), {"on": edge in sheet.barriers}, str(edge)
        case "engine":
            die = field(edit, "die", int)
            engine = sheet.engine | {die} if field(edit, "on", bool) else sheet.engine - {die}
            return replace(sheet, engine=engine), {"on": die in sheet.engine}, "engine"
        case "count" if (name := edit.get("name")) in COUNTS:
            count = min(max(getattr(sheet, name) + field(edit, "by", int), 0), MAX_COUNT)
            return sheet.with_count(name, count), {"by": getattr(sheet, name) - count}, name
        case "player":
            return (
                replace(sheet, player=field(edit, "name", str)[:MAX_NAME_CHARACTERS]),
                {"name": sheet.player or ""},
                None,
            )
    raise MalformedError("That is not a change that a sheet can take. Reload the page and try again.")
