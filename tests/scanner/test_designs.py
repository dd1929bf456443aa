"""Printer, reader and overlay follow a design, and know no page by heart."""

from dataclasses import replace

import numpy as np
import pytest

from simulator.camera import Shot, photograph
from simulator.hand import Hand
from simulator.paper import PENS, Paper
from simulator.scenes import save
from steamrollers.render.overlay import overlay_of
from steamrollers.scanner.core.reading import Reading
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.places import Count
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.design import Marker
from steamrollers.templates.format1 import Format1
from steamrollers.templates.geometry import Rect, around
from steamrollers.templates.shapes import RULE, WHITE, Outline
from tests.helpers import RULES_22, marks

SHEET = load_sheet(RULES_22)
PATTERNS = (0x2A95, 0x34E2, 0x4D29, 0x58B6)


def moved(rects, across, down):
    return tuple(rect._replace(x=rect.x + across, y=rect.y + down) for rect in rects)


def upended_art(look):
    for marker in Upended.FRAME.markers:
        yield from marker.art()
    for boxes in Upended.FRAME.boxes.values():
        yield from (Outline(box.corners, WHITE, RULE, 0.24) for box in boxes)


class Upended(Format1):
    """Another size, four other markers, the boxes on top and the map below."""

    NUMBER = 9
    FRAME = replace(
        Format1.FRAME,
        width=140,
        height=200,
        picture_area=Rect(0, 0, 140, 200).grown(6),
        markers=tuple(map(Marker, [Rect(x, y, 10, 10) for y in (0, 190) for x in (0, 130)], PATTERNS)),
        code=Rect(5, 15, 29, 29),
        map_area=Rect(15, 62, 110, 112),
        name=Rect(15, 180, 40, 8),
        notes=Rect(15, 192, 100, 6),
        sums={},
        varying=(),
        boxes={
            name: moved(boxes, 0, 174) if name == "engine" else moved(boxes, 32, -132)
            for name, boxes in Format1.FRAME.boxes.items()
        },
        wheels=moved(Format1.FRAME.wheels, 0, 174),
        art=upended_art,
    )

    def caption_art(self, caption, look):
        return []


@pytest.fixture
def photo_of_both(tmp_path):
    rng, papers = np.random.default_rng(1), []
    for page_format in (Upended, Format1):
        papers.append(Paper(SHEET.blank, rng, page_format=page_format))
        hand = Hand(SHEET.map, rng, page_format=page_format)
        hand.mark = hand.engine_mark = "cross"
        papers[-1].write(hand.fill_in(SHEET), PENS["blue"])
    return save(photograph(papers, Shot((2688, 2016), tilt_deg=8), rng), tmp_path / "photo.jpg")


def test_a_second_design_is_printed_and_read_beside_the_first(photo_of_both, read_file):
    assert list(map(marks, read_file(photo_of_both, formats=[Upended, Format1]))) == [SHEET, SHEET]


def test_the_overlay_follows_the_design_that_was_photographed():
    close_up = overlay_of(Reading(SHEET, Upended(SHEET.blank))).close_up(Count("bonus"))
    assert close_up.centre == pytest.approx(around(Upended.FRAME.boxes["bonus"]).centre)


@pytest.mark.parametrize("kind", [DoubtKind.UNEXPLAINED, DoubtKind.UNCLEAR])
def test_the_close_up_of_stray_ink_shows_the_paper_beside_its_row(kind):
    overlay = overlay_of(Reading(SHEET))
    ((_, view),) = overlay.close_ups(Doubt("penalty", "Look", kind))
    x, y = overlay.frame.boxes["penalty"][-1].centre
    assert view.holds((x + 20, y - 6)) == (kind is DoubtKind.UNEXPLAINED)
