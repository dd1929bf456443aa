"""One player's finished sheet, or why there is none; and its file: read, checked and written."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from steamrollers.exceptions import MalformedError, SteamrollersError, ValidationError, quoted
from steamrollers.i18n import ENGLISH, Text, text_from_data, text_to_data, using_translations
from steamrollers.messages import FormatMsg
from steamrollers.migrations import upgrade_failure
from steamrollers.scorer.doubts import Doubt, parse_doubts
from steamrollers.templates.board import COUNTS, DIE_FACES, MAX_COUNT, SUMS, Barriers, Blank, Map
from steamrollers.templates.hexes import Edge, Hex, Piece
from steamrollers.templates.map_file import BUILT_IN_MAPS, map_to_data, names, parse_barriers, parse_sheet_map
from steamrollers.templates.text_file import Problems, as_int, decode_text, read_text, valid_unicode
from steamrollers.templates.ticket import Ticket, parse_ticket, ticket_to_data

SHEET_FORMAT = 1
KEYS = ("format", "map", "barriers", "tracks", "engine", *COUNTS, "written", "player", "ticket", "doubts")
FAILED_KEY = "failed"  # a saved stand-in for a photo that could not be read
MAX_DEPTH = 20


@dataclass(frozen=True)
class Sheet:
    map: Map
    barriers: Barriers = frozenset()
    tracks: Mapping[Hex, Piece] = field(default_factory=dict)
    engine: frozenset[int] = frozenset()
    deliveries: int = 0
    bonus: int = 0
    penalty: int = 0
    player: str | None = None
    doubts: tuple[Doubt, ...] = ()
    ticket: Ticket | None = None
    written: Mapping[str, int | None] | None = None  # its row of sums, if it has one; None is illegible

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Sheet":
        """Check a sheet file's keys, and build the sheet. The error names every problem."""
        return parse_sheet(data)

    def to_data(self) -> dict[str, Any]:
        """The sheet as a sheet file's keys: the inverse of `from_data`."""
        return sheet_to_data(validated(self))

    @property
    def blank(self) -> Blank:
        return Blank(self.map, self.barriers)

    @property
    def power(self) -> int:
        return len(self.engine)

    @property
    def has_marks(self) -> bool:
        """Inked barriers do not count, since they are drawn before the game."""
        counts = self.deliveries or self.bonus or self.penalty
        return bool(self.tracks or self.engine or counts or self.bare_total is not None)

    @property
    def bare_total(self) -> int | None:
        """A written total with nothing to check it against, which is then the score. An engine breaks ties."""
        if not self.written or self.tracks or self.deliveries:
            return None
        has_parts = any(self.written.get(name) is not None for name in ("deliveries", "links", "towns"))
        return None if has_parts else self.written.get("total")

    def with_doubts(self, *further: Doubt) -> "Sheet":
        return replace(self, doubts=(*self.doubts, *further))

    def with_track(self, at: Hex, piece: Piece | None) -> "Sheet":
        tracks = {there: laid for there, laid in self.tracks.items() if there != at}
        return replace(self, tracks=tracks if piece is None else tracks | {at: piece})

    def with_count(self, name: str, count: int) -> "Sheet":
        changes: dict[str, Any] = {name: count}
        return replace(self, **changes)


@dataclass(frozen=True)
class Failure:
    """Why an input gave no sheet."""

    message: Text  # the cause and the remedy


def parse_failure(data: Mapping[str, Any]) -> Failure | None:
    """None unless the file records a photo that could not be read."""
    if not isinstance(data.get(FAILED_KEY), str):
        return None
    return Failure(text_from_data(upgrade_failure(data, FAILED_KEY), FAILED_KEY))


Outcome = Sheet | Failure


def parse_sheet(data: object) -> Sheet:
    if not isinstance(data, Mapping):
        raise MalformedError(FormatMsg.NOT_A_SHEET_FILE)
    if failure := parse_failure(data):
        raise SteamrollersError(failure.message)
    problems = Problems()
    # Someone who types the marks in place of `failed` may leave its message behind.
    keys = problems.table("sheet", {key: value for key, value in data.items() if key != "message"}, KEYS)
    _check_format(keys.get("format", SHEET_FORMAT), problems)
    board = parse_sheet_map(keys.get("map", BUILT_IN_MAPS[0]), problems)
    hexes = board.region_of if board else None
    barriers = parse_barriers("barriers", keys.get("barriers", []), hexes, problems)
    tracks = _tracks(keys.get("tracks", {}), board, problems)
    engine = _engine(keys.get("engine", []), problems)
    deliveries, bonus, penalty = (_count(name, keys.get(name, 0), problems) for name in COUNTS)
    player = _player(keys.get("player"), problems)
    doubts = parse_doubts(keys.get("doubts", []), problems)
    ticket = parse_ticket(keys.get("ticket"), problems)
    written = _written(keys.get("written"), problems)
    if problems or board is None:
        raise ValidationError(FormatMsg.SHEET_INVALID, problems)
    return Sheet(board, barriers, tracks, engine, deliveries, bonus, penalty, player, doubts, ticket, written)


def sheet_to_data(sheet: Sheet) -> dict[str, Any]:
    data = {
        "format": SHEET_FORMAT,
        "map": sheet.map.name if sheet.map.built_in else map_to_data(sheet.map),
        "barriers": names(sheet.barriers),
        "tracks": {str(at): str(piece) for at, piece in sorted(sheet.tracks.items())},
        "engine": sorted(sheet.engine),
        **{name: getattr(sheet, name) for name in COUNTS},
    }
    if sheet.written is not None:
        data["written"] = dict(sheet.written)
    if sheet.player:
        data["player"] = sheet.player
    if sheet.ticket:
        data["ticket"] = ticket_to_data(sheet.ticket)
    if sheet.doubts:
        data["doubts"] = [doubt.to_data() for doubt in sheet.doubts]
    return data


def _check_format(value: object, problems: Problems) -> None:
    number = as_int(value)
    if number is not None and number > SHEET_FORMAT:
        problems.add("format", FormatMsg.SHEET_TOO_NEW(value=quoted(number)))
    elif number != SHEET_FORMAT:
        problems.add("format", FormatMsg.BAD_SHEET_FORMAT(expected=SHEET_FORMAT, value=quoted(value)))


def _tracks(value: object, board: Map | None, problems: Problems) -> dict[Hex, Piece]:
    if not isinstance(value, dict):
        problems.add("tracks", FormatMsg.NEEDS_TRACKS(value=quoted(value)))
        return {}
    tracks: dict[Hex, Piece] = {}
    for name, sides in value.items():
        at = problems.parsed("tracks", Hex.parse, name)
        piece = problems.parsed(FormatMsg.WITHIN(outer="tracks", inner=at or quoted(name)), Piece.parse, sides)
        if at and board and at not in board.region_of:
            problems.add("tracks", FormatMsg.HEX_OFF_MAP(at=at))
        elif at and board and at in board.cities:
            problems.add("tracks", FormatMsg.TRACK_IN_CITY(at=at))
        elif at in tracks:
            problems.add("tracks", FormatMsg.HEX_TWICE(at=at))
        elif at and piece:
            tracks[at] = piece
    return tracks


def _engine(value: object, problems: Problems) -> frozenset[int]:
    marked: set[int] = set()
    for entry in problems.items("engine", value):
        if (die := as_int(entry)) is None or die not in DIE_FACES:
            problems.add("engine", FormatMsg.NOT_A_BOX(value=quoted(entry)))
        elif die in marked:
            problems.add("engine", FormatMsg.BOX_TWICE(box=die))
        else:
            marked.add(die)
    return frozenset(marked)


def _count(name: str, value: object, problems: Problems) -> int:
    count = as_int(value)
    if count is None or not 0 <= count <= MAX_COUNT:
        problems.add(name, FormatMsg.BAD_COUNT(limit=MAX_COUNT, value=quoted(value)))
    return count or 0


def _written(value: object, problems: Problems) -> dict[str, int | None] | None:
    if value is None:
        return None
    fields = problems.table("written", value, SUMS)
    written = {name: as_int(fields[name]) for name in SUMS if name in fields}
    for name, number in written.items():
        if fields[name] is not None and (number is None or abs(number) > MAX_COUNT):
            problems.add(f"written, {name}", FormatMsg.BAD_WRITTEN(limit=MAX_COUNT, value=quoted(fields[name])))
    return written


def _player(value: object, problems: Problems) -> str | None:
    if isinstance(value, str):
        return valid_unicode(value).strip() or None
    if value is not None:
        problems.add("player", FormatMsg.NEEDS_NAME(value=quoted(value)))
    return None


def validated(sheet: Sheet) -> Sheet:
    tracks = sheet.tracks
    has_hex_keys = isinstance(tracks, Mapping) and _holds_only(tracks, Hex)
    has_its_type = {
        "map": isinstance(sheet.map, Map),
        "barriers": _holds_only(sheet.barriers, Edge),
        "tracks": has_hex_keys and _holds_only(tracks.values(), Piece),
        "engine": _holds_only(sheet.engine, object),
        "doubts": _holds_only(sheet.doubts, Doubt),
        "ticket": isinstance(sheet.ticket, Ticket | None),
        "written": isinstance(sheet.written, Mapping | None),
    }
    if wrong := [name for name, is_right in has_its_type.items() if not is_right]:
        problems = [FormatMsg.WRONG_TYPE(name=name, value=quoted(getattr(sheet, name))) for name in wrong]
        raise ValidationError(FormatMsg.SHEET_INVALID, problems)
    try:
        # Bad values of these two would fail to sort, or be dropped as falsy, so they go in unchanged.
        unchanged = {"engine": [*sheet.engine], "player": sheet.player}
        data = sheet_to_data(replace(sheet, engine=frozenset())) | unchanged
    except (AttributeError, TypeError, ValueError) as error:
        raise ValidationError(FormatMsg.SHEET_INVALID, [FormatMsg.PART_MALFORMED(detail=error)]) from error
    parsed = parse_sheet(data)
    if parsed.map.regions != sheet.map.regions:
        raise ValidationError(FormatMsg.SHEET_INVALID, [FormatMsg.NOT_THE_BUILT_IN_MAP])
    return parsed


def _holds_only(values: object, wanted: type) -> bool:
    if isinstance(values, str | bytes) or not isinstance(values, Collection):
        return False
    return all(isinstance(value, wanted) for value in values)


def load_sheet(path: str | Path) -> Sheet:
    return parse_sheet(parse_json(read_text(Path(path))))


def parse_outcome(content: bytes) -> Outcome:
    """A sheet file's bytes as its sheet, or as what is wrong with them."""
    try:
        return parse_sheet(parse_json(decode_text(content)))
    except SteamrollersError as error:
        return Failure(error.message)


def parse_json(text: str) -> object:
    if not text.strip():
        raise MalformedError(FormatMsg.EMPTY)
    too_deep = MalformedError(FormatMsg.JSON_TOO_DEEP(limit=MAX_DEPTH))
    try:
        data = json.loads(text, object_pairs_hook=_keeping_duplicate_keys)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        message = FormatMsg.BAD_JSON(detail=error.msg, line=error.lineno, column=error.colno)
        raise MalformedError(message) from None
    except ValueError:
        raise MalformedError(FormatMsg.HUGE_NUMBER) from None
    level = [data]
    for _ in range(MAX_DEPTH):
        nested = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
        level = [inner for values in nested for inner in values]
    if level:
        raise too_deep
    return data


def _keeping_duplicate_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """`json` keeps only the last of equal keys. Padding the repeat lets the validation report it."""
    seen, table = set[str](), {}
    for key, value in pairs:
        table[f"{key} " if key in seen else key] = value
        seen.add(key)
    return table


@using_translations(ENGLISH)
def outcome_bytes(outcome: Outcome) -> bytes:
    """The inverse of `parse_outcome`."""
    if isinstance(outcome, Failure):
        data = {"format": SHEET_FORMAT, **text_to_data(outcome.message, FAILED_KEY)}
    else:
        data = sheet_to_data(outcome)
    return file_text(data).encode(errors="replace")


def file_text(data: dict[str, Any]) -> str:
    """A key to a line and a doubt to a line, which is easy to correct by hand."""

    def shown(key: str, value: Any) -> str:
        if key == "doubts":
            return "[\n" + ",\n".join(f"    {shown('', doubt)}" for doubt in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return "{\n" + ",\n".join(f'  "{key}": {shown(key, value)}' for key, value in data.items()) + "\n}\n"
