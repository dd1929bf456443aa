"""A map or a learnt pad while it is being guessed or edited, and may still break the rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from steamrollers.exceptions import ValidationError, quoted
from steamrollers.i18n import Message, Text
from steamrollers.messages import FormatMsg, PadMsg
from steamrollers.templates.board import DIE_FACES, Barriers, Map
from steamrollers.templates.hexes import Hex, connected_components
from steamrollers.templates.learnt_pad import (
    LearntPad,
    PadPlan,
    check_picture,
    misplaced,
    pad_to_data,
    parse_pad,
    parse_plan,
    parse_unsure,
    plan_to_data,
    unsure_to_data,
)
from steamrollers.templates.map_file import MAX_NAME_CHARACTERS, TABLES, names, parse_barriers, parse_map
from steamrollers.templates.text_file import Problems


@dataclass(frozen=True)
class Draft:
    name: str
    region_of: Mapping[Hex, int] = field(default_factory=dict)
    cities: frozenset[Hex] = frozenset()
    towns: frozenset[Hex] = frozenset()
    tables: Mapping[str, tuple[Barriers, ...]] = field(default_factory=dict)  # their sets may be empty
    plan: PadPlan | None = None  # with the picture, these make it a pad
    picture: bytes = field(default=b"", repr=False)
    unsure: tuple[Text, ...] = ()

    @classmethod
    def of(cls, board: Map, name: str = "", plan: PadPlan | None = None, picture: bytes = b"") -> "Draft":
        cities, towns = frozenset(board.cities), frozenset(board.towns)
        return cls(name or board.name, board.region_of, cities, towns, board.tables, plan, picture)

    @property
    def problems(self) -> Sequence[Text]:
        """What keeps it from being used."""
        if self.picture and not self.plan:
            return [PadMsg.GRID_NOT_PLACED]
        if not self.name.strip():
            return [PadMsg.NO_NAME]
        if not self.region_of:
            return [PadMsg.NO_HEXES]
        if own := list(self._region_problems()):
            return own
        try:
            board = self.map
        except ValidationError as error:
            return error.problems
        if not self.plan:
            return []
        problems = misplaced(board, self.plan)
        parse_plan(plan_to_data(self.plan), problems)
        check_picture(self.picture, self.plan, problems)
        return problems

    @property
    def remarks(self) -> Iterator[Message]:
        """What is allowed, but probably not meant."""
        for number in DIE_FACES:
            if len(connected_components(self._hexes_of(number))) > 1:
                yield PadMsg.REGION_SPLIT(region=number)
        boxes = [box for row in self.plan.boxes for box in row] if self.plan else []
        if any(one.holds(other.centre) for one, other in combinations(boxes, 2)):
            yield PadMsg.BOXES_OVERLAP
        for level, sets in self.tables.items():
            if any(sets) and (empty := [roll for roll, edges in enumerate(sets, 1) if not edges]):
                yield PadMsg.TABLE_INCOMPLETE(level=level, rolls=empty)

    @property
    def map(self) -> Map:
        return parse_map(self._map_data(), playable=True)

    @property
    def pad(self) -> LearntPad:
        assert self.plan
        if problems := self.problems:
            raise ValidationError(FormatMsg.PAD_INVALID, problems)
        pad = LearntPad(self.map, self.plan, self.picture, self.unsure)
        return parse_pad(pad_to_data(pad))  # rounded, as it would be after loading its file

    def _hexes_of(self, number: int) -> set[Hex]:
        return {at for at, region in self.region_of.items() if region == number}

    def _region_problems(self) -> Iterator[Message]:
        for number in DIE_FACES:
            if not (hexes := self._hexes_of(number)):
                yield PadMsg.REGION_EMPTY(region=number)
                continue
            for places, none, several in (
                (self.cities, PadMsg.NO_CITY, PadMsg.SEVERAL_CITIES),
                (self.towns, PadMsg.NO_TOWN, PadMsg.SEVERAL_TOWNS),
            ):
                if len(own := hexes & places) != 1:
                    yield several(region=number, hexes=names(own)) if own else none(region=number)

    def _map_data(self) -> dict[str, Any]:
        def region(hexes: set[Hex]) -> dict[str, object]:
            places = {"city": hexes & self.cities, "town": hexes & self.towns}
            return {kind: str(min(own)) for kind, own in places.items() if own} | {"hexes": names(hexes)}

        regions = {str(number): region(self._hexes_of(number)) for number in DIE_FACES}
        barriers = {level: list(map(names, sets)) for level, sets in self.tables.items() if all(sets)}
        return {"name": self.name, "regions": regions, "barriers": barriers}

    def to_data(self) -> dict[str, Any]:
        """Without its picture."""
        empty_sets = (Barriers(),) * len(DIE_FACES)
        return {
            "name": self.name,
            "regions": {str(at): number for at, number in sorted(self.region_of.items())},
            "cities": names(self.cities),
            "towns": names(self.towns),
            "barriers": {level: list(map(names, self.tables.get(level, empty_sets))) for level in TABLES},
            "plan": self.plan and plan_to_data(self.plan),
            **unsure_to_data(self.unsure),
        }

    @classmethod
    def from_data(cls, data: object, picture: bytes = b"") -> "Draft":
        """Checks the data's shape, but not the map's rules."""
        problems = Problems()
        known = ("name", "regions", "cities", "towns", "barriers", "plan", "unsure", "messages")
        keys = problems.table("draft", data, known)

        def hexes(key: str) -> frozenset[Hex]:
            listed = (problems.parsed(key, Hex.parse, name) for name in problems.items(key, keys.get(key, [])))
            return frozenset(at for at in listed if at)

        regions, region_of = keys.get("regions"), {}
        for name, number in regions.items() if isinstance(regions, dict) else ():
            if number not in DIE_FACES:
                problems.add("regions", FormatMsg.BAD_REGION(value=quoted(number)))
            elif at := problems.parsed("regions", Hex.parse, name):
                region_of[at] = int(number)
        tables = {}
        for level, value in problems.table("barriers", keys.get("barriers", {}), TABLES).items():
            sets = (*problems.items(level, value), *[[]] * len(DIE_FACES))[: len(DIE_FACES)]
            tables[level] = tuple(parse_barriers(level, edges, None, problems) for edges in sets)
        written = keys.get("plan")
        plan = parse_plan(written, problems, is_finished=False) if isinstance(written, dict) else None
        unsure = parse_unsure(keys, problems)
        name = str(keys.get("name", ""))[:MAX_NAME_CHARACTERS]
        draft = cls(name, region_of, hexes("cities"), hexes("towns"), tables, plan, picture, unsure)
        if problems:
            raise ValidationError(FormatMsg.DRAFT_INVALID, problems)
        return draft
