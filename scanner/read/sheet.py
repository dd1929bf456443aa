"""From one separated sheet to its marks and doubts."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from steamrollers.messages import DoubtMsg, PhotoMsg
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read.boxes import read_boxes
from steamrollers.scanner.read.context import chances
from steamrollers.scanner.read.fields import read_fields
from steamrollers.scanner.read.hexes import HexReading, read_hexes
from steamrollers.scanner.read.ink_check import check_ink
from steamrollers.scanner.read.patches import Patches
from steamrollers.scanner.read.questions import Question, Rivals, as_doubts
from steamrollers.scanner.read.separate import Separated
from steamrollers.scanner.read.view import View
from steamrollers.scanner.read.witness import MOST_IN, with_sums
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.places import Count, WholeSheet
from steamrollers.scorer.ranges import sorted_by_impact
from steamrollers.scorer.score import find_links, score
from steamrollers.scorer.sheet import Failure, Outcome, Sheet
from steamrollers.scorer.written import TOTAL, legible

MAX_HIDDEN_SHARE = 0.3
MIN_HEX_RADIUS_PX = 18


def read_marks(separated: Separated, view: View, margin: Iterable[tuple[Array, float]] = ()) -> Outcome:
    """`margin` gives the place and darkness of any ink outside the canvas."""
    design, blank, patches = separated.design, separated.design.blank, Patches.of(separated)
    likely, odd_pieces, odd_marks = check_ink(chances(patches), patches)
    hexes = read_hexes(design, likely.hexes, view.unseen_hexes, odd_pieces)
    if len(hexes.hidden) > MAX_HIDDEN_SHARE * len(blank.map.region_of):
        return Failure(PhotoMsg.MOSTLY_HIDDEN)
    notes = [at for at, darkness in margin if darkness > patches.pen.palest]
    boxes = read_boxes(separated, likely.boxes, view.unseen_boxes, odd_marks, notes)
    sheet = Sheet(blank.map, blank.barriers | hexes.inked, hexes.tracks, boxes.engine)
    for name, count in boxes.counts.items():
        sheet = sheet.with_count(name, count)
    runners_up, radius = {**hexes.runners_up, **boxes.runners_up}, design.layout.radius
    questions = [*_questions_on_hexes(sheet, hexes), *boxes.questions]
    sheet = replace(sheet, doubts=tuple(as_doubts(questions, radius)))
    if design.frame.sums:
        sheet = with_sums(sheet, read_fields(separated, patches.pen, view.unseen_sums), runners_up)
    on_the_whole = as_doubts(list(_questions_on_the_whole(sheet, view, runners_up)), radius)
    return replace(sheet, doubts=sorted_by_impact(sheet.with_doubts(*on_the_whole)))


def _questions_on_hexes(sheet: Sheet, hexes: HexReading) -> Iterator[Question]:
    """A player may change from pen to pencil. So sketches that would score are not left out in silence."""
    asked = {question.place: question for question in hexes.questions}
    with_sketches = replace(sheet, tracks={**sheet.tracks, **hexes.sketches})
    if hexes.sketches and score(with_sketches).total > score(sheet).total:
        for at, piece in hexes.sketches.items():
            if at in asked and asked[at].why_together:
                continue  # a shared doubt's words name each of its hexes
            why = DoubtMsg.SKETCH(piece=piece)
            asked[at] = Question(at, DoubtKind.UNCLEAR, why, {at: [str(piece)]}, why_together=DoubtMsg.SKETCHES)
    yield from asked.values()


def _questions_on_the_whole(sheet: Sheet, view: View, runners_up: Rivals) -> Iterator[Question]:
    count, links, written = Count("deliveries"), find_links(sheet), legible(sheet)
    on_the_count = [doubt for doubt in sheet.doubts if count in doubt.places]
    is_asked = any(doubt.kind is DoubtKind.HIDDEN or not doubt.is_bounded for doubt in on_the_count)
    if sheet.deliveries and not links and "links" not in written:
        yield Question(count, DoubtKind.UNLINKED, DoubtMsg.UNLINKED, {count: [sheet.deliveries], **runners_up})
    elif links and not (sheet.deliveries or is_asked or written.keys() & {"deliveries", TOTAL}):
        # Few games end so. They may have been kept anywhere, even on other paper.
        yield Question(count, DoubtKind.UNLINKED, DoubtMsg.NO_DELIVERIES, {count: [0, MOST_IN[count]]})
    if view.hex_radius_px < MIN_HEX_RADIUS_PX:
        yield Question(WholeSheet(), DoubtKind.TINY, DoubtMsg.TINY, runners_up)
    elif view.is_blurred:
        yield Question(WholeSheet(), DoubtKind.BLURRED, DoubtMsg.BLURRED, runners_up)
