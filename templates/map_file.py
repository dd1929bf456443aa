"""Map files: read, checked and written. A sheet file's inline map has the same keys."""

import json
import tomllib
import unicodedata
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from itertools import combinations
from pathlib import Path

from steamrollers.exceptions import MalformedError, OptionError, ValidationError, errors_in_file, quoted
from steamrollers.i18n import Message, Text
from steamrollers.messages import FormatMsg, OptionMsg
from steamrollers.templates.board import DIE_FACES, Barriers, Map, Region
from steamrollers.templates.hexes import MAX_COLUMNS, MAX_ROWS, Edge, Hex
from steamrollers.templates.text_file import Problems, read_text

# Printed codes name a map by its place here: append only.
BUILT_IN_MAPS = ("classic", "lakeside")
TABLES = ("medium", "hard")
MAX_NAME_CHARACTERS = 200


@cache
def built_in_map(name: str) -> Map:
    text = (Path(__file__).with_name("maps") / f"{name}.toml").read_text(encoding="utf-8")
    return replace(parse_map(tomllib.loads(text)), built_in=True)


def load_map(name_or_path: str | Path) -> Map:
    """A built-in map by its name, or a map file that is checked to be playable."""
    if isinstance(name_or_path, str) and name_or_path.lower() in BUILT_IN_MAPS:
        return built_in_map(name_or_path.lower())
    path = Path(name_or_path)
    if not path.suffix and not path.exists():
        raise OptionError(OptionMsg.UNKNOWN_MAP(value=quoted(str(path)), choices=BUILT_IN_MAPS))
    with errors_in_file(path, FormatMsg.MAP_FILE_INVALID):
        return map_from_toml(read_text(path))


def map_from_toml(text: str) -> Map:
    return parse_map(_toml(text), playable=True)


def map_toml(board: Map) -> str:
    def written(value: str | list[str]) -> str:
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")  # TOML forbids a bare DEL

    lines = [f"name = {written(board.name)}"]
    for number, region in enumerate(board.regions, 1):
        lines += ["", f"[regions.{number}]", f'city = "{region.city}"', f'town = "{region.town}"']
        lines.append(f"hexes = {written(names(region.hexes))}")
    lines += ["", "[barriers]"] if board.tables else []
    for level, sets in board.tables.items():
        lines += [f"{level} = [", *(f"  {written(names(edges))}," for edges in sets), "]"]
    return "\n".join(lines) + "\n"


def _toml(text: str) -> object:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise MalformedError(FormatMsg.BAD_TOML(detail=error)) from None
    except RecursionError:
        raise MalformedError(FormatMsg.TOML_TOO_DEEP) from None


def parse_map(data: object, playable: bool = False) -> Map:
    """With `playable`, every city must also be linkable, under every barrier set."""
    problems = Problems()
    keys = problems.table("map", data, ("name", "regions", "barriers"))
    name = keys.get("name")
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_CHARACTERS:
        problems.add("name", FormatMsg.MAP_NEEDS_NAME(limit=MAX_NAME_CHARACTERS))
    regions, hexes = _regions(keys.get("regions", {}), problems)
    tables = _tables(keys.get("barriers", {}), hexes, problems)
    board = Map(unicodedata.normalize("NFC", str(name)).strip(), regions, tables)
    if playable and len(board.cities) == len(DIE_FACES):
        problems.extend(_cut_off(board))
    if problems:
        raise ValidationError(FormatMsg.MAP_INVALID, problems)
    return board


def parse_sheet_map(value: object, problems: Problems) -> Map | None:
    """A sheet file's `map`: a built-in name, or a whole map."""
    if isinstance(value, str) and value.strip().lower() in BUILT_IN_MAPS:
        return built_in_map(value.strip().lower())
    if isinstance(value, dict):
        return parse_inline_map(value, problems)
    problems.add("map", FormatMsg.UNKNOWN_MAP(value=quoted(value), choices=BUILT_IN_MAPS))
    return None


def parse_inline_map(value: object, problems: Problems, playable: bool = False) -> Map | None:
    """For the `map` key of another file."""
    try:
        return parse_map(value, playable)
    except ValidationError as error:
        problems.extend(FormatMsg.WITHIN(outer="map", inner=problem) for problem in error.problems)
        return None


def parse_barriers(where: Text, value: object, hexes: Collection[Hex] | None, problems: Problems) -> Barriers:
    """`hexes` is None when the map itself is unknown."""
    edges = set()
    for entry in problems.items(where, value):
        if edge := problems.parsed(where, Edge.parse, entry):
            outside = [at for at in edge if hexes is not None and at not in hexes]
            problems.extend(FormatMsg.BARRIER_OFF_MAP(where=where, edge=edge, at=at) for at in outside)
            edges.add(edge)
    return frozenset(edges)


def map_to_data(board: Map) -> dict[str, object]:
    data: dict[str, object] = {
        "name": board.name,
        "regions": {
            str(n): {"city": str(region.city), "town": str(region.town), "hexes": names(region.hexes)}
            for n, region in enumerate(board.regions, 1)
        },
    }
    if board.tables:
        data["barriers"] = {level: [names(edges) for edges in sets] for level, sets in board.tables.items()}
    return data


def names(places: Collection[Hex] | Collection[Edge]) -> list[str]:
    return [str(place) for place in sorted(places)]


def _regions(data: object, problems: Problems) -> tuple[tuple[Region, ...], set[Hex]]:
    """The regions that are whole, and every hex that any region lists."""
    given = problems.table("regions", data, [str(n) for n in DIE_FACES])
    owners: dict[Hex, int] = {}
    cities, regions = [], []
    for n in DIE_FACES:
        where = FormatMsg.REGION(region=n)
        if str(n) not in given:
            problems.add(where, FormatMsg.REGION_MISSING)
            continue
        keys = problems.table(where, given[str(n)], ("city", "town", "hexes"))
        listed = (problems.parsed(where, Hex.parse, h) for h in problems.items(where, keys.get("hexes", [])))
        hexes = frozenset(at for at in listed if at)
        for at in sorted(hexes):
            if at.column >= MAX_COLUMNS or at.row >= MAX_ROWS:
                problems.add(where, FormatMsg.HEX_BEYOND_LIMIT(at=at))
            if owners.setdefault(at, n) != n:
                problems.add(where, FormatMsg.HEX_IN_TWO_REGIONS(at=at, region=owners[at]))
        city, town = (_place(where, role, keys, hexes, problems) for role in ("city", "town"))
        if city and city == town:
            problems.add(where, FormatMsg.CITY_IS_TOWN(city=city))
        if city:
            cities.append(city)
        if city in hexes and town and city:
            regions.append(Region(city, town, hexes))
    for one, other in combinations(cities, 2):
        if one.side_facing(other) is not None:
            problems.append(FormatMsg.CITIES_TOUCH(one=one, other=other))
    return tuple(regions), set(owners)


def _place(
    where: Text, role: str, keys: dict[str, object], hexes: frozenset[Hex], problems: Problems
) -> Hex | None:
    if role not in keys:
        problems.add(where, FormatMsg.KEY_NEEDS_HEX(key=role))
        return None
    at = problems.parsed(FormatMsg.WITHIN(outer=where, inner=role), Hex.parse, keys[role])
    if at and at not in hexes:
        problems.add(where, FormatMsg.OUTSIDE_REGION(key=role, at=at))
    return at


def _tables(data: object, hexes: set[Hex], problems: Problems) -> dict[str, tuple[Barriers, ...]]:
    tables = {}
    for level, value in problems.table("barriers", data, TABLES).items():
        sets = problems.items(f"barriers, {level}", value)
        if len(sets) != len(DIE_FACES):
            problems.add(f"barriers, {level}", FormatMsg.SET_COUNT(count=len(sets)))
        tables[level] = tuple(
            parse_barriers(FormatMsg.BARRIER_SET(level=level, roll=roll), edges, hexes, problems)
            for roll, edges in enumerate(sets, 1)
        )
    return tables


def _cut_off(board: Map) -> list[Message]:
    if cities := board.cut_off_cities():
        return [FormatMsg.CITY_CUT_OFF(city=city) for city in cities]
    return [
        FormatMsg.BARRIERS_CUT_OFF(level=level, roll=roll, city=city)
        for level, sets in board.tables.items()
        for roll, barriers in enumerate(sets, 1)
        for city in board.cut_off_cities(barriers)
    ]
