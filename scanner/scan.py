"""Every sheet in a decoded picture: sight, locate, separate, read."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

import cv2

from steamrollers.scanner.blank_page import blankness
from steamrollers.scanner.flat_picture import flat_jpeg, snapshot_jpeg
from steamrollers.scanner.flatten import Pyramid, flattened
from steamrollers.scanner.locate.align import align
from steamrollers.scanner.locate.anchors import Sighting
from steamrollers.scanner.locate.later import later_sheets
from steamrollers.scanner.locate.markers import find_sheets
from steamrollers.scanner.locate.order import reading_order
from steamrollers.scanner.locate.sheet import Located, is_credible, locate
from steamrollers.scanner.pictures.picture import Picture
from steamrollers.scanner.read.separate import separate
from steamrollers.scanner.read.sheet import read_marks
from steamrollers.scanner.read.view import view_of
from steamrollers.scanner.reading import JpegInMemory, PlacedReading, Reading
from steamrollers.scanner.steps import Steps
from steamrollers.scanner.warp import Warp
from steamrollers.scorer.sheet import Failure, Outcome, Sheet
from steamrollers.templates.code import NewerCodeError
from steamrollers.templates.design import Design, PageFormat
from steamrollers.templates.formats import READ_FORMATS
from steamrollers.templates.learnt import LearntPad

if TYPE_CHECKING:
    from steamrollers.scanner.locate.markerless import PadSighting

ENOUGH_PX_PER_UNIT = 3.6
MOST_SHEETS = 20  # in one picture; any more are too small to read
LATER_FORMAT = Failure(str(NewerCodeError()))
NO_SHEET = Failure(
    "There is no sheet in this picture that can be made out. Photograph a sheet that steamrollers printed, "
    "sharp, from above, with its corners and its QR code in view. The pad from the box must be taught first: "
    "under Pads and maps in the browser, or with steamrollers learn BLANK -o box.pad and then --pad box.pad."
)
NO_SHEET_OF_THESE_PADS = Failure(
    "There is no sheet in this picture that can be made out, of ours or of a pad that was taught. Photograph "
    "it sharp, from above, with all of it in view. If it is from another pad, teach that one too."
)

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _Attempt:
    sighting: Sighting
    warp: Warp
    outcome: Outcome
    design: Design | None = None


@dataclass(frozen=True)
class Scanner:
    formats: Sequence[type[PageFormat]] = READ_FORMATS
    pads: Sequence[LearntPad] = ()
    keeps_pictures: bool = False
    steps: Steps = field(default_factory=Steps)

    def scan(self, sizes: Iterable[Picture]) -> list[Reading]:
        """The sheets in reading order, or a single failure.

        `sizes` is one picture, ever larger. A small one is quicker, so the next is taken only if it may help.
        """
        for picture in sizes:
            rgb = Pyramid(picture.rgb)
            self.steps.decoded(rgb.image)
            grey = Pyramid(cv2.cvtColor(rgb.image, cv2.COLOR_RGB2GRAY))
            sighted, on_pads = self._sight(grey)
            log.info("sighted %d, with %s anchors", len(sighted), [len(found.anchors) for found in sighted])
            self.steps.sighted(rgb.image, sighted)
            if refusal := (None if on_pads else blankness(grey.image, sighted)) or _crowding(sighted):
                return [self._refused(picture, refusal)]
            warps = [found.warp for found in sighted if _is_firm(found)] + [found.warp for found in on_pads]
            if not picture.is_whole and any(warp.px_per_unit < ENOUGH_PX_PER_UNIT for warp in warps):
                continue
            placed = self._read(rgb, grey, sighted, on_pads)
            is_settled = picture.is_whole or all(isinstance(reading.outcome, Sheet) for _, reading in placed)
            if placed and is_settled:
                return [
                    placed[n].reading for n in reading_order([warp for warp, _ in placed], picture.orientation)
                ]
        return [self._refused(picture, NO_SHEET_OF_THESE_PADS if self.pads else NO_SHEET)]

    def _sight(self, grey: Pyramid) -> tuple[list[Sighting], list["PadSighting"]]:
        """Our sheets, and those of learnt pads."""
        if not self.pads:
            return find_sheets(grey.image, self.formats), []
        from steamrollers.scanner.locate.markerless import fills_the_picture, find_pads

        anywhere = cache(lambda: find_pads(grey.image, self.pads, []))
        ours = find_sheets(
            grey.image, self.formats, lambda: any(fills_the_picture(found, grey.image) for found in anywhere())
        )
        known = [sighting.warp for sighting in ours if _is_firm(sighting)]
        return ours, find_pads(grey.image, self.pads, known) if known else anywhere()

    def _read(
        self, rgb: Pyramid, grey: Pyramid, ours: list[Sighting], on_pads: Sequence["PadSighting"]
    ) -> list[PlacedReading]:
        placed: list[PlacedReading] = []
        if on_pads:
            from steamrollers.scanner.scan_pads import read_pads

            placed += read_pads(rgb, grey, on_pads, self.keeps_pictures, self.steps)
        theirs = [warp for warp, _ in placed]
        # A die or a code on another's pad can pass for one of our anchors.
        ours = [s for s in ours if _is_firm(s) or not any(w.holds(s.anchors[0].pixels.mean(0)) for w in theirs)]
        attempts = self._with_later_formats(grey, self._attempts(rgb, grey, ours), theirs)
        return placed + [PlacedReading(attempt.warp, self._reading(rgb, attempt)) for attempt in attempts]

    def _refused(self, picture: Picture, failure: Failure) -> Reading:
        return Reading(failure, None, JpegInMemory(snapshot_jpeg(picture)) if self.keeps_pictures else None)

    def _attempts(self, rgb: Pyramid, grey: Pyramid, sighted: list[Sighting]) -> list[_Attempt]:
        attempts: list[_Attempt] = []
        for sighting in sighted:
            if not _is_explained(sighting, attempts) and is_credible(grey.image, sighting):
                attempts.append(self._attempt(rgb, grey, sighting))
        return [a for a in attempts if isinstance(a.outcome, Sheet) or not _is_explained(a.sighting, attempts)]

    def _attempt(self, rgb: Pyramid, grey: Pyramid, sighting: Sighting) -> _Attempt:
        page_format = next(known for known in self.formats if known.FRAME is sighting.frame)
        located = locate(grey, sighting, page_format)
        if isinstance(located, Failure):
            log.info("not located: %s", located.why)
            # Straightened as far as the frame allows, its picture can be matched with a retake's.
            warp = align(grey, sighting.warp, sighting.frame) if self.keeps_pictures else sighting.warp
            return _Attempt(sighting, warp, located)
        design, warp = located.design, located.warp
        log.info("located by %d points, at %.1f pixels a unit", len(warp.units), warp.px_per_unit)
        self.steps.aligned(rgb.image, warp)

        flat = flattened(rgb, warp)
        separated = separate(flat, design)
        log.info("separated the ink, whose strength is %d", separated.pen.strength)
        self.steps.separated(flat, separated)

        outcome = _with_ticket(read_marks(separated, view_of(grey.image, warp, design)), located)
        log.info("read %s", _summary(outcome))
        return _Attempt(sighting, warp, outcome, design)

    def _with_later_formats(
        self, grey: Pyramid, attempts: list[_Attempt], theirs: list[Warp]
    ) -> list[_Attempt]:
        """A later format may have other markers, or ours with its code elsewhere. Its code alone tells."""
        read = theirs + [attempt.warp for attempt in attempts if isinstance(attempt.outcome, Sheet)]
        for sighting in later_sheets(grey.image, self.formats, read):
            code = sighting.anchors[0].pixels
            mistaken = [a for a in attempts if isinstance(a.outcome, Failure) and a.sighting.covers(code, 0)]
            attempts = [attempt for attempt in attempts if attempt not in mistaken]
            attempts.append(
                replace(mistaken[0], outcome=LATER_FORMAT)
                if mistaken
                else _Attempt(sighting, sighting.warp, LATER_FORMAT)
            )
        return attempts

    def _reading(self, rgb: Pyramid, attempt: _Attempt) -> Reading:
        if not self.keeps_pictures:
            return Reading(attempt.outcome, attempt.design)
        jpeg = flat_jpeg(rgb, attempt.warp, attempt.sighting.frame)
        return Reading(attempt.outcome, attempt.design, JpegInMemory(jpeg))


def _with_ticket(outcome: Outcome, located: Located) -> Outcome:
    if not (ticket := located.ticket):
        return outcome
    if isinstance(outcome, Failure):
        whose = f"It is {located.player}'s sheet for round {ticket.round}, table {ticket.table}."
        return Failure(f"{outcome.why} {whose}")
    return replace(outcome, player=located.player, ticket=ticket)


def _crowding(sighted: list[Sighting]) -> Failure | None:
    if (count := sum(map(_is_firm, sighted))) <= MOST_SHEETS:
        return None
    return Failure(
        f"This picture shows about {count} sheets, over the limit of {MOST_SHEETS}. Take one of each table."
    )


def _is_firm(sighting: Sighting) -> bool:
    return len(sighting.anchors) > 1


def _is_explained(sighting: Sighting, attempts: list[_Attempt]) -> bool:
    """At a steep angle or on bent paper, some of a sheet's markers can be taken for a sheet of their own."""
    return any(isinstance(a.outcome, Sheet) and sighting.is_part_of(a.warp) for a in attempts)


def _summary(outcome: Outcome) -> str:
    if isinstance(outcome, Failure):
        return f"nothing: {outcome.why}"
    return f"{len(outcome.tracks)} pieces on {outcome.map.name}, with {len(outcome.doubts)} doubts"
