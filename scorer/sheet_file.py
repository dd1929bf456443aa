"""Sheet files: read, checked and written."""

import json
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from steamrollers.scorer.doubt_data import parse_doubts
from steamrollers.scorer.json_values import MAX_COUNT, text_of, whole
from steamrollers.scorer.sheet import Failure, Outcome, Sheet
from steamrollers.scorer.ticket_data import parse_ticket, ticket_to_data
from steamrollers.templates.board import COUNTS, DIE_FACES, Map
from steamrollers.templates.errors import IllegalError, MalformedError, SteamrollersError, quoted
from steamrollers.templates.hexes import Hex, Piece
from steamrollers.templates.map_file import (
    BUILT_IN_MAPS,
    built_in_map,
    map_to_data,
    names,
    parse_barriers,
    parse_map,
)
from steamrollers.templates.text_file import Problems, decode_text, read_text

SHEET_FORMAT = 1
MAX_DEPTH = 20
KEYS = ("format", "map", "barriers", "tracks", "engine", *COUNTS, "player", "ticket", "doubts")
FAILED_KEY = "failed"  # a saved stand-in for a photo that could not be read


def load_sheet(path: str | Path) -> Sheet:
    return parse_sheet(parse_json(read_text(Path(path))))


def parse_outcome(content: bytes) -> Outcome:
    """A sheet file's bytes as its sheet, or as what is wrong with them."""
    try:
        return parse_sheet(parse_json(decode_text(content)))
    except SteamrollersError as error:
        return Failure(str(error))


def parse_json(text: str) -> object:
    if not text.strip():
        raise MalformedError("The file is empty. Restore it, or save the sheet again.")
    too_deep = MalformedError(
        f"Its brackets nest past the limit of {MAX_DEPTH} deep. Check that it is a sheet file."
    )
    try:
        data = json.loads(text, object_pairs_hook=_with_repeats)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise MalformedError(f"This is not valid JSON ({error.msg}: {place}). Correct it there.") from None
    except ValueError:
        raise MalformedError(
            "It holds a number thousands of digits long. Check that it is a sheet file."
        ) from None
    level = [data]
    for _ in range(MAX_DEPTH):
        nested = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        level = [inner for values in nested for inner in values]
    if level:
        raise too_deep
    return data


def _with_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """JSON would keep only the last of two equal keys. Padded apart, both reach the checks, which name them."""
    seen: Counter[str] = Counter()
    table = {}
    for key, value in pairs:
        table[key + " " * min(seen[key], 1)] = value
        seen[key] += 1
    return table


def parse_sheet(data: object) -> Sheet:
    if not isinstance(data, Mapping):
        raise MalformedError('This is not a sheet file. Give an object such as {"deliveries": 13}.')
    if isinstance(data.get(FAILED_KEY), str):
        raise SteamrollersError(data[FAILED_KEY])
    problems = Problems()
    keys = problems.table("sheet", dict(data), KEYS)
    _check_format(keys.get("format", SHEET_FORMAT), problems)
    board = _map(keys.get("map", BUILT_IN_MAPS[0]), problems)
    barriers = parse_barriers(
        "barriers", keys.get("barriers", []), board.region_of if board else None, problems
    )
    tracks = _tracks(keys.get("tracks", {}), board, problems)
    engine = _engine(keys.get("engine", []), problems)
    deliveries, bonus, penalty = (_count(name, keys.get(name, 0), problems) for name in COUNTS)
    player = _player(keys.get("player"), problems)
    doubts = parse_doubts(keys.get("doubts", []), problems)
    ticket = parse_ticket(keys.get("ticket"), problems)
    if problems or board is None:
        raise IllegalError("The sheet", problems)
    return Sheet(board, barriers, tracks, engine, deliveries, bonus, penalty, player, doubts, ticket)


def sheet_to_data(sheet: Sheet) -> dict[str, Any]:
    data = {
        "format": SHEET_FORMAT,
        "map": sheet.map.name if sheet.map.built_in else map_to_data(sheet.map),
        "barriers": names(sheet.barriers),
        "tracks": {str(at): str(piece) for at, piece in sorted(sheet.tracks.items())},
        "engine": sorted(sheet.engine),
        **{name: getattr(sheet, name) for name in COUNTS},
    }
    if sheet.player:
        data["player"] = sheet.player
    if sheet.ticket:
        data["ticket"] = ticket_to_data(sheet.ticket)
    if sheet.doubts:
        data["doubts"] = [doubt.to_data() for doubt in sheet.doubts]
    return data


def outcome_bytes(outcome: Outcome) -> bytes:
    """The inverse of `parse_outcome`."""
    data = (
        {"format": SHEET_FORMAT, FAILED_KEY: outcome.why}
        if isinstance(outcome, Failure)
        else sheet_to_data(outcome)
    )
    return file_text(data).encode(errors="replace")


def file_text(data: dict[str, Any]) -> str:
    """A key to a line and a doubt to a line, which is easy to correct by hand."""

    def shown(key: str, value: Any) -> str:
        if key == "doubts":
            return "[\n" + ",\n".join(f"    {shown('', doubt)}" for doubt in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return "{\n" + ",\n".join(f'  "{key}": {shown(key, value)}' for key, value in data.items()) + "\n}\n"


def _check_format(value: object, problems: Problems) -> None:
    number = whole(value)
    if number is not None and number > SHEET_FORMAT:
        problems.append(f"format: {quoted(number)} is newer than this release reads; upgrade steamrollers")
    elif number != SHEET_FORMAT:
        problems.append(f"format: expected {SHEET_FORMAT}, not {quoted(value)}")


def _map(value: object, problems: Problems) -> Map | None:
    if isinstance(value, str) and value.strip().lower() in BUILT_IN_MAPS:
        return built_in_map(value.strip().lower())
    if not isinstance(value, dict):
        problems.append(
            f"map: {quoted(value)} is unknown; use {', '.join(BUILT_IN_MAPS)} or a whole map inline"
        )
        return None
    try:
        return parse_map(value)
    except IllegalError as error:
        problems.extend(f"map, {problem}" for problem in error.problems)
        return None


def _tracks(value: object, board: Map | None, problems: Problems) -> dict[Hex, Piece]:
    if not isinstance(value, dict):
        problems.append(f'tracks: expected hexes with pieces, such as {{"B2": "N-SE"}}, not {quoted(value)}')
        return {}
    tracks: dict[Hex, Piece] = {}
    for name, sides in value.items():
        at = problems.parsed("tracks", Hex.parse, name)
        piece = problems.parsed(f"tracks, {at or quoted(name)}", Piece.parse, sides)
        if at and board and at not in board.region_of:
            problems.append(f"tracks: {at} is not on the map")
        elif at and board and at in board.cities:
            problems.append(f"tracks: {at} is a city, and cities take no track")
        elif at in tracks:
            problems.append(f"tracks: {at} is given twice; a hex holds one piece")
        elif at and piece:
            tracks[at] = piece
    return tracks


def _engine(value: object, problems: Problems) -> frozenset[int]:
    marked: set[int] = set()
    for entry in problems.items("engine", value):
        if (die := whole(entry)) is None or die not in DIE_FACES:
            problems.append(f"engine: {quoted(entry)} is not a box; list the marked ones, from 1 to 6")
        elif die in marked:
            problems.append(f"engine: box {die} is given twice")
        else:
            marked.add(die)
    return frozenset(marked)


def _count(name: str, value: object, problems: Problems) -> int:
    count = whole(value)
    if count is None or not 0 <= count <= MAX_COUNT:
        problems.append(f"{name}: expected a whole number from 0 to {MAX_COUNT}, not {quoted(value)}")
    return count or 0


def _player(value: object, problems: Problems) -> str | None:
    if isinstance(value, str):
        return text_of(value).strip() or None
    if value is not None:
        problems.append(f"player: expected a name in quotes, not {quoted(value)}")
    return None
