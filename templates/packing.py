"""A map and its barriers as mixed-radix digits of a printed code. Printed sheets depend on every detail."""

from collections.abc import Collection, Sequence
from math import comb

from steamrollers.exceptions import ValidationError
from steamrollers.templates.board import DIE_FACES, Barriers, Map, Region
from steamrollers.templates.code import DamagedCodeError, NewerCodeError
from steamrollers.templates.hexes import MAX_COLUMNS, MAX_ROWS, Hex
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map, map_to_data, parse_map

NAME_BYTES = 24
_MAP_SLOTS = 64  # 0 is a custom map; the rest index the built-in ones


class Digits:
    """An integer written or read as digits of any radix, least significant first."""

    def __init__(self, value: int = 0) -> None:
        self.value, self._weight = value, 1

    def put(self, digit: int, radix: int) -> None:
        if not 0 <= digit < radix:
            raise ValueError(f"{digit} is no digit of radix {radix}.")
        self.value += digit * self._weight
        self._weight *= radix

    def take(self, radix: int) -> int:
        self.value, digit = divmod(self.value, radix)
        return digit

    def put_subset(self, chosen: Collection[int], among: int) -> None:
        """Its size, then its rank in the combinatorial number system."""
        self.put(len(chosen), among + 1)
        self.put(sum(comb(index, k) for k, index in enumerate(sorted(chosen), 1)), comb(among, len(chosen)))

    def take_subset(self, among: int) -> set[int]:
        left = self.take(among + 1)
        rank, chosen = self.take(comb(among, left)), set()
        for index in reversed(range(among)):
            if left and comb(index, left) <= rank:
                rank -= comb(index, left)
                chosen.add(index)
                left -= 1
        return chosen


def put_map(digits: Digits, board: Map) -> None:
    digits.put(BUILT_IN_MAPS.index(board.name) + 1 if board.built_in else 0, _MAP_SLOTS)
    if not board.built_in:
        _put_own_map(digits, board)


def take_map(digits: Digits) -> Map:
    slot = digits.take(_MAP_SLOTS)
    if slot > len(BUILT_IN_MAPS):
        raise NewerCodeError
    return built_in_map(BUILT_IN_MAPS[slot - 1]) if slot else _take_own_map(digits)


def put_barriers(digits: Digits, board: Map, barriers: Barriers) -> None:
    digits.put_subset([n for n, edge in enumerate(board.edges) if edge in barriers], len(board.edges))


def take_barriers(digits: Digits, board: Map) -> Barriers:
    return frozenset(board.edges[n] for n in digits.take_subset(len(board.edges)))


def _snake(columns: int, rows: int) -> Sequence[Hex]:
    """Down one column and up the next, so that regions make long runs."""
    return [Hex(c, rows - 1 - r if c % 2 else r) for c in range(columns) for r in range(rows)]


def _put_own_map(digits: Digits, board: Map) -> None:
    name = board.name.encode(errors="replace")[:NAME_BYTES].decode(errors="ignore").encode()
    digits.put(len(name), NAME_BYTES + 1)
    digits.put(int.from_bytes(name, "little"), 256 ** len(name))
    columns, rows = (max(axis) + 1 for axis in zip(*board.region_of, strict=True))
    digits.put(columns - 1, MAX_COLUMNS)
    digits.put(rows - 1, MAX_ROWS)
    cells = [board.region_of.get(at, 0) for at in _snake(columns, rows)]
    steps = [(cell - before) % 7 for before, cell in zip([0, *cells], cells, strict=False)]
    digits.put_subset([n for n, step in enumerate(steps) if step], len(cells))
    for step in filter(None, steps):
        digits.put(step - 1, 6)
    for region in board.regions:
        hexes = sorted(region.hexes)
        digits.put(hexes.index(region.city), len(hexes))
        digits.put(hexes.index(region.town), len(hexes))


def _take_own_map(digits: Digits) -> Map:
    length = digits.take(NAME_BYTES + 1)
    name = digits.take(256**length).to_bytes(length, "little").decode(errors="replace")
    snake = _snake(digits.take(MAX_COLUMNS) + 1, digits.take(MAX_ROWS) + 1)
    changes, cell = digits.take_subset(len(snake)), 0
    members: list[list[Hex]] = [[] for _ in range(7)]
    for n, at in enumerate(snake):
        if n in changes:
            cell = (cell + digits.take(6) + 1) % 7
        members[cell].append(at)
    if not all(members[n] for n in DIE_FACES):
        raise DamagedCodeError
    regions = tuple(
        Region(hexes[digits.take(len(hexes))], hexes[digits.take(len(hexes))], frozenset(hexes))
        for hexes in map(sorted, members[1:])
    )
    try:
        return parse_map(map_to_data(Map(name, regions)))
    except ValidationError:
        raise DamagedCodeError from None
