"""The envelope of the printed code.

format number (1 byte) | that format's payload | CRC-32 of both (4 bytes, big-endian)
"""

import zlib

from steamrollers.templates.errors import MalformedError

_CHECKSUM_BYTES = 4


class DamagedCodeError(MalformedError):
    def __str__(self) -> str:
        return "The sheet's printed code is damaged, or is not one of ours. Print the sheet with steamrollers."


class NewerCodeError(MalformedError):
    """A sound code that this release does not know."""

    def __str__(self) -> str:
        return "This sheet was printed by a newer steamrollers. Upgrade to read it."


def seal(format_number: int, payload: bytes) -> bytes:
    message = bytes([format_number]) + payload
    return message + zlib.crc32(message).to_bytes(_CHECKSUM_BYTES, "big")


def is_sealed(code: bytes) -> bool:
    return len(code) > _CHECKSUM_BYTES and seal(code[0], code[1:-_CHECKSUM_BYTES]) == code


def unseal(code: bytes, format_number: int) -> bytes:
    """The payload of a code of that format."""
    if not is_sealed(code) or code[0] < format_number:
        raise DamagedCodeError
    if code[0] > format_number:
        raise NewerCodeError
    return code[1:-_CHECKSUM_BYTES]
