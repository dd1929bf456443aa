"""A map or a learnt pad while it is being guessed or edited, and may still break the rules."""

import base64
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from steamrollers.templates.board import DIE_FACES, Barriers, Map
from steamrollers.templates.errors import IllegalError, quoted
from steamrollers.templates.hexes import SIDES, Hex
from steamrollers.templates.learnt import LearntPad, PadPlan
from steamrollers.templates.map_file import MAX_NAME_CHARACTERS, TABLES, names, parse_barriers, parse_map
from steamrollers.templates.pad_file import (
    KIND,
    PAD_FORMAT,
    check_picture,
    misplaced,
    parse_pad,
    parse_plan,
    plan_to_data,
)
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
    unsure: tuple[str, ...] = ()

    @classmethod
    def of(cls, board: Map, name: str = "", plan: PadPlan | None = None, picture: bytes = b"") -> "Draft":
        cities, towns = frozenset(board.cities), frozenset(board.towns)
        return cls(name or board.name, board.region_of, cities, towns, board.tables, plan, picture)

    @property
    def problems(self) -> list[str]:
        """What keeps it from being used."""
        if self.picture and not self.plan:
            return ["the grid is not placed yet"]
        if not self.name.strip():
            return ["it has no name; give it one"]
        if not self.region_of:
            return ["it has no hexes; paint its six regions"]
        if own := list(self._problems_of_regions()):
            return own
        try:
            board = self.map
        except IllegalError as error:
            return list(error.problems)
        if not self.plan:
            return []
        problems = Problems(misplaced(board, self.plan))
        parse_plan(plan_to_data(self.plan), problems)
        check_picture(self.picture, self.plan, problems)
        return problems

    @property
    def remarks(self) -> Iterator[str]:
        """What is allowed, but probably not meant."""
        for number in DIE_FACES:
            if not _is_joined(self._hexes_of(number)):
                yield f"Region {number} is in several parts."
        boxes = [box for row in self.plan.boxes for box in row] if self.plan else []
        if any(one.holds(other.centre) for one, other in combinations(boxes, 2)):
            yield "Some boxes lie on top of others, so their marks would count twice."
        for level, sets in self.tables.items():
            if any(sets) and (empty := [str(roll) for roll, edges in enumerate(sets, 1) if not edges]):
                rolls = ", ".join(empty)
                yield f"The {level} table is left out until every roll has barriers. Still to draw: {rolls}."

    @property
    def map(self) -> Map:
        return parse_map(self._map_data(), playable=True)

    @property
    def pad(self) -> LearntPad:
        assert self.plan
        if problems := self.problems:
            raise IllegalError("The pad", problems)
        picture = base64.b64encode(self.picture).decode()
        head = {"kind": KIND, "format": PAD_FORMAT, "map": self._map_data()}
        return parse_pad(head | plan_to_data(self.plan) | {"unsure": self.unsure, "picture": picture})

    def _hexes_of(self, number: int) -> set[Hex]:
        return {at for at, region in self.region_of.items() if region == number}

    def _problems_of_regions(self) -> Iterator[str]:
        for number in DIE_FACES:
            if not (hexes := self._hexes_of(number)):
                yield f"region {number} has no hexes; paint some"
                continue
            for kind, kinds, places in (("city", "cities", self.cities), ("town", "towns", self.towns)):
                if not (own := hexes & places):
                    yield f"region {number} has no {kind}; place one"
                elif len(own) > 1:
                    yield f"region {number} has {kinds} at {' and '.join(names(own))}; keep one"

    def _map_data(self) -> dict[str, Any]:
        def region(hexes: set[Hex]) -> dict[str, object]:
            places = {"city": hexes & self.cities, "town": hexes & self.towns}
            return {kind: str(min(own)) for kind, own in places.items() if own} | {"hexes": names(hexes)}

        return {
            "name": self.name,
            "regions": {str(number): region(self._hexes_of(number)) for number in DIE_FACES},
            "barriers": {
                level: [names(edges) for edges in sets] for level, sets in self.tables.items() if all(sets)
            },
        }

    def to_data(self) -> dict[str, Any]:
        """Without its picture."""
        unwalled = (Barriers(),) * len(DIE_FACES)
        return {
            "name": self.name,
            "regions": {str(at): number for at, number in sorted(self.region_of.items())},
            "cities": names(self.cities),
            "towns": names(self.towns),
            "barriers": {
                level: [names(edges) for edges in self.tables.get(level, unwalled)] for level in TABLES
            },
            "plan": self.plan and plan_to_data(self.plan),
            "unsure": list(self.unsure),
        }

    @classmethod
    def from_data(cls, data: object, picture: bytes = b"") -> "Draft":
        """Its form is checked, but not the rules."""
        problems = Problems()
        keys = problems.table(
            "draft", data, ("name", "regions", "cities", "towns", "barriers", "plan", "unsure")
        )

        def hexes(key: str) -> frozenset[Hex]:
            listed = (problems.parsed(key, Hex.parse, name) for name in problems.items(key, keys.get(key, [])))
            return frozenset(at for at in listed if at)

        regions, region_of = keys.get("regions"), {}
        for name, number in regions.items() if isinstance(regions, dict) else ():
            if number not in DIE_FACES:
                problems.append(f"regions: {quoted(number)} is not from 1 to 6")
            elif at := problems.parsed("regions", Hex.parse, name):
                region_of[at] = int(number)
        tables = {}
        for level, value in problems.table("barriers", keys.get("barriers", {}), TABLES).items():
            sets = (*problems.items(level, value), *[[]] * len(DIE_FACES))[: len(DIE_FACES)]
            tables[level] = tuple(parse_barriers(level, edges, None, problems) for edges in sets)
        written = keys.get("plan")
        plan = parse_plan(written, problems, is_finished=False) if isinstance(written, dict) else None
        unsure = tuple(map(str, problems.items("unsure", keys.get("unsure", []))))
        name = str(keys.get("name", ""))[:MAX_NAME_CHARACTERS]
        draft = cls(name, region_of, hexes("cities"), hexes("towns"), tables, plan, picture, unsure)
        if problems:
            raise IllegalError("The draft", problems)
        return draft


def _is_joined(hexes: set[Hex]) -> bool:
    reached = sorted(hexes)[:1]
    for at in reached:
        reached += [there for there in map(at.neighbour, SIDES) if there in hexes and there not in reached]
    return len(reached) == len(hexes)
