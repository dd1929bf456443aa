"""What a format 2 code says: the map, its barriers, and perhaps a ticket. Printed sheets depend on it."""

import string

from steamrollers.templates import ticket as limits
from steamrollers.templates.board import Barriers, Blank, Map
from steamrollers.templates.code import DamagedCodeError
from steamrollers.templates.digits import Digits
from steamrollers.templates.map_file import TABLES
from steamrollers.templates.packing import put_barriers, put_map, take_barriers, take_map
from steamrollers.templates.ticket import Ticket

_SET_SLOTS = 14  # 0 for barriers that are spelt out, 1 for none, then a built-in map's twelve sets
_ID_ALPHABET = string.digits + string.ascii_lowercase
_ASCII, _ANY_BYTE = range(32, 127), range(256)


def pack(blank: Blank, ticket: Ticket | None) -> int:
    digits, known = Digits(), _known_sets(blank.map)
    put_map(digits, blank.map)
    slot = known.index(blank.barriers) + 1 if blank.barriers in known else 0
    digits.put(slot, _SET_SLOTS)
    if not slot:
        put_barriers(digits, blank.map, blank.barriers)
    digits.put(ticket is not None, 2)
    if ticket:
        _put_ticket(digits, ticket)
    return digits.value


def unpack(payload: int) -> tuple[Blank, Ticket | None]:
    digits = Digits(payload)
    board = take_map(digits)
    slot, known = digits.take(_SET_SLOTS), _known_sets(board)
    if slot > len(known):
        raise DamagedCodeError
    barriers = known[slot - 1] if slot else take_barriers(digits, board)
    ticket = _take_ticket(digits) if digits.take(2) else None
    if digits.value:
        raise DamagedCodeError
    return Blank(board, barriers), ticket


def _known_sets(board: Map) -> list[Barriers]:
    """Those that every reader has, and that need only a number. The shorter code survives more blur."""
    in_tables = [barriers for level in TABLES for barriers in board.tables[level]] if board.built_in else []
    return [frozenset(), *in_tables]


def _put_ticket(digits: Digits, ticket: Ticket) -> None:
    if len(ticket.id) != limits.ID_CHARACTERS:
        raise ValueError(f"A ticket's id has {limits.ID_CHARACTERS} characters.")
    for character in ticket.id:
        digits.put(_ID_ALPHABET.index(character), len(_ID_ALPHABET))
    digits.put(ticket.round - 1, limits.MOST_ROUNDS)
    digits.put(ticket.table - 1, limits.MOST_TABLES)
    digits.put(ticket.seat - 1, limits.MOST_SEATS)
    _put_text(digits, ticket.event, limits.EVENT_BYTES)
    _put_text(digits, ticket.player, limits.PLAYER_BYTES)


def _take_ticket(digits: Digits) -> Ticket:
    return Ticket(
        id="".join(_ID_ALPHABET[digits.take(len(_ID_ALPHABET))] for _ in range(limits.ID_CHARACTERS)),
        round=digits.take(limits.MOST_ROUNDS) + 1,
        table=digits.take(limits.MOST_TABLES) + 1,
        seat=digits.take(limits.MOST_SEATS) + 1,
        event=_take_text(digits, limits.EVENT_BYTES),
        player=_take_text(digits, limits.PLAYER_BYTES),
    )


def _put_text(digits: Digits, text: str, most_bytes: int) -> None:
    encoded = text.encode(errors="replace")[:most_bytes].decode(errors="ignore").encode()
    is_ascii = all(byte in _ASCII for byte in encoded)
    alphabet = _ASCII if is_ascii else _ANY_BYTE
    digits.put(is_ascii, 2)
    digits.put(len(encoded), most_bytes + 1)
    for byte in encoded:
        digits.put(alphabet.index(byte), len(alphabet))


def _take_text(digits: Digits, most_bytes: int) -> str:
    alphabet = _ASCII if digits.take(2) else _ANY_BYTE
    length = digits.take(most_bytes + 1)
    return bytes(alphabet[digits.take(len(alphabet))] for _ in range(length)).decode(errors="replace")
