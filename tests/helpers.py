"""What several test files need."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import strategies as st

from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.hexes import PIECES
from steamrollers.templates.map_file import built_in_map

ROOT = Path(__file__).parents[1]
RULES_22 = ROOT / "examples/files/rules-22.json"
TWO_ROUTES = ROOT / "examples/files/two-routes.json"
PHOTO_22 = ROOT / "examples/photos/rules-22.jpg"
CLASSIC = built_in_map("classic")
SMALL_PHOTO = (1512, 2016)
COMMAND = [sys.executable, "-m", "steamrollers"]


posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, links, modes or devices of POSIX")


def run(*arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", **options)
    assert "Traceback" not in done.stderr
    return done


def write_sheet(path, **keys):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(keys))
    return path


def copy_folder(source, target):
    """By content alone: Wine lacks the call that copies a file with its attributes."""
    return shutil.copytree(source, target, copy_function=shutil.copyfile)


def without_sums(outcome):
    return replace(outcome, written=None) if isinstance(outcome, Sheet) else outcome


def marks(sheet):
    return replace(sheet, doubts=(), written=None)


@st.composite
def damaged(draw, original):
    """The bytes, with a few stretches cut out or overwritten."""
    data = bytearray(original)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(data)))
        data[start : start + draw(st.integers(0, 6))] = draw(st.binary(max_size=6))
    return bytes(data)


json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=6)
    | st.sampled_from(["A1", "N-S", "A1-A2"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=6,
)


@st.composite
def sheets(draw):
    """Crowded, since scattered pieces seldom make a link."""
    import numpy as np

    from simulator.games import finished_sheet, random_barriers
    from steamrollers.templates.board import Blank

    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    sheet: Sheet = finished_sheet(Blank(CLASSIC, random_barriers(CLASSIC, draw(st.integers(0, 25)), rng)), rng)
    free = [at for at in CLASSIC.region_of if at not in CLASSIC.cities]
    return sheet.with_track(draw(st.sampled_from(free)), draw(st.sampled_from(PIECES)))


def zipped(folder):
    """As a file manager would pack it."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in filter(Path.is_file, sorted(folder.rglob("*"))):
            archive.write(path, path.relative_to(folder.parent))
    return content.getvalue()
