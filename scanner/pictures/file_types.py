"""Tell files apart by their first bytes."""

import re
from enum import StrEnum
from pathlib import Path

from steamrollers.templates.text_file import encoding_of


class FileType(StrEnum):
    JPEG = "JPEG"
    PNG = "PNG"
    WEBP = "WEBP"
    TIFF = "TIFF"
    AVIF = "AVIF"
    HEIF = "HEIF"
    PDF = "PDF"
    SHEET_FILE = "sheet file"


HEAD_BYTES = 1024
SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .mpo .heic .heif .hif .avif .webp .png .tif .tiff .pdf .json".split()  # noqa: SIM905
)
_SIGNATURES = {
    FileType.JPEG: rb"\xff\xd8\xff",
    FileType.PNG: rb"\x89PNG",
    FileType.WEBP: rb"RIFF....WEBP",
    FileType.TIFF: rb"II[*+]\0|MM\0[*+]",
    FileType.AVIF: rb"....ftyp(avi[fs]|m[is]f1.{4,24}avif)",
    FileType.HEIF: rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)",
    FileType.PDF: rb"(\xef\xbb\xbf)?[\s\0]*%PDF-",
}


def type_of(content: bytes) -> FileType | None:
    head = content[:HEAD_BYTES]
    for file_type, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return file_type
    return FileType.SHEET_FILE if re.match(r'\s*\{\s*["}]', head.decode(encoding_of(head), "replace")) else None


def type_of_file(path: Path) -> FileType | None:
    """By content; failing that, a `.json` file goes to the reader that can say what is wrong with it."""
    with path.open("rb") as file:
        return type_of(file.read(HEAD_BYTES)) or (
            FileType.SHEET_FILE if path.suffix.lower() == ".json" else None
        )
