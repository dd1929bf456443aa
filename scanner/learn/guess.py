"""Guess a pad from a picture of one blank: outline, boxes, orientation, cities and towns, regions."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from steamrollers.i18n import Message, Text
from steamrollers.messages import PadMsg
from steamrollers.scanner.core.canvas import Array, Canvas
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
from steamrollers.scanner.learn.landmarks import find_barriers, find_landmarks, find_outline
from steamrollers.scanner.learn.lattice import cell_at, centres_of, first_hex, middles_of, name_of, rotation
from steamrollers.scanner.learn.regions import find_regions
from steamrollers.scanner.learn.survey import survey
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import thresholds
from steamrollers.scanner.read.networks import logits, softmax
from steamrollers.scanner.read.patches import Patches
from steamrollers.scanner.read.separate import separate
from steamrollers.templates.draft import Draft
from steamrollers.templates.geometry import Rect, around, bounds
from steamrollers.templates.hexes import Edge, Hex, Side
from steamrollers.templates.learnt_pad import HEX_RADIUS, PICTURE_PX_PER_UNIT, Boxes, LearntPad, PadPlan

BOXES_PX_PER_UNIT = 5
BOXES_REACH_UNITS = 15 * HEX_RADIUS
FIRST_TURNS = (0, 180)  # enough for the rough outline that finding the boxes needs
MIN_TRACK_JOINS = 3  # artwork can resemble single pieces, but those seldom join up

log = logging.getLogger(__name__)


def guess_draft(rgb: Pyramid, grid: Grid, name: str) -> Draft:
    hexes = find_outline(survey(_rectifier(rgb, grid.cells), grid.cells, FIRST_TURNS)).hexes
    # Artwork that passed for hexes would bend the picture.
    on_the_map = {at: pixel for at, pixel in grid.cells.items() if at in hexes}
    if len(on_the_map) < MIN_CELLS:
        hexes, on_the_map = sorted(grid.cells), grid.cells
    rectifier = _rectifier(rgb, on_the_map)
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

    boxes = Boxes(rects(roles.engine), rects(roles.deliveries))
    draft = _build_draft(rectifier.turned(turn), turned(hexes), boxes, is_turned, name)
    return _warn_if_played(replace(draft, unsure=(*draft.unsure, *_box_warnings(roles, upright.is_sure))))


def _rectifier(rgb: Pyramid, cells: Mapping[Hex, Array]) -> Rectifier:
    return Rectifier(rgb, centres_of(cells), np.array(list(cells.values())))


def _build_draft(rectifier: Rectifier, roughly: list[Hex], boxes: Boxes, is_turned: bool, name: str) -> Draft:
    seen = survey(rectifier, roughly)
    hexes, doubtful = find_outline(seen)
    if len(hexes) < MIN_CELLS:  # as where the user's taps placed a grid that nothing else shows
        hexes = doubtful = [at for at in roughly if at in seen.kinds]
    marks, barriers = find_landmarks(seen, hexes), find_barriers(seen, hexes)
    regions = find_regions(hexes, seen.borders, marks.cities, marks.towns)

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
    unsure = [question(hexes=_listed(named(cells))) for question, cells in questions.items() if cells]
    on_barriers = {
        PadMsg.BARRIERS_FOUND: barriers.counted,
        PadMsg.BARRIERS_UNCLEAR: barriers.doubtful,
    }
    for question, edges in on_barriers.items():
        if edges:
            unsure.append(question(sides=[str(Edge.between(*named(edge))) for edge in sorted(edges)]))
    spots = tuple((across, down) for across, down in (middles_of(sorted(barriers.counted)) + corner).tolist())
    plan = PadPlan(area.width, area.height, HEX_RADIUS, origin, boxes.moved(corner), is_turned=is_turned)
    return Draft(
        name,
        dict(zip(named(regions.of_hex), regions.of_hex.values(), strict=True)),
        frozenset(named(marks.cities)),
        frozenset(named(marks.towns)),
        plan=plan._replace(barriers=spots),
        picture=blank_jpeg(rectifier.rectify_onto(Canvas(area, PICTURE_PX_PER_UNIT)), rectifier.is_scan),
        unsure=tuple(unsure),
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
    sheet = Patches.of(separate(blank_image(pad), pad.design))
    chances = softmax(logits("hex", sheet.hexes, sheet.pen)[:, columns.PIECE])
    likeliest = np.where(1 - chances.max(1) < thresholds().wrong_piece, chances.argmax(1), columns.EMPTY)
    pieces = zip(pad.map.region_of, (columns.PIECE_CHOICES[choice] for choice in likeliest), strict=True)
    return {(at, side) for at, piece in pieces for side in piece or ()}
