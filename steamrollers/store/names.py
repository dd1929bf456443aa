"""Names for the files and folders that we make."""

import hashlib
import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

LONGEST_STEM_BYTES = 200


def token(name: str) -> str:
    """Pages name games and sheets by this, so no text from a request ever becomes a path."""
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:16]


def natural_order(name: str) -> str:
    """With Sheet 2 before Sheet 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name)


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{n}" for n in count(2))


def safe_stem(source: str) -> str:
    """A file's name without its suffix."""
    return _safe(Path(source).stem) or "sheet"


def download_name(title: str) -> str:
    return _safe(title.replace("/", " - ")) or "game"


def _safe(name: str) -> str:
    """Neither hidden nor too long, and without what Windows forbids."""
    allowed = re.sub(r'[<>:"|?*\\\x00-\x1f]', "_", name.lstrip("."))
    return os.fsencode(allowed)[:LONGEST_STEM_BYTES].decode(errors="ignore")
