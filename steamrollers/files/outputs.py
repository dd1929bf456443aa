"""An output replaces only an earlier output of its own kind. `--report *.jpg` must not cost the first photo."""

import mmap
import os.path
from collections.abc import Callable, Iterable
from json import detect_encoding
from pathlib import Path
from typing import NamedTuple

from steamrollers.exceptions import OptionError
from steamrollers.files.atomic import real_path
from steamrollers.files.folders import describe_file, is_saved_game
from steamrollers.files.names import HIDDEN_FOLDER
from steamrollers.i18n import Message
from steamrollers.messages import OptionMsg
from steamrollers.migrations import OLD_REPORT_TITLE, OLD_SEAT_CAPTION
from steamrollers.scanner.decode.file_types import HEAD_BYTES, FileType, is_our_output, is_pad_file, type_of

GENERATOR_COMMENT = "Made by steamrollers"  # in the pictures that we print, to tell them from photos
TICKETS_COMMENT = "tournament tickets"  # in a PDF's keywords, and in a picture's comment


class OutputKind(NamedTuple):
    refusal: Message  # for a file that is of another kind
    is_own: Callable[[Path, bytes], bool]  # given the file's first bytes
    has_tickets: Callable[[Path, bytes], bool] = lambda _path, _head: False


def _text(head: bytes) -> str:
    return head.decode(detect_encoding(head), "replace").lstrip().lower()


def _starts_with(*prefixes: str) -> Callable[[Path, bytes], bool]:
    return lambda _, head: _text(head).startswith(prefixes)


def _holds(*marks: str) -> Callable[[Path, bytes], bool]:
    return lambda _, head: any(mark.encode() in head for mark in marks)


def _is_our_pdf(path: Path, head: bytes) -> bool:
    """Not if someone has added pictures or notes to it."""
    if type_of(head) is not FileType.PDF:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        is_changed = any(
            content.find(sign) >= 0 for sign in (b"/Subtype /Image", b"/Subtype/Image", b"/Annots")
        )
        return content.find(b"/Creator (steamrollers)") >= 0 and not is_changed


def _pdf_has_tickets(path: Path, _head: bytes) -> bool:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as pdf:
            is_marked = TICKETS_COMMENT in pdf.get_metadata_value("Keywords")
            return is_marked or bool(OLD_SEAT_CAPTION.search(pdf[0].get_textpage().get_text_range()))
    except pypdfium2.PdfiumError:
        return False


CSV = OutputKind(OptionMsg.WOULD_LOSE_NON_CSV, _starts_with("game,source,player,", "game;source;player;"))
PLAYERS_CSV = OutputKind(
    OptionMsg.WOULD_LOSE_NON_STANDINGS,
    _starts_with("place,player,wins,total,games,", "place;player;wins;total;games;"),
)
REPORT = OutputKind(
    OptionMsg.WOULD_LOSE_NON_REPORT, _holds('"generator" content="steamrollers"', OLD_REPORT_TITLE)
)
PAD = OutputKind(OptionMsg.WOULD_LOSE_NON_PDF, _is_our_pdf, _pdf_has_tickets)
PAD_PICTURE = OutputKind(OptionMsg.WOULD_LOSE_NON_PICTURE, _holds(GENERATOR_COMMENT), _holds(TICKETS_COMMENT))
PAD_FILE = OutputKind(OptionMsg.WOULD_LOSE_NON_PAD, lambda _, head: is_pad_file(head))
LAYOUT = OutputKind(OptionMsg.WOULD_LOSE_NON_LAYOUT, lambda _, head: is_our_output(head, "pages"))


def check_outputs(
    outputs: Iterable[tuple[Path | None, OutputKind]], inputs: Iterable[object], force: bool
) -> None:
    """Raises if one would cost a file. `force` gives up any but an input, a saved game's, or another output."""
    wanted = [(path, kind) for path, kind in outputs if path]
    taken = (
        {real_path(Path(path)) for path in inputs if isinstance(path, str | os.PathLike)} if wanted else set()
    )
    for path, kind in wanted:
        if (real := real_path(path)) in taken:
            raise OptionError(OptionMsg.WOULD_LOSE_INPUT(path=path))
        is_saved_sheet = is_saved_game(real.parent) and describe_file(real).file_type is FileType.SHEET_FILE
        if HIDDEN_FOLDER in real.parts[-3:] or (is_saved_sheet and _refusal(path, kind)):
            raise OptionError(OptionMsg.WOULD_LOSE_SAVED(path=path))
        if not force and (refusal := _refusal(path, kind)):
            raise OptionError(refusal(path=path))
        taken.add(real)


def _refusal(path: Path, kind: OutputKind) -> Message | None:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file can raise)
        return None
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        if head and not kind.is_own(path, head):
            return kind.refusal
        return OptionMsg.WOULD_LOSE_TICKETS if head and kind.has_tickets(path, head) else None
    except OSError:
        return kind.refusal
