"""A row of boxes from taps on its first and its last."""

from dataclasses import replace

import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.learn.blank_picture import rgb_of
from steamrollers.scanner.learn.blocks import LIKE_SIZE, box_shapes
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.draft import Draft
from steamrollers.templates.errors import SteamrollersError
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Point
from steamrollers.templates.learnt import PICTURE_PX_PER_UNIT
from steamrollers.templates.pad_file import BOX_UNITS, MOST_BOXES

SIDE_IN_PITCHES, LONE_SIDE_UNITS = 0.82, 5.5  # where no box's own lines are made out
SNAP_PITCHES = 0.5


def with_row(draft: Draft, kind: str, first: Point, last: Point, count: int) -> Draft:
    """An engine's row takes the place of a whole engine. Any other comes after those that are there."""
    assert draft.plan
    canvas = Canvas(Rect(0, 0, draft.plan.width, draft.plan.height), PICTURE_PX_PER_UNIT)
    row = _row(box_shapes(rgb_of(draft.picture), canvas), np.linspace(first, last, count))
    before = getattr(draft.plan.boxes, kind)
    boxes = (*(() if kind == "engine" and len(before) + count > len(DIE_FACES) else before), *row)
    if len(boxes) > MOST_BOXES:
        raise SteamrollersError(f"That makes {len(boxes)} boxes, over the limit of {MOST_BOXES}.")
    plan = draft.plan._replace(boxes=draft.plan.boxes._replace(**{kind: boxes}))
    settled = {"engine": "engine's", "deliveries": "delivery boxes"}.get(kind, "for cards")
    return replace(draft, plan=plan, unsure=tuple(line for line in draft.unsure if settled not in line))


def _row(shapes: Array, spots: Array) -> list[Rect]:
    """Each spot moves onto the box that is printed there, since rows have gaps and fingers are wide."""
    pitch = float(np.hypot(*(spots[1] - spots[0]))) if len(spots) > 1 else 2 * LONE_SIDE_UNITS
    if pitch < BOX_UNITS[0]:
        raise SteamrollersError(
            f"{len(spots)} boxes do not fit there. Tap a row's first box, and then its last."
        )
    side = SIDE_IN_PITCHES * pitch if len(spots) > 1 else LONE_SIDE_UNITS
    shapes = shapes[shapes[:, 2] < LIKE_SIZE * pitch]
    if len(shapes):
        gaps = np.linalg.norm(spots[:, None] - shapes[:, :2], axis=2)
        nearest, is_found = shapes[gaps.argmin(1)], gaps.min(1) < SNAP_PITCHES * pitch
        if is_found.any():
            side, found = float(np.median(nearest[is_found, 2])), np.flatnonzero(is_found)
            moves = (nearest[:, :2] - spots)[found]
            spots = spots + np.stack([np.interp(range(len(spots)), found, move) for move in moves.T], 1)
    return [Rect(x, y, 0, 0).grown(float(np.clip(side, *BOX_UNITS)) / 2) for x, y in spots.tolist()]
