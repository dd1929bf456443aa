"""Plain values, as a sheet file may spell them."""

from numbers import Integral

MAX_COUNT = 9999


def whole(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else None


def text_of(value: str) -> str:
    """JSON can spell half a surrogate pair, which no file or terminal can hold."""
    return value.encode(errors="replace").decode()
