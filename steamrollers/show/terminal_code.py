"""A QR code in the terminal."""

from itertools import zip_longest

import segno

QUIET_MODULES = 2
# The colours are set, since a code in the terminal's own would be inverted in half of all terminals.
BLACK_ON_WHITE, BLACK_GROUND, WHITE_GROUND, RESET = "\x1b[30;107m", "\x1b[40m", "\x1b[107m", "\x1b[0m"
_HALVES = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}


def terminal_code(text: str, encoding: str) -> str:
    rows = [list(row) for row in segno.make_qr(text).matrix_iter(border=QUIET_MODULES)]
    try:
        "".join(_HALVES.values()).encode(encoding)
    except UnicodeEncodeError:
        lines = ("".join((BLACK_GROUND if dark else WHITE_GROUND) + "  " for dark in row) for row in rows)
    else:
        pairs = zip_longest(rows[::2], rows[1::2], fillvalue=[0] * len(rows))
        lines = ("".join(_HALVES[halves] for halves in zip(*pair, strict=True)) for pair in pairs)
    return "\n".join(BLACK_ON_WHITE + line + RESET for line in lines)
