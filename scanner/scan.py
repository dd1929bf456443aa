"""Every sheet in a decoded picture: sight, locate, separate, read."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import cv2

from steamrollers.scanner.flat_picture import flat_jpeg, snapshot_jpeg
from steamrollers.scanner.flatten import Pyramid, flattened
from steamrollers.scanner.locate.align import align
from steamrollers.scanner.locate.anchors import Sighting
from steamrollers.scanner.locate.markers import find_sheets
from steamrollers.scanner.locate.order import reading_order
from steamrollers.scanner.locate.sheet import is_credible, locate
from steamrollers.scanner.pictures.picture import Picture
from steamrollers.scanner.read.separate import separate
from steamrollers.scanner.read.sheet import read_marks
from steamrollers.scanner.read.view import view_of
from steamrollers.scanner.reading import JpegInMemory, Reading
from steamrollers.scanner.steps import Steps
from steamrollers.scanner.warp import Warp
from steamrollers.scorer.sheet import Failure, Outcome, Sheet
from steamrollers.templates.design import Design, PageFormat
from steamrollers.templates.formats import READ_FORMATS

ENOUGH_PX_PER_UNIT = 3.6
NO_SHEET = Failure(
    "There is no sheet in this picture that can be made out. Photograph a sheet that steamrollers printed, "
    "sharp, from above, with its corners and its QR code in view. The publisher's pad cannot be read."
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Attempt:
    sighting: Sighting
    warp: Warp
    outcome: Outcome
    design: Design | None = None


@dataclass(frozen=True)
class Scanner:
    formats: Sequence[type[PageFormat]] = READ_FORMATS
    keeps_pictures: bool = False
    steps: Steps = field(default_factory=Steps)

    def scan(self, sizes: Iterable[Picture]) -> list[Reading]:
        """The sheets in reading order, or a single failure.

        `sizes` is one picture, ever larger. A small one is quicker, so the next is taken only if it may help.
        """
        for picture in sizes:
            rgb = Pyramid(picture.rgb)
            attempts = self._attempts(rgb, insist=picture.is_whole)
            is_settled = picture.is_whole or all(isinstance(attempt.outcome, Sheet) for attempt in attempts)
            if attempts and is_settled:
                order = reading_order([attempt.warp for attempt in attempts], picture.orientation)
                return [self._reading(rgb, attempts[n]) for n in order]
        return [Reading(NO_SHEET, None, JpegInMemory(snapshot_jpeg(picture)) if self.keeps_pictures else None)]

    def _attempts(self, rgb: Pyramid, insist: bool) -> list[_Attempt]:
        """Unless it must `insist`, it tries nothing in a picture where a sheet is small."""
        self.steps.decoded(rgb.image)
        grey = Pyramid(cv2.cvtColor(rgb.image, cv2.COLOR_RGB2GRAY))
        sighted = find_sheets(grey.image, self.formats)
        log.info("sighted %d, with %s anchors", len(sighted), [len(found.anchors) for found in sighted])
        self.steps.sighted(rgb.image, sighted)
        if not insist and any(map(_is_coarse, sighted)):
            return []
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
        log.info("separated the ink, whose strength is %d", separated.pen)
        self.steps.separated(flat, separated)

        outcome = read_marks(separated, view_of(grey.image, warp, design))
        log.info("read %s", _summary(outcome))
        return _Attempt(sighting, warp, outcome, design)

    def _reading(self, rgb: Pyramid, attempt: _Attempt) -> Reading:
        if not self.keeps_pictures:
            return Reading(attempt.outcome, attempt.design)
        jpeg = flat_jpeg(rgb, attempt.warp, attempt.sighting.frame)
        return Reading(attempt.outcome, attempt.design, JpegInMemory(jpeg))


def _is_coarse(sighting: Sighting) -> bool:
    return len(sighting.anchors) > 1 and sighting.warp.px_per_unit < ENOUGH_PX_PER_UNIT


def _is_explained(sighting: Sighting, attempts: list[_Attempt]) -> bool:
    """At a steep angle or on bent paper, some of a sheet's markers can be taken for a sheet of their own."""
    return any(isinstance(a.outcome, Sheet) and sighting.is_part_of(a.warp) for a in attempts)


def _summary(outcome: Outcome) -> str:
    if isinstance(outcome, Failure):
        return f"nothing: {outcome.why}"
    return f"{len(outcome.tracks)} pieces on {outcome.map.name}, with {len(outcome.doubts)} doubts"
