"""An output replaces only a file of its own kind. `--report *.jpg` must not cost the first photo."""

import mmap
import os.path
from collections.abc import Callable
from json import detect_encoding
from pathlib import Path
from typing import NamedTuple

from steamrollers.exceptions import OptionError
from steamrollers.i18n import Message
from steamrollers.messages import OptionMsg
from steamrollers.scanner.decode.file_types import HEAD_BYTES, FileType, is_pad_file, type_of

GENERATOR_COMMENT = "Made by steamrollers"  # in the pictures that we print, to tell them from photos


class OutputKind(NamedTuple):
    refusal: Message  # for a file that is of another kind
    suffixes: tuple[str, ...]  # decide when the content is of no known type
    is_own: Callable[[Path, bytes], bool]  # given the file's first bytes


def _text(head: bytes) -> str:
    return head.decode(detect_encoding(head), "replace").lstrip().lower()


def _is_pdf_but_no_scan(path: Path, head: bytes) -> bool:
    if type_of(head) is not FileType.PDF:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return all(content.find(picture) < 0 for picture in (b"/Subtype /Image", b"/Subtype/Image"))


def _starts_with(*prefixes: str) -> Callable[[Path, bytes], bool]:
    return lambda _, head: _text(head).startswith(prefixes)


CSV = OutputKind(OptionMsg.WOULD_LOSE_NON_CSV, (".csv",), _starts_with("game,source,", "game;source;"))
# Not any CSV file, since the roster is one.
_has_standings_header = _starts_with("place,player,wins,", "place;player;wins;")
PLAYERS_CSV = OutputKind(OptionMsg.WOULD_LOSE_NON_STANDINGS, (), _has_standings_header)
REPORT = OutputKind(OptionMsg.WOULD_LOSE_NON_REPORT, (".html", ".htm"), _starts_with("<!doctype html", "<html"))
PAD = OutputKind(OptionMsg.WOULD_LOSE_NON_PDF, (".pdf",), _is_pdf_but_no_scan)
PAD_PICTURE = OutputKind(
    OptionMsg.WOULD_LOSE_NON_PICTURE, (), lambda _, head: GENERATOR_COMMENT.encode() in head
)
PAD_FILE = OutputKind(OptionMsg.WOULD_LOSE_NON_PAD, (), lambda _, head: is_pad_file(head))
LAYOUT = OutputKind(OptionMsg.WOULD_LOSE_NON_LAYOUT, (), lambda _, head: '"pages":' in _text(head))


def check_replaceable(path: Path, kind: OutputKind) -> None:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise)
        return
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        is_own = not head or kind.is_own(path, head)
    except OSError:
        head, is_own = b"", False
    if not (is_own or (type_of(head) is None and path.suffix.lower() in kind.suffixes)):
        raise OptionError(kind.refusal(path=path))
