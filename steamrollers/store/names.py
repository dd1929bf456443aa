"""Names for the files and folders that we make."""

import os
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

LONGEST_STEM_BYTES = 200


def numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}-{n}" for n in count(2))


def safe_stem(source: str) -> str:
    """A file's name without its suffix, neither hidden nor too long, and without what Windows forbids."""
    stem = re.sub(r'[<>:"|?*\\\x00-\x1f]', "_", Path(source).stem.lstrip("."))
    return os.fsencode(stem)[:LONGEST_STEM_BYTES].decode(errors="ignore") or "sheet"
