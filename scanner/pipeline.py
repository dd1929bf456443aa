"""Read every sheet in a decoded picture: detect, locate, separate the ink, read the marks."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, tee
from typing import TYPE_CHECKING

import cv2

from steamrollers.messages import PhotoMsg
from steamrollers.scanner.core.reading import JpegInMemory, PlacedReading, Reading
from steamrollers.scanner.core.warp import Pyramid, Warp, rectify
from steamrollers.scanner.decode.negative import has_a_negative_page, is_dark
from steamrollers.scanner.decode.picture import Picture
from steamrollers.scanner.locate.align import align
from steamrollers.scanner.locate.anchors import Detection, reading_order
from steamrollers.scanner.locate.margin import ink_in_the_margin
from steamrollers.scanner.locate.markers import Located, blank_page_failure, find_sheets, is_credible, locate
from steamrollers.scanner.locate.qr import unknown_format_sheets
from steamrollers.scanner.previews import Steps, flat_jpeg, snapshot_jpeg
from steamrollers.scanner.read.separate import separate
from steamrollers.scanner.read.sheet import read_marks
from steamrollers.scanner.read.view import view_of
from steamrollers.scorer.sheet import Failure, Outcome, Sheet
from steamrollers.templates.design import Design, PageFormat
from steamrollers.templates.formats import READ_FORMATS
from steamrollers.templates.learnt_pad import LearntPad

if TYPE_CHECKING:
    from steamrollers.scanner.locate.markerless import PadDetection

ENOUGH_PX_PER_UNIT = 3.6
MAX_SHEETS = 20  # in one picture; any more are too small to read
NEWER_FORMAT = Failure(PhotoMsg.NEWER_FORMAT)
NO_SHEET = Failure(PhotoMsg.NO_SHEET)
NO_SHEET_OF_THESE_PADS = Failure(PhotoMsg.NO_SHEET_OF_PADS)

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _Attempt:
    detection: Detection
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

        `sizes` is one picture at growing resolutions. The next is decoded only if it may help.
        """
        sizes, again = tee(sizes)
        readings, first = self._scan(sizes), next(again)
        is_read = _has_a_sheet(readings)
        if not (has_a_negative_page(first.rgb) or (not is_read and is_dark(first.rgb))):
            return readings
        inverted = self._scan(replace(picture, rgb=~picture.rgb) for picture in chain([first], again))
        return readings * is_read + inverted if _has_a_sheet(inverted) else readings

    def _scan(self, sizes: Iterable[Picture]) -> list[Reading]:
        for picture in sizes:
            rgb = Pyramid(picture.rgb)
            self.steps.decoded(rgb.image)
            grey = Pyramid(cv2.cvtColor(rgb.image, cv2.COLOR_RGB2GRAY))
            detections, on_pads = self._detect(grey)
            log.info("sighted %d, with %s anchors", len(detections), [len(d.anchors) for d in detections])
            self.steps.detected(rgb.image, detections)
            blank_page = None if on_pads else blank_page_failure(grey.image, detections)
            if refusal := blank_page or _too_many_sheets(detections):
                return [self._refused(picture, refusal)]
            warps = [d.warp for d in detections if d.is_confirmed] + [d.warp for d in on_pads]
            if not picture.is_whole and any(warp.px_per_unit < ENOUGH_PX_PER_UNIT for warp in warps):
                continue
            placed = self._read(rgb, grey, detections, on_pads)
            is_settled = picture.is_whole or all(isinstance(reading.outcome, Sheet) for _, reading in placed)
            if placed and is_settled:
                order = reading_order([warp for warp, _ in placed], picture.orientation)
                return [placed[n].reading for n in order]
        return [self._refused(picture, NO_SHEET_OF_THESE_PADS if self.pads else NO_SHEET)]

    def _detect(self, grey: Pyramid) -> tuple[list[Detection], list["PadDetection"]]:
        """Our sheets, and those of learnt pads."""
        if not self.pads:
            return find_sheets(grey.image, self.formats), []
        from steamrollers.scanner.locate.markerless import fills_the_picture, find_pads

        anywhere = cache(lambda: find_pads(grey.image, self.pads, []))
        ours = find_sheets(
            grey.image, self.formats, lambda: any(fills_the_picture(found, grey.image) for found in anywhere())
        )
        known = [detection.warp for detection in ours if detection.is_confirmed]
        return ours, find_pads(grey.image, self.pads, known) if known else anywhere()

    def _read(
        self, rgb: Pyramid, grey: Pyramid, ours: list[Detection], on_pads: Sequence["PadDetection"]
    ) -> list[PlacedReading]:
        placed: list[PlacedReading] = []
        if on_pads:
            from steamrollers.scanner.pad_pipeline import read_pads

            placed += read_pads(rgb, grey, on_pads, self.keeps_pictures, self.steps)
        pad_warps = [warp for warp, _ in placed]
        # A die or QR code printed on a learnt pad can be mistaken for one of our anchors.
        ours = [d for d in ours if d.is_confirmed or not _is_on_any(d, pad_warps)]
        attempts = self._with_newer_formats(grey, self._attempts(rgb, grey, ours), pad_warps)
        return placed + [PlacedReading(attempt.warp, self._reading(rgb, attempt)) for attempt in attempts]

    def _refused(self, picture: Picture, failure: Failure) -> Reading:
        return Reading(failure, None, JpegInMemory(snapshot_jpeg(picture)) if self.keeps_pictures else None)

    def _attempts(self, rgb: Pyramid, grey: Pyramid, detections: list[Detection]) -> list[_Attempt]:
        attempts: list[_Attempt] = []
        for detection in detections:
            if not _is_already_read(detection, attempts) and is_credible(grey.image, detection):
                attempts.append(self._attempt(rgb, grey, detection))
        return [
            a for a in attempts if isinstance(a.outcome, Sheet) or not _is_already_read(a.detection, attempts)
        ]

    def _attempt(self, rgb: Pyramid, grey: Pyramid, detection: Detection) -> _Attempt:
        page_format = next(known for known in self.formats if known.FRAME is detection.frame)
        located = locate(grey, detection, page_format)
        if isinstance(located, Failure):
            log.info("not located: %s", located.message)
            # Align to the frame alone, so that the picture can be matched with a retake.
            warp = align(grey, detection.warp, detection.frame) if self.keeps_pictures else detection.warp
            return _Attempt(detection, warp, located)
        design, warp = located.design, located.warp
        log.info("located by %d points, at %.1f pixels a unit", len(warp.units), warp.px_per_unit)
        self.steps.aligned(rgb.image, warp)

        flat = rectify(rgb, warp)
        separated = separate(flat, design)
        log.info("separated the ink")
        self.steps.separated(flat, separated)

        view, margin = view_of(grey.image, warp, design), ink_in_the_margin(grey, warp, design.frame.outline)
        outcome = _with_ticket(read_marks(separated, view, margin), located)
        log.info("read %s", _summary(outcome))
        return _Attempt(detection, warp, outcome, design)

    def _with_newer_formats(
        self, grey: Pyramid, attempts: list[_Attempt], pad_warps: list[Warp]
    ) -> list[_Attempt]:
        """A newer format may move or change its markers, so only its QR code identifies it."""
        read = pad_warps + [attempt.warp for attempt in attempts if isinstance(attempt.outcome, Sheet)]
        for detection in unknown_format_sheets(grey.image, self.formats, read):
            code = detection.anchors[0].pixels
            mistaken = [a for a in attempts if isinstance(a.outcome, Failure) and a.detection.covers(code, 0)]
            attempts = [attempt for attempt in attempts if attempt not in mistaken]
            newer = _Attempt(detection, detection.warp, NEWER_FORMAT)
            attempts.append(replace(mistaken[0], outcome=NEWER_FORMAT) if mistaken else newer)
        return attempts

    def _reading(self, rgb: Pyramid, attempt: _Attempt) -> Reading:
        if not self.keeps_pictures:
            return Reading(attempt.outcome, attempt.design)
        jpeg = flat_jpeg(rgb, attempt.warp, attempt.detection.frame)
        return Reading(attempt.outcome, attempt.design, JpegInMemory(jpeg))


def _has_a_sheet(readings: list[Reading]) -> bool:
    return any(isinstance(reading.outcome, Sheet) for reading in readings)


def _with_ticket(outcome: Outcome, located: Located) -> Outcome:
    if not (ticket := located.ticket):
        return outcome
    if isinstance(outcome, Failure):
        whose = PhotoMsg.WHOSE_SHEET(player=located.player, round=ticket.round, table=ticket.table)
        return Failure(whose(cause=outcome.message))
    return replace(outcome, player=located.player, ticket=ticket)


def _too_many_sheets(detections: list[Detection]) -> Failure | None:
    if (count := sum(found.is_confirmed for found in detections)) <= MAX_SHEETS:
        return None
    return Failure(PhotoMsg.TOO_MANY_SHEETS(count=count, limit=MAX_SHEETS))


def _is_on_any(detection: Detection, warps: list[Warp]) -> bool:
    return any(warp.holds(detection.anchors[0].pixels.mean(0)) for warp in warps)


def _is_already_read(detection: Detection, attempts: list[_Attempt]) -> bool:
    """At a steep angle or on bent paper, some of a sheet's markers can be taken for a sheet of their own."""
    return any(isinstance(a.outcome, Sheet) and detection.is_part_of(a.warp) for a in attempts)


def _summary(outcome: Outcome) -> str:
    if isinstance(outcome, Failure):
        return f"nothing: {outcome.message}"
    return f"{len(outcome.tracks)} pieces on {outcome.map.name}, with {len(outcome.doubts)} doubts"
