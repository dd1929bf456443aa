"""Pad files: read, checked and written. Each is JSON, and holds its own picture."""

import base64
import binascii
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from steamrollers.templates.board import DIE_FACES, Map
from steamrollers.templates.errors import IllegalError, MalformedError, SteamrollersError, quoted
from steamrollers.templates.geometry import MapLayout, Rect
from steamrollers.templates.learnt import NOWHERE, PICTURE_PX_PER_UNIT, Boxes, LearntPad, PadPlan
from steamrollers.templates.map_file import map_to_data, parse_map
from steamrollers.templates.text_file import Problems, unreadable

KIND, PAD_FORMAT = "steamrollers pad", 1
MAX_PAD_BYTES = 8_000_000
MOST_BOXES = 200  # of one count
SIDES_UNITS, RADII_UNITS, BOX_UNITS = (40, 500), (6, 13), (2, 22)
HEX_MARGIN_RADII = 0.8  # so much of a hex must be on the picture
PLAN_KEYS = ("size", "hex_radius", "a1", "boxes", "name", "turned")
_KEYS = ("kind", "format", "map", *PLAN_KEYS, "unsure", "picture")
_LEARN_AGAIN = "Copy it again, or make it again with steamrollers learn."
_FRAME_MARKERS = b"\xc0\xc1\xc2"  # those that begin a JPEG's frame, and give its size


def load_pad(path: Path) -> LearntPad:
    try:
        with path.open("rb") as file:
            return parse_pad(pad_data(file.read(MAX_PAD_BYTES + 1)))
    except OSError as error:
        raise SteamrollersError(f"{path}: {unreadable(error)}") from None
    except IllegalError as error:
        raise IllegalError(f"The pad {path}", error.problems) from None
    except SteamrollersError as error:
        raise type(error)(f"{path}: {error}") from None


def pad_data(content: bytes) -> dict[str, Any]:
    if len(content) > MAX_PAD_BYTES:
        raise MalformedError("The file is over the limit of 8 MB for a pad file. Check that it is one.")
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        if KIND.encode() in content:
            raise MalformedError(f"This pad file is damaged or cut off. {_LEARN_AGAIN}") from None
        data = None
    if not isinstance(data, dict) or data.get("kind") != KIND:
        raise MalformedError("This is not a pad file. Make one with: steamrollers learn BLANK -o box.pad")
    number = data.get("format")
    if isinstance(number, int) and number > PAD_FORMAT:
        raise MalformedError(f"Its format, {quoted(number)}, is newer than this release. Upgrade steamrollers.")
    if number != PAD_FORMAT:
        raise MalformedError(f"Its format is {quoted(number)}, and not {PAD_FORMAT}. {_LEARN_AGAIN}")
    return data


def parse_pad(data: Mapping[str, Any]) -> LearntPad:
    problems = Problems()
    keys = problems.table("pad", dict(data), _KEYS)
    board = _map(keys.get("map"), problems)
    plan = parse_plan(keys, problems)
    picture = _picture(keys.get("picture"), plan, problems)
    unsure = tuple(str(line) for line in problems.items("unsure", keys.get("unsure", [])))
    if board and plan:
        problems.extend(misplaced(board, plan))
    if problems or not (board and plan):
        raise IllegalError("The pad", problems)
    return LearntPad(board, plan, picture, unsure)


def pad_to_data(pad: LearntPad) -> dict[str, Any]:
    return {
        "kind": KIND,
        "format": PAD_FORMAT,
        "map": map_to_data(pad.map),
        **plan_to_data(pad.plan),
        "unsure": list(pad.unsure),
        "picture": base64.b64encode(pad.picture).decode(),
    }


def pad_bytes(pad: LearntPad) -> bytes:
    lines = (f'  "{key}": {json.dumps(value)}' for key, value in pad_to_data(pad).items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def plan_to_data(plan: PadPlan) -> dict[str, Any]:
    def short(numbers: tuple[float, ...]) -> list[float]:
        return [round(float(number), 3) for number in numbers]

    return {
        "size": short((plan.width, plan.height)),
        "hex_radius": round(float(plan.radius), 4),
        "a1": short(plan.origin),
        "boxes": {name: [short(box) for box in row] for name, row in plan.boxes._asdict().items()},
        "name": None if plan.name == NOWHERE else short(plan.name),
        "turned": plan.is_turned,
    }


def parse_plan(keys: Mapping[str, Any], problems: Problems, is_finished: bool = True) -> PadPlan | None:
    before = len(problems)
    width, height = numbers("size", keys.get("size"), 2, problems)
    (radius,) = numbers("hex_radius", [keys.get("hex_radius")], 1, problems)
    x, y = numbers("a1", keys.get("a1"), 2, problems)
    name = NOWHERE if keys.get("name") is None else Rect(*numbers("name", keys["name"], 4, problems))
    boxes = parse_boxes(problems.table("boxes", keys.get("boxes", {}), Boxes._fields), problems)
    if len(problems) > before:
        return None
    _check_range("size", (width, height), SIDES_UNITS, problems)
    _check_range("hex_radius", (radius,), RADII_UNITS, problems)
    if name != NOWHERE:
        _check_range("name, its sides", (name.width, name.height), (0, max(width, height)), problems)
    if is_finished and len(boxes.engine) not in (0, len(DIE_FACES)):
        problems.append(f"boxes, engine: there are {len(boxes.engine)}; an engine has six")
    plan = PadPlan(width, height, radius, (x, y), boxes, name, keys.get("turned") is True)
    return None if len(problems) > before else plan


def parse_boxes(rows: Mapping[str, object], problems: Problems) -> Boxes:
    def row(name: str) -> tuple[Rect, ...]:
        where = f"boxes, {name}"
        listed = problems.items(where, rows.get(name, []))
        if len(listed) > MOST_BOXES:
            problems.append(f"{where}: there are {len(listed)}, over the limit of {MOST_BOXES}")
        return tuple(Rect(*numbers(where, box, 4, problems)) for box in listed[:MOST_BOXES])

    return Boxes(*map(row, Boxes._fields))


def misplaced(board: Map, plan: PadPlan) -> list[str]:
    """What lies off the picture, or could not be read at its size."""

    picture = Rect(0, 0, plan.width, plan.height)
    inner = picture.grown(-HEX_MARGIN_RADII * plan.radius)
    centres = MapLayout(board, plan.radius, plan.origin).centres
    problems = Problems(f"the hex {at} lies off the picture" for at in centres if not inner.holds(centres[at]))
    for name, row in plan.boxes._asdict().items():
        if off := [n for n, box in enumerate(row, 1) if not picture.holds(box.centre)]:
            problems.append(f"boxes, {name}: box {off[0]} lies off the picture")
        sides = tuple(side for box in row for side in (box.width, box.height))
        _check_range(f"boxes, {name}, their sides", sides, BOX_UNITS, problems)
    return problems


def numbers(where: str, value: object, count: int, problems: Problems) -> tuple[float, ...]:
    """Noughts, if they are not there."""
    listed = value if isinstance(value, list | tuple) else []
    if len(listed) == count and all(map(_is_number, listed)):
        return tuple(map(float, listed))
    wanted, given = (f"{count} numbers", value) if count > 1 else ("a number", listed[0] if listed else value)
    problems.append(f"{where}: expected {wanted}, not {quoted(given)}")
    return (0.0,) * count


def _is_number(value: object) -> bool:
    is_numeric = isinstance(value, int | float) and not isinstance(value, bool)
    return is_numeric and abs(value) < 1e6 and math.isfinite(value)  # type: ignore[arg-type]


def _check_range(
    where: str, values: tuple[float, ...], limits: tuple[float, float], problems: Problems
) -> None:
    low, high = limits
    if odd := [value for value in values if not low <= value <= high]:
        problems.append(f"{where}: {odd[0]:g} is not from {low:g} to {high:g}")


def _map(value: object, problems: Problems) -> Map | None:
    try:
        return parse_map(value, playable=True)
    except IllegalError as error:
        problems.extend(f"map, {problem}" for problem in error.problems)
        return None


def _picture(value: object, plan: PadPlan | None, problems: Problems) -> bytes:
    try:
        jpeg = base64.b64decode(value if isinstance(value, str) else "", validate=True)
    except (binascii.Error, ValueError):
        jpeg = b""
    check_picture(jpeg, plan, problems)
    return jpeg


def check_picture(jpeg: bytes, plan: PadPlan | None, problems: Problems) -> None:
    if not ((size := jpeg_size(jpeg)) and jpeg.endswith(b"\xff\xd9")):
        problems.append("picture: it is missing or damaged; learn the pad again")
    elif plan and size != tuple(round(side * PICTURE_PX_PER_UNIT) for side in (plan.width, plan.height)):
        problems.append(f"picture: it must have {PICTURE_PX_PER_UNIT} pixels for each unit of the size")


def jpeg_size(jpeg: bytes) -> tuple[int, int] | None:
    """Its width and height, from its header."""
    if not jpeg.startswith(b"\xff\xd8"):
        return None
    at = 2
    while at + 9 < len(jpeg) and jpeg[at] == 0xFF:
        if jpeg[at + 1] in _FRAME_MARKERS:
            return int.from_bytes(jpeg[at + 7 : at + 9]), int.from_bytes(jpeg[at + 5 : at + 7])
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return None
