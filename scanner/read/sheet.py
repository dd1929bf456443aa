"""From one separated sheet to its marks and doubts."""

from collections.abc import Iterator
from dataclasses import replace

from steamrollers.scanner.read.boxes import read_boxes
from steamrollers.scanner.read.hexes import HexReading, read_hexes
from steamrollers.scanner.read.questions import Question, Rivals, as_doubts
from steamrollers.scanner.read.separate import Separated
from steamrollers.scanner.read.view import View
from steamrollers.scorer.doubts import DoubtKind
from steamrollers.scorer.links import find_links
from steamrollers.scorer.places import Count, WholeSheet
from steamrollers.scorer.ranges import weightiest_first
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Failure, Outcome, Sheet

MOST_HIDDEN_SHARE = 0.3
LEAST_HEX_RADIUS_PX = 18
MOSTLY_HIDDEN = Failure(
    "Much of the map is covered, in glare or out of the picture. "
    "Clear the sheet, and retake the photo with all of it in view and no lamp reflected in it."
)
SKETCHES_WHY = "Faint lines here would complete a link. They were taken for plans, and not counted."


def read_marks(separated: Separated, view: View) -> Outcome:
    blank = separated.design.blank
    hexes = read_hexes(separated, view.unseen_hexes)
    if len(hexes.hidden) > MOST_HIDDEN_SHARE * len(blank.map.region_of):
        return MOSTLY_HIDDEN
    boxes = read_boxes(separated, view.unseen_boxes)
    sheet = Sheet(blank.map, blank.barriers | hexes.inked, hexes.tracks, boxes.engine)
    for name, count in boxes.counts.items():
        sheet = sheet.with_count(name, count)
    on_the_whole = _questions_on_the_whole(sheet, view, {**hexes.runners_up, **boxes.runners_up})
    questions = [*_questions_on_hexes(sheet, hexes), *boxes.questions, *on_the_whole]
    doubts = as_doubts(questions, separated.design.layout.radius)
    return replace(sheet, doubts=weightiest_first(replace(sheet, doubts=tuple(doubts))))


def _questions_on_hexes(sheet: Sheet, hexes: HexReading) -> Iterator[Question]:
    """A player may change from pen to pencil. So sketches that would score are not left out in silence."""
    asked = {question.place: question for question in hexes.questions}
    with_sketches = replace(sheet, tracks={**sheet.tracks, **hexes.sketches})
    if hexes.sketches and score(with_sketches).total > score(sheet).total:
        for at, piece in hexes.sketches.items():
            why = f"A faint {piece} here would complete a link. It was taken for a plan, and not counted."
            asked[at] = Question(at, DoubtKind.UNCLEAR, why, {at: [str(piece)]}, why_together=SKETCHES_WHY)
    yield from asked.values()


def _questions_on_the_whole(sheet: Sheet, view: View, runners_up: Rivals) -> Iterator[Question]:
    if sheet.deliveries and not find_links(sheet):
        why = "Deliveries are marked, but no track links two cities. Look for a piece that was missed."
        yield Question(
            Count("deliveries"),
            DoubtKind.UNLINKED,
            why,
            {Count("deliveries"): [sheet.deliveries], **runners_up},
        )
    yield from (Question(WholeSheet(), DoubtKind.UNKNOWN, why) for why in view.on_the_pad)
    if view.hex_radius_px < LEAST_HEX_RADIUS_PX:
        why = "The sheet is so small in the picture that thin lines may be lost. Check it, or retake it closer."
        yield Question(WholeSheet(), DoubtKind.TINY, why, runners_up)
    elif view.is_blurred:
        why = "The photo is so blurred that thin lines may be lost. Check it, or retake it in focus."
        yield Question(WholeSheet(), DoubtKind.BLURRED, why, runners_up)
