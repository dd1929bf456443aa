"""Tell files apart by their first bytes."""

import re
from enum import StrEnum
from json import detect_encoding
from pathlib import Path


class FileType(StrEnum):
    JPEG = "JPEG"
    PNG = "PNG"
    WEBP = "WEBP"
    TIFF = "TIFF"
    AVIF = "AVIF"
    HEIF = "HEIF"
    BMP = "BMP"
    PNM = "PNM"
    PDF = "PDF"
    ZIP = "ZIP"
    SHEET_FILE = "sheet file"
    OTHER_PICTURE = "picture"  # of a kind that we can name, but not read


HEAD_BYTES = 1032  # a PDF's header may begin anywhere in the first 1024
# An unrecognised file with one of these suffixes is reported as damaged, not skipped.
_SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".heic", ".heif", ".hif", ".avif", ".webp", ".png", ".tif"),
    *(".tiff", ".bmp", ".pnm", ".ppm", ".pgm", ".pbm", ".pdf", ".json", ".zip", ".gif", ".jxl", ".jp2", ".psd"),
    *(".tga", ".ico"),
)
_RAW_SUFFIXES = (".arw", ".cr2", ".cr3", ".dng", ".nef", ".nrw", ".orf", ".pef", ".raf", ".raw", ".rw2", ".srw")
_SIGNATURES = {
    FileType.JPEG: rb"\xff\xd8\xff",
    FileType.PNG: rb"\x89PNG",
    FileType.WEBP: rb"RIFF....WEBP",
    FileType.TIFF: rb"II[*+]\0|MM\0[*+]",
    FileType.AVIF: rb"....ftyp(avi[fs]|m[is]f1.{4,24}avif)",
    FileType.HEIF: rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)",
    FileType.BMP: rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",
    FileType.PNM: rb"P[4-6]\s+(#[^\n]*\n\s*)*\d+\s+\d+\s",
    FileType.ZIP: rb"PK(\x03\x04|\x05\x06)",
}
# Kinds that we cannot read, but that phones, cameras and chat apps produce, and so are refused by name.
_OTHER_PICTURES = {
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "GIF": rb"GIF8[79]a",
    "CR2 raw": rb"II\*\0....CR",
    "CR3 raw": rb"....ftypcrx ",
    "ORF raw": rb"IIR[OS]|MMOR",
    "RW2 raw": rb"IIU\0",
    "RAF raw": rb"FUJIFILMCCD-RAW",
}


def type_of(content: bytes) -> FileType | None:
    head = content[:HEAD_BYTES]
    if other_picture_name(head):
        return FileType.OTHER_PICTURE
    for file_type, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return file_type
    if is_pad_file(head):
        return None
    if re.match(r'\s*\{\s*["}]', head.decode(detect_encoding(head), "replace")):
        return FileType.SHEET_FILE
    return FileType.PDF if re.search(rb"\A(\xef\xbb\xbf)?[\s\0]*%PDF-|%PDF-\d\.\d *[\r\n]", head) else None


def is_pad_file(head: bytes) -> bool:
    return bool(re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"kind"\s*:\s*"steamrollers pad"', head))


def is_our_output(content: bytes, kinds: str = "results|pages") -> bool:
    """What `score --json` or `print --layout` wrote."""
    text = content[:HEAD_BYTES].decode(detect_encoding(content), "replace")
    return bool(re.match(rf'\s*\{{\s*"format": \d+,\s*"({kinds})": \[', text))


def type_of_named(head: bytes, suffix: str) -> FileType | None:
    """By content; failing that, a `.json` file goes to the reader that can say what is wrong with it."""
    return type_of(head) or (FileType.SHEET_FILE if suffix.lower() == ".json" else None)


def type_of_file(path: Path) -> FileType | None:
    with path.open("rb") as file:
        return type_of_named(file.read(HEAD_BYTES), path.suffix)


def is_scorable(file_type: FileType | None, suffix: str) -> bool:
    """Whether a file that was found in a folder gets a result. Many document formats are ZIP files."""
    is_named_so = suffix.lower() in _SUFFIXES or suffix.lower() in _RAW_SUFFIXES
    return (is_named_so or not suffix) if file_type is FileType.ZIP else bool(file_type) or is_named_so


def other_picture_name(head: bytes) -> str | None:
    names = (name for name, signature in _OTHER_PICTURES.items() if re.match(signature, head, re.DOTALL))
    return next(names, None)
