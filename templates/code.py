"""The envelope of the printed code. Every code ends in the CRC-32 of what comes before, big-endian.

Format 1:       the byte 1 | payload | CRC-32
Later formats:  SR | format number | - | payload in base 36 | three fillers | CRC-32

The fillers are chosen so that the checksum's own bytes are digits and capitals. So a later code is plain text,
and yet a release that knows only format 1 finds its checksum valid, and asks for an upgrade.
"""

import re
import string
import zlib
from itertools import product

from steamrollers.exceptions import MalformedError
from steamrollers.messages import PhotoMsg

_CHECKSUM_BYTES, _FILLERS = 4, 3
_ALPHABET = (string.digits + string.ascii_uppercase).encode()
_TEXT_CODE = re.compile(rb"SR([1-9][0-9]?)-([0-9A-Z]{1,1000})[0-9A-Z]{%d}" % (_FILLERS + _CHECKSUM_BYTES))


class DamagedCodeError(MalformedError):
    def __init__(self) -> None:
        super().__init__(PhotoMsg.CODE_DAMAGED)


class NewerCodeError(MalformedError):
    """A valid code that this release does not know."""

    def __init__(self) -> None:
        super().__init__(PhotoMsg.NEWER_FORMAT)


def seal(format_number: int, payload: bytes) -> bytes:
    message = bytes([format_number]) + payload
    return message + _checksum(message)


def unseal(code: bytes, format_number: int) -> bytes:
    _check_format(code, format_number)
    return code[1:-_CHECKSUM_BYTES]


def seal_as_text(format_number: int, payload: int) -> bytes:
    digits = _in_base_36(payload)
    while True:
        # About one in 2,600 of the 46,656 fillers works. If none does, try again with a leading zero.
        for fillers in map(bytes, product(_ALPHABET, repeat=_FILLERS)):
            message = b"SR%d-%s%s" % (format_number, digits, fillers)
            checksum = _checksum(message)
            if checksum.isalnum() and checksum == checksum.upper():
                return message + checksum
        digits = b"0" + digits


def unseal_text(code: bytes, format_number: int) -> int:
    _check_format(code, format_number)
    if not (parts := _TEXT_CODE.fullmatch(code)):
        raise DamagedCodeError
    return int(parts[2], len(_ALPHABET))


def format_of(code: bytes) -> int | None:
    """The page format that a code names, or None if it is not one of ours."""
    if parts := _TEXT_CODE.fullmatch(code):
        return int(parts[1])
    return code[0] if _has_valid_checksum(code) and code[0] else None


def _check_format(code: bytes, format_number: int) -> None:
    named = format_of(code)
    if named and named > format_number:
        raise NewerCodeError
    if named != format_number or not _has_valid_checksum(code):
        raise DamagedCodeError


def _has_valid_checksum(code: bytes) -> bool:
    return len(code) > _CHECKSUM_BYTES and code.endswith(_checksum(code[:-_CHECKSUM_BYTES]))


def _checksum(message: bytes) -> bytes:
    return zlib.crc32(message).to_bytes(_CHECKSUM_BYTES, "big")


def _in_base_36(number: int) -> bytes:
    digits = bytearray()
    while number or not digits:
        number, digit = divmod(number, len(_ALPHABET))
        digits.insert(0, _ALPHABET[digit])
    return bytes(digits)
