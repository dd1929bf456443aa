"""What a format 2 code says: the map, its barriers, and perhaps a ticket. Printed sheets depend on it."""

from steamrollers.templates import ticket as limits
from steamrollers.templates.board import Barriers, Blank, Map
from steamrollers.templates.code import DamagedCodeError
from steamrollers.templates.digits import Digits
from steamrollers.templates.map_file import TABLES
from steamrollers.templates.packing import put_barriers, put_map, take_barriers, take_map
from steamrollers.templates.ticket import ID_ALPHABET, Ticket

_SET_SLOTS = 14  # 0 for barriers that are spelt out, 1 for none, then a built-in map's twelve sets
_ASCII, _ANY_BYTE = range(32, 127), range(256)


def pack(blank: Blank, ticket: Ticket | None, player: str) -> int:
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


def unpack(payload: int) -> tuple[Blank, Ticket | None, str]:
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
    """Those that every reader has, and that need only a number. The shorter code survives more blur."""
    in_tables = [barriers for level in TABLES for barriers in board.tables[level]] if board.built_in else []
    return [frozenset(), *in_tables]


def _put_ticket(digits: Digits, ticket: Ticket) -> None:
    if len(ticket.id) != limits.ID_CHARACTERS:
        raise ValueError(f"A ticket's id has {limits.ID_CHARACTERS} characters.")
    for character in ticket.id:
        digits.put(ID_ALPHABET.index(character), len(ID_ALPHABET))
    _put_one_of(digits, ticket.round, ticket.rounds, limits.MOST_ROUNDS)
    _put_one_of(digits, ticket.table, ticket.tables, limits.MOST_TABLES)
    _put_one_of(digits, ticket.seat, len(ticket.seated), limits.MOST_SEATS)
    highest = max(ticket.seated)
    digits.put(highest - 1, limits.MOST_ENTRANTS)
    for entrant in ticket.seated:
        digits.put(entrant - 1, highest)
    _put_text(digits, ticket.event, limits.EVENT_BYTES)


def _take_ticket(digits: Digits) -> Ticket:
    event_id = "".join(ID_ALPHABET[digits.take(len(ID_ALPHABET))] for _ in range(limits.ID_CHARACTERS))
    round_number, rounds = _take_one_of(digits, limits.MOST_ROUNDS)
    table, tables = _take_one_of(digits, limits.MOST_TABLES)
    seat, seats = _take_one_of(digits, limits.MOST_SEATS)
    highest = digits.take(limits.MOST_ENTRANTS) + 1
    seated = tuple(digits.take(highest) + 1 for _ in range(seats))
    event = _take_text(digits, limits.EVENT_BYTES)
    return Ticket(event, event_id, round_number, table, seat, rounds, tables, seated)


def _put_one_of(digits: Digits, number: int, count: int, most: int) -> None:
    """Such as round 2 of 3."""
    digits.put(count - 1, most)
    digits.put(number - 1, count)


def _take_one_of(digits: Digits, most: int) -> tuple[int, int]:
    count = digits.take(most) + 1
    return digits.take(count) + 1, count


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
