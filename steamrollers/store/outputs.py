"""An output replaces only a file of its own kind. `--report *.jpg` must not cost the first photo."""

import mmap
import os.path
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from steamrollers.scanner.pictures.file_types import HEAD_BYTES, FileType, is_pad_file, type_of
from steamrollers.templates.errors import OptionError
from steamrollers.templates.text_file import encoding_of

MADE_BY_US = "Made by steamrollers"  # in the pictures that we print, to tell them from photos


class OutputKind(NamedTuple):
    name: str
    suffixes: tuple[str, ...]  # they decide for a file whose content says nothing
    is_own: Callable[[Path, bytes], bool]  # given the file's first bytes


def _text(head: bytes) -> str:
    return head.decode(encoding_of(head), "replace").lstrip().lower()


def _is_pdf_but_no_scan(path: Path, head: bytes) -> bool:
    if type_of(head) is not FileType.PDF:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return all(content.find(picture) < 0 for picture in (b"/Subtype /Image", b"/Subtype/Image"))


def _has_columns(*columns: str) -> Callable[[Path, bytes], bool]:
    return lambda _, head: _text(head).startswith((",".join(columns), ";".join(columns)))


CSV = OutputKind("a CSV file", (".csv",), _has_columns("game", "source", ""))
# Not any CSV file, since the roster is one.
PLAYERS_CSV = OutputKind("a file of standings", (), _has_columns("place", "player", "wins", ""))
REPORT = OutputKind(
    "a web page", (".html", ".htm"), lambda _, head: _text(head).startswith(("<!doctype html", "<html"))
)
PAD = OutputKind("a pad's PDF", (".pdf",), _is_pdf_but_no_scan)
PAD_PICTURE = OutputKind("a picture of a pad", (), lambda _, head: MADE_BY_US.encode() in head)
PAD_FILE = OutputKind("a pad file", (), lambda _, head: is_pad_file(head))
LAYOUT = OutputKind("a layout file", (), lambda _, head: '"pages":' in _text(head))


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
        raise OptionError(
            f"{path} is not {kind.name}, and would be lost. Choose another name for the output, or delete it."
        )
