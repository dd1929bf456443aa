"""Which block is the engine, which holds the deliveries, and so which way up the sheet is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.learn.blocks import Block, lines_in
from steamrollers.scanner.learn.lattice import turning
from steamrollers.templates.board import DIE_FACES

FEWEST_DELIVERIES = 15
# What each sign is worth, for a way up.
ROWS_IN_FIVES, WIDE_ROWS, ENGINE_IN_A_ROW = 1.5, 0.7, 1.0
ONE_BEFORE_SIX, NUMBERS_RISE = 2.0, 1.5  # a 1 takes less ink than a 6, and a 3 less than a 43
PLAIN_ENGINE_INK, PLAIN_NUMBER_INK = 0.02, 0.02
AS_SCANNED, AS_PHOTOGRAPHED = 2.2, 0.3
SECOND_DIGIT_INK, SECOND_DIGIT_SPREADS = 0.008, 1.6
MAP_FIRST = 0.6
PLAIN_LEAD = 1.5


class Roles(NamedTuple):
    engine: Block | None
    deliveries: Block | None
    others: list[Block]


class Upright(NamedTuple):
    degrees: int  # the direction of reading, on the lattice
    is_sure: bool


def roles_of(blocks: Sequence[Block], axis_degrees: int) -> Roles:
    """`blocks` come largest first. A key may show six dice too, but smaller than boxes to mark."""
    blocks = [part for block in blocks for part in _without_its_engine(block, axis_degrees)]
    deliveries = next((block for block in blocks if len(block.centres) >= FEWEST_DELIVERIES), None)
    sixes = [block for block in blocks if len(block.centres) == len(DIE_FACES)]
    engine = max(sixes, key=lambda block: block.side, default=None)
    return Roles(engine, deliveries, [b for b in blocks if b is not engine and b is not deliveries])


def _without_its_engine(block: Block, axis_degrees: int) -> list[Block]:
    """An engine's boxes may have been taken together with its wheels, or with the deliveries."""
    for lines in _lines(block, axis_degrees):
        counts = np.bincount(lines)
        is_six = counts == len(DIE_FACES)
        if len(counts) > 1 and is_six.sum() == 1 and (is_six[0] or is_six[-1]):
            own = lines == is_six.argmax()
            return [Block(block.centres[part], block.side, block.inks[part]) for part in (~own, own)]
    return [block]


def find_upright(
    roles: Roles, axis_degrees: int, map_middle: Array, shown_degrees: float, is_scan: bool
) -> Upright:
    """`shown_degrees` is the direction of the picture's own rows."""
    has_boxes = bool(roles.engine or roles.deliveries)
    ways = range(axis_degrees, 360, 90) if has_boxes else range(0, 360, 30)

    def merit(degrees: int) -> float:
        as_shown = np.cos(np.radians(degrees - shown_degrees)) * (AS_SCANNED if is_scan else AS_PHOTOGRAPHED)
        return float(
            as_shown
            + _by_the_engine(roles.engine, degrees)
            + _by_the_deliveries(roles.deliveries, degrees, map_middle)
        )

    best, second, *_ = sorted(ways, key=merit, reverse=True)
    return Upright(best, merit(best) - merit(second) > PLAIN_LEAD or not has_boxes)


def in_reading_order(block: Block, degrees: int) -> Block:
    """Along the rows, unless printed numbers run down the columns."""
    columns, rows = _lines(block, degrees)
    order, down_the_columns = np.lexsort((columns, rows)), np.lexsort((rows, columns))
    if len(order) >= FEWEST_DELIVERIES and _has_two_digits_from_ten(block.inks[down_the_columns]):
        order = down_the_columns
    return Block(block.centres[order], block.side, block.inks[order])


def _has_two_digits_from_ten(inks: Array) -> bool:
    return bool(inks[9:].mean() - inks[:9].mean() > max(SECOND_DIGIT_INK, SECOND_DIGIT_SPREADS * inks.std()))


def _lines(block: Block, degrees: int) -> tuple[Array, Array]:
    across, down = (block.centres @ turning(-degrees)).T
    return lines_in(across, block.side), lines_in(down, block.side)


def _by_the_engine(engine: Block | None, degrees: int) -> float:
    if not engine:
        return 0
    inks, (_, rows) = in_reading_order(engine, degrees).inks, _lines(engine, degrees)
    rise = float(np.clip((inks[-1] - inks[0]) / PLAIN_ENGINE_INK, -1, 1))
    return ENGINE_IN_A_ROW * (not rows.any()) + ONE_BEFORE_SIX * rise


def _by_the_deliveries(block: Block | None, degrees: int, map_middle: Array) -> float:
    if not block:
        return 0
    columns, rows = _lines(block, degrees)
    across, down = columns.max() + 1, rows.max() + 1
    later = block.inks[columns == columns.max()].mean() + block.inks[rows == rows.max()].mean()
    earlier = block.inks[columns == 0].mean() + block.inks[rows == 0].mean()
    from_the_map = (block.centres.mean(0) - map_middle) @ turning(-degrees)
    return float(
        ROWS_IN_FIVES * (across % 5 == 0)
        + WIDE_ROWS * (across > down)
        + NUMBERS_RISE * np.clip((later - earlier) / PLAIN_NUMBER_INK, -1, 1)
        + MAP_FIRST * np.sign(from_the_map.sum())
    )
