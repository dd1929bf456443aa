"""Simulated sheets with their labels: drawn, photographed or scanned, and rectified slightly imperfectly."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from string import ascii_letters, digits

import cv2
import numpy as np
from numpy.random import Generator

from simulator.camera import apply_blur, apply_light, apply_sensor, glare, room_light, shadow
from simulator.games import random_barriers, random_map
from simulator.invented_pads import STYLES, PadPaper, Style, invent
from simulator.paper import PX_PER_UNIT as PAPER_PX_PER_UNIT
from simulator.paper import SCANNERS, Paper, smooth_noise
from simulator.strokes import pick
from steamrollers.i18n import using_translations
from steamrollers.languages import tags, translations_for
from steamrollers.scanner.core.canvas import Array, Canvas
from steamrollers.scanner.core.pad_print import remove_print
from steamrollers.scanner.previews import encode_jpeg
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import Patches, all_box_places
from steamrollers.scanner.read.separate import separate
from steamrollers.templates.board import Blank, Map
from steamrollers.templates.design import SIXTH_COLOURS, Look
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2 import Format2
from steamrollers.templates.hexes import Point
from steamrollers.templates.learnt_pad import PICTURE_PX_PER_UNIT, LearntPad
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map
from training.drawing import Drawn, draw, draw_tidily
from training.labels import UNKNOWN

SHEETS_PER_BLANK = 10
_MAP_SIZES = [(7, 7)] * 7 + [(7, 6), (8, 6), (5, 5), (9, 8), (10, 10), (12, 12)]
_SCANNERS = [None, *["streaked"] * 3, *["black-and-white"] * 2, "dithered", *["scan-app"] * 2]
PAD_SHARE, FORMAT_1_SHARE, SCANNED_SHARE = 0.16, 0.12, 0.15
CAREFUL_SHARE = 0.7  # of the photos of tidy sheets
UNDIVIDED_SHARE = 0.12  # of crowded pads, since `learn` looks for track on a blank with all its print
HIDING_GLARE, HIDING_GLARE_FAINT_INK = 0.82, 0.65  # the share of the view that glare must replace to hide it
HIDDEN_HEX_SHARE, HIDDEN_BOX_SHARE = 0.17, 0.45
_LIGHT_SHRINK = 8  # lighting is computed at this downsampling


def sheets_of_a_blank(
    rng: Generator, is_crowded: bool, is_tidy: bool = False
) -> Iterator[tuple[Patches, Drawn]]:
    new_paper, pad = _any_pad(rng) if rng.random() < PAD_SHARE else (any_blank(rng), None)
    for _ in range(SHEETS_PER_BLANK):
        paper, is_scanned = new_paper(), rng.random() < SCANNED_SHARE
        scanner = pick(_SCANNERS, rng) if is_scanned and not pad else None
        drawn = (draw_tidily if is_tidy else draw)(paper, rng, is_crowded, scanner not in (None, "streaked"))
        if is_scanned:
            flat, hidden = scanned(paper, scanner, rng)
        else:
            flat, hidden = photographed(paper, rng, drawn.is_faint, is_tidy and rng.random() < CAREFUL_SHARE)
        if scanner == "black-and-white" and drawn.has_pale_barriers:  # they may have vanished
            sides = drawn.hexes[:, columns.INKED_SIDES]
            sides[sides == 1] = UNKNOWN
        _label_what_is_hidden(drawn, hidden, paper)
        if pad and is_crowded and rng.random() < UNDIVIDED_SHARE:
            drawn.boxes[:] = UNKNOWN  # or the outline of a round box would teach that a ring is no mark
        elif pad:
            flat = remove_print(flat, pad).plain
        yield Patches.of(separate(flat, paper.design)), drawn


def any_blank(rng: Generator) -> Callable[[], Paper]:
    board = _any_map(rng)
    walls = int(rng.uniform(0.05, 0.3) * len(board.edges)) * (rng.random() < 0.6)
    page_format = Format1 if rng.random() < FORMAT_1_SHARE else Format2
    blank = Blank(board, random_barriers(board, walls, rng))
    per_page = pick([1, 2, 2, 2, 4] if page_format(blank).layout.radius > 7.5 else [1, 2], rng)
    look = Look(pick(["colour"] * 6 + ["grey", "grey", "saver"], rng), pick(SIXTH_COLOURS, rng))
    site = f"https://example.org/{rng.integers(10**6)}/" if rng.random() < 0.3 else None
    words = (
        "".join(rng.choice(list(ascii_letters + digits), rng.integers(2, 9))) for _ in range(rng.integers(6))
    )
    caption, translations = " ".join(words), translations_for(pick(tags(), rng))

    def new_paper() -> Paper:
        with using_translations(translations):
            return Paper(blank, rng, per_page, look, page_format, site, caption)

    return new_paper


def _any_pad(rng: Generator) -> tuple[Callable[[], Paper], LearntPad]:
    """In a mixture of the invented styles, and learnt from its file or from a photo."""
    styles = list(STYLES.values())
    style = pick(styles, rng)
    for part in ("line", "border", "is_hatched", "artwork", "city", "town", "box", "numbered", "engine"):
        style = Style(**{**style._asdict(), part: getattr(pick([style, pick(styles, rng)], rng), part)})
    style = style._replace(is_pointy=False, box_side=rng.uniform(4.2, min(6.5, style.box_side + 0.5)))
    invented = invent("mixed", int(rng.integers(2**31)), style)
    blank, design = invented.image, invented.design
    if rng.random() < 0.55:
        blank = photographed(PadPaper(invented, rng), rng, is_faint=True, is_careful=True)[0]
    picture = cv2.resize(blank, Canvas(design.frame.picture_area, PICTURE_PX_PER_UNIT).size)
    return partial(PadPaper, invented, rng), LearntPad(design.blank.map, design.plan, encode_jpeg(picture, 85))


def _label_what_is_hidden(drawn: Drawn, hidden: Array, paper: Paper) -> None:
    def label(rows: Array, column: int, centres: list[Point], reach: float, most: float) -> None:
        last = np.subtract(hidden.shape[::-1], 1)  # a pad's tile can lie off the paper
        starts, ends = (paper.pixels(np.array(centres) + way).clip(0, last) for way in (-reach, reach))
        corners = zip(starts, ends + 1, strict=True)
        share = np.array([hidden[y:bottom:3, x:right:3].mean() for (x, y), (right, bottom) in corners])
        is_asked = ~np.isnan(rows[:, column])
        rows[share > most] = UNKNOWN
        rows[share > most / 5, column] = UNKNOWN
        rows[(share > most) & is_asked, column] = 1

    if hidden.any():
        layout, boxes = paper.design.layout, all_box_places(paper.design)
        label(
            drawn.hexes, columns.HEX_HIDDEN, [*layout.centres.values()], 0.72 * layout.radius, HIDDEN_HEX_SHARE
        )
        is_unwritten = drawn.boxes[:, columns.WRITING] == 0
        label(drawn.boxes, columns.BOX_HIDDEN, [box.centre for box in boxes], 2.3, HIDDEN_BOX_SHARE)
        drawn.boxes[is_unwritten, columns.WRITING] = 0  # a thumb in the margin is no writing


def _any_map(rng: Generator) -> Map:
    if rng.random() < 0.45:
        return built_in_map(pick([*BUILT_IN_MAPS, "classic", "classic"], rng))
    return _ragged(random_map(*pick(_MAP_SIZES, rng), rng), rng)


def _ragged(board: Map, rng: Generator) -> Map:
    """With gaps, and often without the half row that hangs below the rest."""
    last, gaps = max(at.row for at in board.region_of), pick([0, 0, 0.1], rng)
    is_trimmed = rng.random() < 0.7
    hanging = {at for at in board.region_of if is_trimmed and at.row == last and at.column % 2}
    lost = (hanging | {at for at in board.region_of if rng.random() < gaps}) - {*board.cities, *board.towns}
    return replace(board, regions=tuple(replace(region, hexes=region.hexes - lost) for region in board.regions))


def photographed(paper: Paper, rng: Generator, is_faint: bool, is_careful: bool = False) -> tuple[Array, Array]:
    """The flat canvas, and where on the paper nothing can be seen.

    Hardships are not piled up until a mark vanishes, since that would teach the networks to doubt bare paper.
    """
    hardship = pick([None] * 13 + ["blurred"] + ["shaken", "shaken", "dim", "coarse"] * 2, rng)
    hardship = None if is_careful else hardship
    severity = 0.8 if is_faint else 1
    shape = (paper.image.shape[0] // _LIGHT_SHRINK, paper.image.shape[1] // _LIGHT_SHRINK)
    light = room_light(shape, rng)
    for _ in range(0 if is_careful else pick([0, 0, 1, 1, 1, 2, 3], rng)):
        kind = pick(["phone", "phone", "fingers", "half", "half"], rng)
        light *= shadow(shape, kind, rng.uniform(0.15, 0.8), np.exp(rng.uniform(-1.2, 1.6)), rng)
    light = np.maximum(light, 0.35 if is_faint or hardship else 0.2)
    hidden, sheen = paper.covered > 0, None
    if rng.random() < 0.2 and not is_careful:
        sheen = glare(shape, pick([0.3, 0.5, 0.7, 1.2, 3], rng), rng.uniform(0.03, 0.2), rng)
        hidden |= cv2.resize(sheen, hidden.shape[::-1]) > (HIDING_GLARE_FAINT_INK if is_faint else HIDING_GLARE)
    px_per_unit = (
        rng.uniform(2.7, 5, 2) if hardship == "coarse" else rng.uniform(4, 7) * rng.uniform(0.85, 1, 2)
    )
    blur = severity * rng.uniform(0.25, 0.65) if hardship == "blurred" else rng.uniform(0.04, 0.19)
    shake = severity * rng.uniform(0.5, 1.9) * (hardship == "shaken")
    image = apply_light(_sampled(paper.image, px_per_unit), light, sheen)
    image = apply_blur(image, blur * px_per_unit[0], shake * px_per_unit[0], rng)
    image = apply_sensor(image, rng.uniform(4, 11) if hardship == "dim" else rng.uniform(0.5, 4), rng)
    return _rectify(image, px_per_unit, paper, rng), hidden


def scanned(paper: Paper, scanner: str | None, rng: Generator) -> tuple[Array, Array]:
    image = SCANNERS[scanner](paper.image, rng) if scanner else paper.image
    px_per_unit = np.full(2, rng.uniform(4.5, 7))
    return _rectify(_sampled(image, px_per_unit), px_per_unit, paper, rng), paper.covered > 0


def _sampled(image: Array, px_per_unit: Array) -> Array:
    across, down = px_per_unit / PAPER_PX_PER_UNIT
    return cv2.resize(cv2.GaussianBlur(image, (3, 3), 0.6 if across > 0.6 else 0), None, fx=across, fy=down)


def _rectify(image: Array, px_per_unit: Array, paper: Paper, rng: Generator) -> Array:
    if rng.random() < 0.5:
        saved = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 95))])[1]
        image = np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR))
    canvas = Canvas(paper.design.frame.picture_area)
    width, height = canvas.size
    drift, steps = rng.uniform(0.03, 0.28), np.arange(max(canvas.size))
    xs, ys = (canvas.to_units(np.stack([steps, steps], 1)) + paper.origin).T.astype(np.float32)
    x = (xs[None, :width] + drift * smooth_noise((height, width), 90, rng)) * float(px_per_unit[0]) - 0.5
    y = (ys[:height, None] + drift * smooth_noise((height, width), 90, rng)) * float(px_per_unit[1]) - 0.5
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
