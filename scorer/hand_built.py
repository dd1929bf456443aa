"""Check a `Sheet` that a program put together, as strictly as a sheet file."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from steamrollers.scorer.doubts import Doubt
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.sheet_file import parse_sheet, sheet_to_data
from steamrollers.templates.board import Map
from steamrollers.templates.errors import IllegalError, quoted
from steamrollers.templates.hexes import Edge, Hex, Piece
from steamrollers.templates.ticket import Ticket


def checked(sheet: Sheet) -> Sheet:
    tracks = sheet.tracks
    has_its_type = {
        "map": isinstance(sheet.map, Map),
        "barriers": _holds_only(sheet.barriers, Edge),
        "tracks": isinstance(tracks, Mapping)
        and _holds_only(tracks, Hex)
        and _holds_only(tracks.values(), Piece),
        "engine": _holds_only(sheet.engine, object),
        "doubts": _holds_only(sheet.doubts, Doubt),
        "ticket": isinstance(sheet.ticket, Ticket | None),
    }
    problems = [
        f"{name}: {quoted(getattr(sheet, name))} is of the wrong type; Sheet.from_data takes names and lists"
        for name, is_right in has_its_type.items()
        if not is_right
    ]
    if problems:
        raise IllegalError("The sheet", problems)
    try:
        # What is wrong with these two may be that they cannot be sorted, or are falsy.
        data = sheet_to_data(replace(sheet, engine=frozenset())) | {
            "engine": [*sheet.engine],
            "player": sheet.player,
        }
    except (AttributeError, TypeError, ValueError) as error:
        raise IllegalError(
            "The sheet", [f"a part of it is malformed ({error}); use Sheet.from_data"]
        ) from error
    parsed = parse_sheet(data)
    if parsed.map.regions != sheet.map.regions:
        raise IllegalError("The sheet", ["map: it differs from the built-in map of that name; give it inline"])
    return parsed


def _holds_only(values: object, wanted: type) -> bool:
    if isinstance(values, str | bytes) or not isinstance(values, Collection):
        return False
    return all(isinstance(value, wanted) for value in values)
