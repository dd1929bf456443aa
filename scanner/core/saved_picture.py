"""Recover the design from a saved JPEG.

Our formats are told apart by image size. A learnt pad's JPEG embeds its layout in APP15 segments, so that a
saved game opens without the pad file.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from steamrollers.scanner.core.reading import Jpeg, Reading
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.design import Design
from steamrollers.templates.formats import READ_FORMATS
from steamrollers.templates.learnt_pad import LearntDesign, PadPlan, jpeg_size, parse_plan, plan_to_data
from steamrollers.templates.text_file import Problems

SCALE = 6  # pixels a unit; saved games hold such pictures
_SEGMENT, _MAX_SEGMENT_BYTES = b"\xff\xef", 65_000  # APP15
_PLAN, _INK = b"steamrollers plan\0", b"steamrollers ink\0"


def design_of(reading: Reading) -> Design | None:
    """None unless the sheet was photographed."""
    if not isinstance(sheet := reading.outcome, Sheet):
        return None
    if reading.design:
        return replace(reading.design, blank=sheet.blank)
    return design_of_picture(reading.jpeg, sheet.blank) if reading.jpeg else None


def design_of_picture(jpeg: Jpeg, blank: Blank) -> Design | None:
    """None if the picture is lost, damaged, or no rectified sheet."""
    with suppress(OSError, ValueError, RecursionError):
        content = jpeg.read_bytes()
        if written := _read_segments(content, _PLAN):
            keys = json.loads(written)
            plan = parse_plan(keys, Problems()) if isinstance(keys, dict) else None
            return plan and LearntDesign(blank, plan)
        for known in READ_FORMATS:
            area = known.FRAME.picture_area
            if jpeg_size(content) == (round(area.width * SCALE), round(area.height * SCALE)):
                return known(blank)
    return None


def with_pad_notes(jpeg: bytes, plan: PadPlan, ink: bytes) -> bytes:
    """`ink` is a JPEG of the sheet without its print, for finding duplicates."""
    after_header = 4 + int.from_bytes(jpeg[4:6])
    segments = [*_segments(_PLAN, json.dumps(plan_to_data(plan)).encode()), *_segments(_INK, ink)]
    return b"".join([jpeg[:after_header], *segments, jpeg[after_header:]])


def ink_note(jpeg: bytes) -> bytes:
    return _read_segments(jpeg, _INK)


def _segments(tag: bytes, content: bytes) -> Iterator[bytes]:
    for start in range(0, len(content), _MAX_SEGMENT_BYTES):
        body = tag + content[start : start + _MAX_SEGMENT_BYTES]
        yield _SEGMENT + (len(body) + 2).to_bytes(2) + body


def _read_segments(jpeg: bytes, tag: bytes) -> bytes:
    parts, at = [], 2
    while jpeg[at : at + 2] >= b"\xff\xe0":  # the applications' segments come first
        end = at + 2 + int.from_bytes(jpeg[at + 2 : at + 4])
        if jpeg.startswith(tag, at + 4):
            parts.append(jpeg[at + 4 + len(tag) : end])
        at = end
    return b"".join(parts)
