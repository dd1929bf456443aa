"""Tell files apart by their first bytes. This loads no decoder."""

import re
from pathlib import Path

from templates.text_file import encoding_of

SHEET_FILE, PDF = "sheet file", "PDF"
HEAD_BYTES = 1024
SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .mpo .heic .heif .hif .avif .webp .png .tif .tiff .pdf .json".split()  # noqa: SIM905
)
_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "AVIF": rb"....ftyp(avi[fs]|m[is]f1.{4,24}avif)",
    "HEIF": rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)",
    PDF: rb"(\xef\xbb\xbf)?[\s\0]*%PDF-",
}


def kind_of(head: bytes) -> str | None:
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    return SHEET_FILE if re.match(r'\s*\{\s*["}]', head.decode(encoding_of(head), "replace")) else None


def kind_of_file(path: Path) -> str | None:
    """By content; failing that, a `.json` file goes to the reader that can say what is wrong with it."""
    with path.open("rb") as file:
        return kind_of(file.read(HEAD_BYTES)) or (SHEET_FILE if path.suffix.lower() == ".json" else None)
