"""Guess a pad from a picture of one blank: grid, outline, boxes, way up, cities and towns, regions."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from steamrollers.scanner.canvas import Canvas
from steamrollers.scanner.flatten import Pyramid
from steamrollers.scanner.learn.blank_picture import blank_jpeg
from steamrollers.scanner.learn.blocks import Block, find_blocks
from steamrollers.scanner.learn.borders import find_borders
from steamrollers.scanner.learn.extent import sheet_area
from steamrollers.scanner.learn.grid import FEWEST_CELLS, Grid
from steamrollers.scanner.learn.landmarks import find_landmarks
from steamrollers.scanner.learn.lattice import cell_at, centres_of, first_hex, name_of, turning
from steamrollers.scanner.learn.lens import Lens
from steamrollers.scanner.learn.outline import find_outline
from steamrollers.scanner.learn.played import warned_if_played
from steamrollers.scanner.learn.regions import find_regions
from steamrollers.scanner.learn.upright import Roles, find_upright, in_reading_order, roles_of
from steamrollers.templates.draft import Draft
from steamrollers.templates.geometry import Rect, around, bounds
from steamrollers.templates.hexes import Hex
from steamrollers.templates.learnt import HEX_RADIUS, PICTURE_PX_PER_UNIT, Boxes, PadPlan

BOXES_PX_PER_UNIT = 5
OUTLINE_REACH_UNITS, BOXES_REACH_UNITS = 5 * HEX_RADIUS, 15 * HEX_RADIUS

log = logging.getLogger(__name__)


def guess(rgb: Pyramid, grid: Grid, name: str) -> Draft:
    lens = Lens(rgb, centres_of(grid.cells), np.array(list(grid.cells.values())))
    outline = find_outline(lens.flat(grid.cells, OUTLINE_REACH_UNITS), grid.cells)
    hexes = outline.hexes if len(outline.hexes) >= FEWEST_CELLS else frozenset(grid.cells)
    beside = Canvas(bounds(centres_of(hexes).tolist()).grown(BOXES_REACH_UNITS), BOXES_PX_PER_UNIT)
    blocks, axis = find_blocks(lens.shown(beside), beside, hexes)
    roles = roles_of(blocks, axis)
    upright = find_upright(roles, axis, centres_of(hexes).mean(0), lens.shown_degrees(), lens.is_scan)
    log.info(
        "%d hexes, blocks of %s, read at %d°", len(hexes), [len(b.centres) for b in blocks], upright.degrees
    )

    is_turned = upright.degrees % 60 != 0
    turn = 90 * is_turned - upright.degrees

    def turned(cells: Iterable[Hex]) -> list[Hex]:
        return sorted(cell_at(centre) for centre in centres_of(cells) @ turning(turn))

    def rects(block: Block | None) -> tuple[Rect, ...]:
        if not block:
            return ()
        centres = in_reading_order(block, upright.degrees).centres @ turning(turn)
        return tuple(Rect(x, y, 0, 0).grown(block.side / 2) for x, y in centres.tolist())

    draft = _drafted(
        lens.turned(turn),
        turned(hexes),
        turned(outline.doubtful),
        Boxes(rects(roles.engine), rects(roles.deliveries)),
        is_turned,
        name,
    )
    return warned_if_played(replace(draft, unsure=(*draft.unsure, *_on_the_boxes(roles, upright.is_sure))))


def _drafted(
    lens: Lens, hexes: list[Hex], doubtful: list[Hex], boxes: Boxes, is_turned: bool, name: str
) -> Draft:
    flat = lens.flat(hexes, 2 * HEX_RADIUS)
    marks = find_landmarks(flat, hexes, is_turned)
    regions = find_regions(find_borders(flat, hexes, marks.cities), marks.cities, marks.towns)

    content = around([bounds(centres_of(hexes).tolist()).grown(HEX_RADIUS), *boxes.engine, *boxes.deliveries])
    area = sheet_area(lens, content, is_all=bool(boxes.engine and boxes.deliveries))

    a1 = first_hex(hexes)
    (x, y), corner = centres_of([a1])[0].tolist(), (-area.x, -area.y)

    def named(cells: Iterable[Hex]) -> list[Hex]:
        return [cell_at(centre - (x, y)) for centre in centres_of(cells)]

    questions = {
        "It is unclear whether the map has a hex at {}.": doubtful,
        "The number of the city is unclear at {}.": marks.doubtful_cities,
        "It is unclear whether there is a town at {}.": marks.doubtful_towns,
        "The region is unclear at {}.": sorted(regions.doubtful),
    }
    return Draft(
        name,
        dict(zip(named(regions.of_hex), regions.of_hex.values(), strict=True)),
        frozenset(named(marks.cities)),
        frozenset(named(marks.towns)),
        plan=PadPlan(
            area.width,
            area.height,
            HEX_RADIUS,
            (x - area.x, y - area.y),
            boxes.moved(corner),
            is_turned=is_turned,
        ),
        picture=blank_jpeg(lens.shown(Canvas(area, PICTURE_PX_PER_UNIT)), lens.is_scan),
        unsure=tuple(words.format(_listed(named(cells))) for words, cells in questions.items() if cells),
    )


def _listed(hexes: Iterable[Hex]) -> str:
    return ", ".join(dict.fromkeys(map(name_of, hexes)))


def _on_the_boxes(roles: Roles, is_sure_of_up: bool) -> Iterator[str]:
    if not roles.engine:
        yield "The engine's six boxes were not found."
    if not roles.deliveries:
        yield "The delivery boxes were not found."
    elif (count := len(roles.deliveries.centres)) % 5:
        yield f"There are {count} delivery boxes, which is no round number."
    if not is_sure_of_up:
        yield "It is unclear which way up the sheet is, and so which boxes come first."
    side = roles.deliveries.side if roles.deliveries else 0
    if like := [b for b in roles.others if abs(b.side - side) < 0.1 * side and len(b.centres) >= 5]:
        count = sum(len(block.centres) for block in like)
        yield f"There are {count} more boxes, which were left out. They may be for cards, or another sheet's."
