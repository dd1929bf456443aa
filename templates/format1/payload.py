"""What a format 1 code says: the map and its barriers, as the bytes of one little-endian integer."""

from steamrollers.templates.board import Blank
from steamrollers.templates.code import DamagedCodeError
from steamrollers.templates.packing import Digits, put_barriers, put_map, take_barriers, take_map


def pack(blank: Blank) -> bytes:
    digits = Digits()
    put_map(digits, blank.map)
    put_barriers(digits, blank.map, blank.barriers)
    return digits.value.to_bytes((digits.value.bit_length() + 7) // 8, "little")


def unpack(payload: bytes) -> Blank:
    digits = Digits(int.from_bytes(payload, "little"))
    board = take_map(digits)
    barriers = take_barriers(digits, board)
    if digits.value:
        raise DamagedCodeError
    return Blank(board, barriers)
