"""The second page format, and its QR code's payload: the map, its barriers, and perhaps a ticket.

Printed sheets depend on both, so only the printed words may change.
"""

from collections.abc import Iterable
from typing import Self

from steamrollers.templates import ticket as limits
from steamrollers.templates.board import Barriers, Blank, Map
from steamrollers.templates.code import DamagedCodeError, seal_as_text, unseal_text
from steamrollers.templates.design import DEFAULT_LOOK, Caption, Frame, Look, PageFormat
from steamrollers.templates.format2 import frame_art, layout, map_art
from steamrollers.templates.format2.palette import Palette
from steamrollers.templates.geometry import MapLayout, fit_map
from steamrollers.templates.map_file import TABLES
from steamrollers.templates.packing import Digits, put_barriers, put_map, take_barriers, take_map
from steamrollers.templates.shapes import Shape
from steamrollers.templates.ticket import ID_ALPHABET, Ticket

_SET_SLOTS = 14  # 0 for barriers that are spelt out, 1 for none, then a built-in map's twelve sets
_ASCII, _ANY_BYTE = range(32, 127), range(256)


class Format2(PageFormat):
    NUMBER = 2
    FRAME = Frame(
        width=layout.WIDTH,
        height=layout.HEIGHT,
        picture_area=layout.PICTURE_AREA,
        map_area=layout.MAP_AREA,
        name=layout.NAME,
        notes=layout.NOTES,
        sums=layout.SUM_FIELDS,
        boxes=layout.BOXES,
        wheels=(),
        markers=layout.MARKERS,
        code=layout.CODE,
        art=frame_art.frame_art,
        varying=layout.VARYING,
    )
    SITE_CODE = layout.SITE_CODE

    @classmethod
    def from_code(cls, code: bytes) -> Self:
        return cls(*_unpack(unseal_text(code, cls.NUMBER)))

    def to_code(self) -> bytes:
        return seal_as_text(self.NUMBER, _pack(self.blank, self.ticket, self.player))

    @property
    def layout(self) -> MapLayout:
        return fit_map(self.blank.map, self.frame.map_area, layout.MAX_HEX_RADIUS)

    def map_art(self, look: Look = DEFAULT_LOOK) -> Iterable[Shape]:
        return map_art.map_art(self.layout, Palette(look))

    def barrier_art(self, look: Look = DEFAULT_LOOK) -> Iterable[Shape]:
        sides = [self.layout.edge(edge) for edge in sorted(self.blank.barriers)]
        return map_art.mountains(sides, self.layout.radius, Palette(look))

    def caption_art(self, caption: Caption, look: Look) -> Iterable[Shape]:
        return frame_art.caption_art(caption, Palette(look))

    def reader_art(self, site: str | None, event: str, look: Look) -> Iterable[Shape]:
        return frame_art.reader_art(site, event, Palette(look))


def _pack(blank: Blank, ticket: Ticket | None, player: str) -> int:
    digits, known = Digits(), _known_sets(blank.map)
    put_map(digits, blank.map)
    slot = known.index(blank.barriers) + 1 if blank.barriers in known else 0
    digits.put(slot, _SET_SLOTS)
    if not slot:
        put_barriers(digits, blank.map, blank.barriers)
    digits.put(ticket is not None, 2)
    if ticket:
        _put_ticket(digits, ticket)
        _put_text(digits, player, limits.PLAYER_BYTES)
    return digits.value


def _unpack(payload: int) -> tuple[Blank, Ticket | None, str]:
    digits = Digits(payload)
    board = take_map(digits)
    slot, known = digits.take(_SET_SLOTS), _known_sets(board)
    if slot > len(known):
        raise DamagedCodeError
    barriers = known[slot - 1] if slot else take_barriers(digits, board)
    ticket = _take_ticket(digits) if digits.take(2) else None
    player = _take_text(digits, limits.PLAYER_BYTES) if ticket else ""
    if digits.value:
        raise DamagedCodeError
    return Blank(board, barriers), ticket, player


def _known_sets(board: Map) -> list[Barriers]:
    """Barrier sets that every reader knows, encoded as an index. A shorter code survives more blur."""
    in_tables = [barriers for level in TABLES for barriers in board.tables[level]] if board.built_in else []
    return [frozenset(), *in_tables]


def _put_ticket(digits: Digits, ticket: Ticket) -> None:
    if len(ticket.id) != limits.ID_CHARACTERS:
        raise ValueError(f"A ticket's id has {limits.ID_CHARACTERS} characters.")
    for character in ticket.id:
        digits.put(ID_ALPHABET.index(character), len(ID_ALPHABET))
    _put_one_of(digits, ticket.round, ticket.rounds, limits.MAX_ROUNDS)
    _put_one_of(digits, ticket.table, ticket.tables, limits.MAX_TABLES)
    _put_one_of(digits, ticket.seat, len(ticket.seated), limits.MAX_SEATS)
    highest = max(ticket.seated)
    digits.put(highest - 1, limits.MAX_ENTRANTS)
    for entrant in ticket.seated:
        digits.put(entrant - 1, highest)
    _put_text(digits, ticket.event, limits.EVENT_BYTES)


def _take_ticket(digits: Digits) -> Ticket:
    event_id = "".join(ID_ALPHABET[digits.take(len(ID_ALPHABET))] for _ in range(limits.ID_CHARACTERS))
    round_number, rounds = _take_one_of(digits, limits.MAX_ROUNDS)
    table, tables = _take_one_of(digits, limits.MAX_TABLES)
    seat, seats = _take_one_of(digits, limits.MAX_SEATS)
    highest = digits.take(limits.MAX_ENTRANTS) + 1
    seated = tuple(digits.take(highest) + 1 for _ in range(seats))
    event = _take_text(digits, limits.EVENT_BYTES)
    return Ticket(event, event_id, round_number, table, seat, rounds, tables, seated)


def _put_one_of(digits: Digits, number: int, count: int, most: int) -> None:
    """Packs a number and its upper bound, as in round 2 of 3."""
    digits.put(count - 1, most)
    digits.put(number - 1, count)


def _take_one_of(digits: Digits, most: int) -> tuple[int, int]:
    count = digits.take(most) + 1
    return digits.take(count) + 1, count


def _put_text(digits: Digits, text: str, max_bytes: int) -> None:
    encoded = text.encode(errors="replace")[:max_bytes].decode(errors="ignore").encode()
    is_ascii = all(byte in _ASCII for byte in encoded)
    alphabet = _ASCII if is_ascii else _ANY_BYTE
    digits.put(is_ascii, 2)
    digits.put(len(encoded), max_bytes + 1)
    for byte in encoded:
        digits.put(alphabet.index(byte), len(alphabet))


def _take_text(digits: Digits, max_bytes: int) -> str:
    alphabet = _ASCII if digits.take(2) else _ANY_BYTE
    length = digits.take(max_bytes + 1)
    return bytes(alphabet[digits.take(len(alphabet))] for _ in range(length)).decode(errors="replace")
