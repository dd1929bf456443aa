"""Guess a pad from a picture of one blank: outline, boxes, orientation, cities and towns, regions."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from steamrollers.i18n import Message, Text
from steamrollers.messages import PadMsg
from steamrollers.scanner.core.canvas import Canvas
from steamrollers.scanner.core.pad_print import blank_image
from steamrollers.scanner.core.warp import Pyramid
from steamrollers.scanner.learn.blank_picture import Rectifier, blank_jpeg, sheet_area
from steamrollers.scanner.learn.boxes import (
    Block,
    Roles,
    assign_roles,
    find_blocks,
    find_orientation,
    in_reading_order,
)
from steamrollers.scanner.learn.grid import MIN_CELLS, Grid
from steamrollers.scanner.learn.landmarks import find_landmarks, find_outline
from steamrollers.scanner.learn.lattice import cell_at, centres_of, first_hex, name_of, rotation
from steamrollers.scanner.learn.regions import find_borders, find_regions
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.networks import logits, softmax
from steamrollers.scanner.read.patches import hex_patches
from steamrollers.scanner.read.separate import separate
from steamrollers.templates.draft import Draft
from steamrollers.templates.geometry import Rect, around, bounds
from steamrollers.templates.hexes import Hex, Side
from steamrollers.templates.learnt_pad import HEX_RADIUS, PICTURE_PX_PER_UNIT, Boxes, LearntPad, PadPlan

BOXES_PX_PER_UNIT = 5
OUTLINE_REACH_UNITS, BOXES_REACH_UNITS = 5 * HEX_RADIUS, 15 * HEX_RADIUS
MIN_TRACK_JOINS = 3  # artwork can resemble single pieces, but those seldom join up

log = logging.getLogger(__name__)


def guess_draft(rgb: Pyramid, grid: Grid, name: str) -> Draft:
    rectifier = Rectifier(rgb, centres_of(grid.cells), np.array(list(grid.cells.values())))
    outline = find_outline(rectifier.log_image(grid.cells, OUTLINE_REACH_UNITS), grid.cells)
    hexes = outline.hexes if len(outline.hexes) >= MIN_CELLS else frozenset(grid.cells)
    beside = Canvas(bounds(centres_of(hexes).tolist()).grown(BOXES_REACH_UNITS), BOXES_PX_PER_UNIT)
    blocks, axis = find_blocks(rectifier.rectify_onto(beside), beside, hexes)
    roles = assign_roles(blocks, axis)
    middle = centres_of(hexes).mean(0)
    upright = find_orientation(roles, axis, middle, rectifier.picture_degrees(), rectifier.is_scan)
    sizes = [len(block.centres) for block in blocks]
    log.info("%d hexes, blocks of %s, read at %d°", len(hexes), sizes, upright.degrees)

    is_turned = upright.degrees % 60 != 0
    turn = 90 * is_turned - upright.degrees

    def turned(cells: Iterable[Hex]) -> list[Hex]:
        return sorted(cell_at(centre) for centre in centres_of(cells) @ rotation(turn))

    def rects(block: Block | None) -> tuple[Rect, ...]:
        if not block:
            return ()
        centres = in_reading_order(block, upright.degrees).centres @ rotation(turn)
        return tuple(Rect(x, y, 0, 0).grown(block.side / 2) for x, y in centres.tolist())

    boxes, doubtful = Boxes(rects(roles.engine), rects(roles.deliveries)), turned(outline.doubtful)
    draft = _build_draft(rectifier.turned(turn), turned(hexes), doubtful, boxes, is_turned, name)
    return _warn_if_played(replace(draft, unsure=(*draft.unsure, *_box_warnings(roles, upright.is_sure))))


def _build_draft(
    rectifier: Rectifier, hexes: list[Hex], doubtful: list[Hex], boxes: Boxes, is_turned: bool, name: str
) -> Draft:
    image = rectifier.log_image(hexes, 2 * HEX_RADIUS)
    marks = find_landmarks(image, hexes, is_turned)
    regions = find_regions(find_borders(image, hexes, marks.cities), marks.cities, marks.towns)

    content = around([bounds(centres_of(hexes).tolist()).grown(HEX_RADIUS), *boxes.engine, *boxes.deliveries])
    area = sheet_area(rectifier, content, is_complete=bool(boxes.engine and boxes.deliveries))

    a1 = first_hex(hexes)
    (x, y), corner = centres_of([a1])[0].tolist(), (-area.x, -area.y)
    origin = x - area.x, y - area.y

    def named(cells: Iterable[Hex]) -> list[Hex]:
        return [cell_at(centre - (x, y)) for centre in centres_of(cells)]

    questions = {
        PadMsg.HEX_UNCLEAR: doubtful,
        PadMsg.CITY_UNCLEAR: marks.doubtful_cities,
        PadMsg.TOWN_UNCLEAR: marks.doubtful_towns,
        PadMsg.REGION_UNCLEAR: sorted(regions.doubtful),
    }
    return Draft(
        name,
        dict(zip(named(regions.of_hex), regions.of_hex.values(), strict=True)),
        frozenset(named(marks.cities)),
        frozenset(named(marks.towns)),
        plan=PadPlan(area.width, area.height, HEX_RADIUS, origin, boxes.moved(corner), is_turned=is_turned),
        picture=blank_jpeg(rectifier.rectify_onto(Canvas(area, PICTURE_PX_PER_UNIT)), rectifier.is_scan),
        unsure=tuple(question(hexes=_listed(named(cells))) for question, cells in questions.items() if cells),
    )


def _listed(hexes: Iterable[Hex]) -> list[Text]:
    return list(dict.fromkeys(map(name_of, hexes)))


def _box_warnings(roles: Roles, is_sure_of_up: bool) -> Iterator[Message]:
    if not roles.engine:
        yield PadMsg.NO_ENGINE
    if not roles.deliveries:
        yield PadMsg.NO_DELIVERIES
    elif (count := len(roles.deliveries.centres)) % 5:
        yield PadMsg.ODD_BOX_COUNT(count=count)
    if not is_sure_of_up:
        yield PadMsg.WAY_UP_UNCLEAR
    side = roles.deliveries.side if roles.deliveries else 0
    if like := [b for b in roles.others if abs(b.side - side) < 0.1 * side and len(b.centres) >= 5]:
        yield PadMsg.MORE_BOXES(count=sum(len(block.centres) for block in like))


def _warn_if_played(draft: Draft) -> Draft:
    """Track on the supposed blank would be divided out of every player's sheet."""
    if draft.problems:
        return draft
    ends = _track_ends(draft.pad)
    joins = sum((at.neighbour(side), side.opposite) in ends for at, side in ends) // 2
    return replace(draft, unsure=(PadMsg.PLAYED, *draft.unsure)) if joins >= MIN_TRACK_JOINS else draft


def _track_ends(pad: LearntPad) -> set[tuple[Hex, Side]]:
    """Of the pieces that the hex network is sure of in the picture, print and all."""
    sheet = separate(blank_image(pad), pad.design)
    chances = softmax(logits("hex", hex_patches(sheet), sheet.pen)[:, columns.PIECE])
    likeliest = np.where(1 - chances.max(1) < thresholds().wrong_piece, chances.argmax(1), columns.EMPTY)
    pieces = zip(pad.map.region_of, (columns.PIECE_CHOICES[choice] for choice in likeliest), strict=True)
    return {(at, side) for at, piece in pieces for side in piece or ()}
