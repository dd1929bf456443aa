"""Guess a pad from a picture of one blank: grid, outline, boxes, way up, cities and towns, regions."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array, Canvas
from steamrollers.scanner.flatten import Pyramid, flattened
from steamrollers.scanner.learn.blank_picture import blank_jpeg
from steamrollers.scanner.learn.blocks import Block, find_blocks
from steamrollers.scanner.learn.borders import find_borders
from steamrollers.scanner.learn.extent import find_extent, searched_for
from steamrollers.scanner.learn.grid import FEWEST_CELLS, Grid
from steamrollers.scanner.learn.landmarks import find_landmarks
from steamrollers.scanner.learn.lattice import Flat, cell_at, centres_of, first_hex, turning
from steamrollers.scanner.learn.outline import find_outline
from steamrollers.scanner.learn.regions import find_regions
from steamrollers.scanner.learn.upright import Roles, find_upright, in_reading_order, roles_of
from steamrollers.scanner.warp import Warp, transformed
from steamrollers.templates.draft import Draft
from steamrollers.templates.geometry import Rect, around, bounds
from steamrollers.templates.hexes import Hex
from steamrollers.templates.learnt import HEX_RADIUS, PICTURE_PX_PER_UNIT, Boxes, PadPlan

MAP_PX_PER_UNIT, BOXES_PX_PER_UNIT = 4, 5
OUTLINE_REACH_UNITS, BOXES_REACH_UNITS = 5 * HEX_RADIUS, 15 * HEX_RADIUS
SCAN_ERROR_UNITS = 0.3  # a grid that is square on to within this is a scan's or a PDF's
CELL_ERROR_UNITS, EXACT_UNITS = 0.5, 0.05
LONGEST_SIDE_UNITS = 480

log = logging.getLogger(__name__)


class Lens:
    """Shows the picture square on, on the lattice turned by some multiple of 60°."""

    def __init__(self, rgb: Pyramid, units: Array, pixels: Array) -> None:
        self.rgb, self._units, self._pixels = rgb, units, pixels
        back = cv2.estimateAffinePartial2D(pixels, units, method=cv2.LMEDS)[0]
        misses = np.linalg.norm(cv2.transform(pixels[None], back)[0] - units, axis=1)
        self.is_scan = bool(np.quantile(misses, 0.9) < SCAN_ERROR_UNITS)
        if self.is_scan:
            self._pixels = cv2.transform(units[None], cv2.invertAffineTransform(back))[0]

    def turned(self, degrees: int) -> "Lens":
        return Lens(self.rgb, self._units @ turning(degrees), self._pixels)

    def warp(self, area: Rect) -> Warp:
        error = EXACT_UNITS if self.is_scan else CELL_ERROR_UNITS
        return Warp(area, self._units, self._pixels, np.full(len(self._units), error))

    def shown(self, canvas: Canvas) -> Array:
        return flattened(self.rgb, self.warp(canvas.area), round(canvas.px_per_unit))

    def flat(self, hexes: Iterable[Hex], reach: float) -> Flat:
        canvas = Canvas(bounds(centres_of(hexes).tolist()).grown(reach), MAP_PX_PER_UNIT)
        return Flat(self.shown(canvas), canvas)

    def is_pictured(self, canvas: Canvas) -> Array:
        marked = np.pad(np.ones((self.rgb.image.shape[0] - 2, self.rgb.image.shape[1] - 2), np.uint8), 1)
        step, (x, y) = 1 / canvas.px_per_unit, canvas.to_units((0, 0))
        to_picture = self.warp(canvas.area).plane @ [[step, 0, x], [0, step, y], [0, 0, 1]]
        return cv2.warpPerspective(marked, to_picture, canvas.size, flags=cv2.WARP_INVERSE_MAP)

    def shown_degrees(self) -> float:
        """The direction of the picture's rows."""
        middle = self._pixels.mean(0)
        back = np.linalg.inv(self.warp(Rect(0, 0, 1, 1)).plane)
        ((across, down),) = np.diff(transformed(np.array([middle, middle + np.array([1, 0])]), back), axis=0)
        return float(np.degrees(np.arctan2(down, across)))


def guess(rgb: Pyramid, grid: Grid, name: str, is_upright: bool = False) -> Draft:
    """`is_upright` says that the picture is known to be the right way up."""
    lens = Lens(rgb, centres_of(grid.cells), np.array(list(grid.cells.values())))
    outline = find_outline(lens.flat(grid.cells, OUTLINE_REACH_UNITS), grid.cells)
    hexes = outline.hexes if len(outline.hexes) >= FEWEST_CELLS else frozenset(grid.cells)
    beside = Canvas(bounds(centres_of(hexes).tolist()).grown(BOXES_REACH_UNITS), BOXES_PX_PER_UNIT)
    blocks, axis = find_blocks(lens.shown(beside), beside, hexes)
    roles = roles_of(blocks, axis)
    upright = find_upright(
        roles, axis, centres_of(hexes).mean(0), lens.shown_degrees(), lens.is_scan or is_upright
    )
    log.info(
        "%d hexes, blocks of %s, read at %d°", len(hexes), [len(b.centres) for b in blocks], upright.degrees
    )

    is_turned = upright.degrees % 60 != 0
    turn = 90 * is_turned - upright.degrees

    def turned(cells: Iterable[Hex]) -> list[Hex]:
        return sorted(cell_at(centre) for centre in centres_of(cells) @ turning(turn))

    def rects(block: Block | None) -> tuple[Rect, ...]:
        centres = in_reading_order(block, upright.degrees).centres @ turning(turn) if block else ()
        return tuple(
            Rect(x, y, 0, 0).grown(block.side / 2) for x, y in np.reshape(centres, (-1, 2)).tolist() if block
        )

    draft = drafted(
        lens.turned(turn),
        turned(hexes),
        turned(outline.doubtful),
        Boxes(rects(roles.engine), rects(roles.deliveries)),
        is_turned,
        name,
    )
    return replace(draft, unsure=(*draft.unsure, *_on_the_boxes(roles, upright.is_sure)))


def drafted(
    lens: Lens, hexes: list[Hex], doubtful: list[Hex], boxes: Boxes, is_turned: bool, name: str
) -> Draft:
    flat = lens.flat(hexes, 2 * HEX_RADIUS)
    marks = find_landmarks(flat, hexes, is_turned)
    regions = find_regions(find_borders(flat, hexes, marks.cities), marks.cities, marks.towns)

    content = around([bounds(centres_of(hexes).tolist()).grown(HEX_RADIUS), *boxes.engine, *boxes.deliveries])
    is_whole = boxes.engine and boxes.deliveries  # else the owner needs to see all that there is
    near = searched_for(content if is_whole else content.grown(BOXES_REACH_UNITS / 2))
    area = (
        find_extent(lens.shown(near), lens.is_pictured(near), content, lens.is_scan)
        if is_whole
        else _pictured(lens, near, content)
    )
    area = area._replace(
        width=min(round(area.width), LONGEST_SIDE_UNITS), height=min(round(area.height), LONGEST_SIDE_UNITS)
    )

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


def _pictured(lens: Lens, canvas: Canvas, content: Rect) -> Rect:
    x, y, width, height = cv2.boundingRect(lens.is_pictured(canvas))
    left, top = canvas.to_units((x, y)).tolist()
    return around([Rect(left, top, width, height), content])


def _listed(hexes: Iterable[Hex]) -> str:
    return ", ".join(str(at) if min(at) >= 0 else "a place beside the first row or column" for at in hexes)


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
