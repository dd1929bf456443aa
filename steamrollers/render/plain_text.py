"""Users' text, made safe to show in a terminal or an SVG file."""

import re

from steamrollers.i18n import Text
from steamrollers.templates.text_layout import is_wide

# Control codes, line and direction overrides, the undecodable bytes of a file name, and non-characters.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def escape_controls(text: Text) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def columns_of(text: object) -> int:
    """In a terminal, where a Chinese character takes two."""
    return sum(1 + is_wide(character) for character in str(text))


def padded(text: object, width: int, to_the_right: bool = False) -> str:
    padding = " " * (width - columns_of(text))
    return f"{padding}{text}" if to_the_right else f"{text}{padding}"
