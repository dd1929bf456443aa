"""Pads that we did not print: invent one, play on it, and photograph it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image

from simulator.camera import photograph
from simulator.games import finished_sheet, random_barriers, random_map
from simulator.hand import Hand
from simulator.pad_art import Art
from simulator.pad_styles import STYLES, Style
from simulator.paper import PX_PER_UNIT, Paper
from simulator.pens import EVERYDAY_PENS, PENS
from simulator.scenes import PHONE_SIZE, save, shot_for
from simulator.strokes import pick
from steamrollers.scanner.canvas import Array
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import Blank, Map, Region
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import SIDES, Hex
from steamrollers.templates.learnt import HEX_RADIUS, Boxes, LearntDesign, PadPlan
from steamrollers.templates.map_file import map_to_data

MARGIN, TITLE_HEIGHT, PANEL_WIDTH, PANEL_HEIGHT = 7, 20, 74, 56
ENGINE_SIDE, ENGINE_GAP = 7.5, 1.6
FEWEST_IN_A_REGION = 4


@dataclass(frozen=True, eq=False)
class InventedPad:
    design: LearntDesign
    image: Array  # RGB, with flat-topped hexes, so a pointy pad is turned a quarter clockwise

    def save_pdf(self, path: Path) -> Path:
        """The way up that its publisher would offer it."""
        upright = np.rot90(self.image, int(self.design.plan.is_turned))
        Image.fromarray(upright).save(path, "PDF", resolution=PX_PER_UNIT * 25.4, quality=95)
        return path

    @property
    def layout_data(self) -> dict[str, object]:
        """For `learn --layout`, with `image` as its picture."""
        plan, centres = self.design.plan, self.design.layout.centres
        sheet = {
            "rect": [0, 0, plan.width, plan.height],
            "turned": plan.is_turned,
            "blank": {"map": map_to_data(self.design.blank.map)},
            "hex_radius": plan.radius,
            "hexes": {str(at): {"centre": centre} for at, centre in centres.items()},
            "boxes": plan.boxes._asdict(),
        }
        return {"format": 1, "pages": [{"size": [plan.width, plan.height], "sheets": [sheet]}]}


class PadPaper(Paper):
    def __init__(self, pad: InventedPad, rng: Generator) -> None:
        self._lay_out(pad.image, 1, np.zeros(2), rng)


def invent(style_name: str, seed: int) -> InventedPad:
    style, rng = STYLES[style_name], np.random.default_rng(seed)
    board = _ragged_map(rng)
    spots = HEX_RADIUS * np.array([at.centre for at in board.region_of])
    spots = spots[:, ::-1] * [1, -1] if style.is_pointy else spots
    spots += np.array([MARGIN, TITLE_HEIGHT]) + HEX_RADIUS - spots.min(0)
    right, bottom = np.ceil(spots.max(0) + HEX_RADIUS + MARGIN).astype(int).tolist()
    if style.is_wide:
        size, boxes = (right + PANEL_WIDTH + MARGIN, max(bottom, 125)), _boxes(style, right, TITLE_HEIGHT + 6)
        key_corner = np.array([right, size[1] - 25])
    else:
        size, boxes = (max(right, 135), bottom + PANEL_HEIGHT + 12), _boxes(style, MARGIN, bottom + 4)
        key_corner = np.array([size[0] - 58, bottom - 3])
    art = Art(size, style)
    art.title(f"The {style_name.title()} Line", rng)
    art.map(board, dict(zip(board.region_of, spots, strict=True)), rng)
    art.boxes(boxes)
    art.key(key_corner)

    image, first = art.finished(), spots[0]
    if style.is_pointy:
        height = size[1]
        boxes = Boxes(*(tuple(b._replace(x=height - b.y - b.height, y=b.x) for b in row) for row in boxes))
        image, size, first = np.rot90(image, -1).copy(), size[::-1], np.array([height - first[1], first[0]])
    x, y = (first - HEX_RADIUS * np.array(min(board.region_of).centre)).tolist()
    plan = PadPlan(*size, HEX_RADIUS, (x, y), boxes, is_turned=style.is_pointy)
    return InventedPad(LearntDesign(Blank(board), plan), image)


def _ragged_map(rng: Generator) -> Map:
    while True:
        whole = random_map(int(rng.integers(7, 10)), int(rng.integers(6, 8)), rng, "Invented")
        rim = (at for at, near in whole.neighbours.items() if len(near) < 5 and whole.kind(at) == "plain")
        lost = {at for at in rim if at.column and at.row and rng.random() < 0.3}
        regions = tuple(Region(region.city, region.town, region.hexes - lost) for region in whole.regions)
        if all(len(region.hexes) >= FEWEST_IN_A_REGION and _is_joined(region.hexes) for region in regions):
            return Map(whole.name, regions)


def _is_joined(hexes: frozenset[Hex]) -> bool:
    reached = [min(hexes)]
    for at in reached:
        reached += hexes.intersection(map(at.neighbour, SIDES)).difference(reached)
    return len(reached) == len(hexes)


def _boxes(style: Style, left: float, top: float) -> Boxes:
    def block(y: float, count: int, across: int, side: float, gap: float) -> tuple[Rect, ...]:
        places = (divmod(n, across) for n in range(count))
        return tuple(Rect(left + c * (side + gap), y + r * (side + gap), side, side) for r, c in places)

    engine = block(top, 6, style.engine_across, ENGINE_SIDE, ENGINE_GAP)
    count, below = style.boxes_across * style.box_rows, engine[-1].y + ENGINE_SIDE + 11
    return Boxes(engine, block(below, count, style.boxes_across, style.box_side, style.box_gap))


def played_on(
    pad: InventedPad, rng: Generator, barriers: int = 0, pen: str | None = None
) -> tuple[Paper, Sheet]:
    design, board = pad.design, pad.design.blank.map
    sheet = finished_sheet(Blank(board, random_barriers(board, barriers, rng)), rng)
    sheet = replace(
        sheet, deliveries=min(sheet.deliveries, len(design.plan.boxes.deliveries)), bonus=0, penalty=0
    )
    paper, hand = PadPaper(pad, rng), Hand(board, rng)
    hand.frame, hand.layout = design.frame, design.layout
    walls = [stroke for edge in sorted(sheet.barriers) for stroke in hand.barrier(edge)]
    paper.write(hand.fill_in(sheet) + walls, PENS[pen or pick(EVERYDAY_PENS, rng)])
    return paper, sheet


def snap(
    papers: Sequence[Paper],
    path: Path,
    rng: Generator,
    conditions: Collection[str] = (),
    size: tuple[int, int] = PHONE_SIZE,
) -> Path:
    shot = shot_for(conditions, rng, size)
    if len(papers) > 1:
        shot = replace(
            shot, size=size[::-1], turn_deg=rng.normal(0, 3), tilt_deg=shot.tilt_deg * 0.7, fill=0.93
        )
    return save(photograph(papers, shot, rng), path, "chat-app" in conditions)
