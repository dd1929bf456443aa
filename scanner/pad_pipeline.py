"""The sheets of learnt pads in a picture: locate, divide the print out, read."""

import logging
from collections.abc import Iterator, Sequence

import cv2

from steamrollers.exceptions import quoted
from steamrollers.messages import PhotoMsg
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Canvas
from steamrollers.scanner.core.pad_print import print_basis, remove_print
from steamrollers.scanner.core.prefetch import prefetch
from steamrollers.scanner.core.reading import JpegInMemory, PlacedReading, Reading
from steamrollers.scanner.core.saved_picture import with_pad_notes
from steamrollers.scanner.core.warp import Pyramid, Warp, rectify
from steamrollers.scanner.locate.markerless import LocatedPad, PadDetection, locate_pad
from steamrollers.scanner.previews import Steps, encode_jpeg, flat_jpeg
from steamrollers.scanner.read.pad_view import pad_view_of
from steamrollers.scanner.read.separate import separate
from steamrollers.scanner.read.sheet import read_marks
from steamrollers.scorer.sheet import Failure
from steamrollers.templates.learnt_pad import LearntPad

INK_QUALITY = 50

log = logging.getLogger(__name__)


def read_pads(
    rgb: Pyramid, grey: Pyramid, detections: Sequence[PadDetection], keeps_pictures: bool, steps: Steps
) -> Iterator[PlacedReading]:
    """If two pads match one sheet, the better match wins."""
    with prefetch(lambda: print_basis(detections[0].pad)):
        claims = [(detection.pad, locate_pad(grey, detection)) for detection in detections]
    taken: list[Warp] = []
    claims.sort(key=lambda claim: (len(claim[1].mismatched) + claim[1].renumbered, -len(claim[1].warp.units)))
    for pad, located in claims:
        warp = located.warp
        if any(other.holds(warp.middle) or warp.holds(other.middle) for other in taken):
            continue
        taken.append(warp)
        log.info(
            "located a pad by %d points; unlike its blank at %s", len(warp.units), sorted(located.mismatched)
        )
        steps.aligned(rgb.image, warp)
        if located.matches_pad:
            yield PlacedReading(warp, _reading(rgb, grey, pad, located, keeps_pictures, steps))
        else:
            jpeg = JpegInMemory(flat_jpeg(rgb, warp, pad.design.frame)) if keeps_pictures else None
            failure = Failure(PhotoMsg.UNLIKE_PAD(name=quoted(pad.map.name)))
            yield PlacedReading(warp, Reading(failure, None, jpeg))


def _reading(
    rgb: Pyramid, grey: Pyramid, pad: LearntPad, located: LocatedPad, keeps_pictures: bool, steps: Steps
) -> Reading:
    design, warp = pad.design, located.warp
    # Supersample, or a scan's thin lines would alias and not divide out.
    fine = rectify(rgb, warp, 2 * PX_PER_UNIT)
    flat = cv2.resize(fine, Canvas(warp.area).size, interpolation=cv2.INTER_AREA)
    separated = separate(plain := remove_print(flat, pad), design)
    steps.separated(flat, separated)
    outcome = read_marks(separated, pad_view_of(grey.image, flat, separated, warp, pad, located.mismatched))
    if not keeps_pictures:
        return Reading(outcome, design)
    ink = encode_jpeg(cv2.cvtColor(cv2.cvtColor(plain, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), INK_QUALITY)
    jpeg = with_pad_notes(flat_jpeg(rgb, warp, design.frame), pad.plan, ink)
    return Reading(outcome, design, JpegInMemory(jpeg))
