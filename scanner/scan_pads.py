"""The sheets of learnt pads in a picture: locate, divide the print out, read."""

import logging
from collections.abc import Iterator, Sequence

import cv2

from steamrollers.scanner.canvas import PX_PER_UNIT, Canvas
from steamrollers.scanner.flat_picture import as_jpeg, flat_jpeg
from steamrollers.scanner.flatten import Pyramid, flattened
from steamrollers.scanner.locate.markerless import PadSighting
from steamrollers.scanner.locate.pad_sheet import LocatedPad, locate_pad
from steamrollers.scanner.meanwhile import meanwhile
from steamrollers.scanner.pad_print import print_terms, without_the_print
from steamrollers.scanner.picture_format import with_pad_notes
from steamrollers.scanner.read.pad_view import pad_view_of
from steamrollers.scanner.read.separate import separate
from steamrollers.scanner.read.sheet import read_marks
from steamrollers.scanner.reading import JpegInMemory, PlacedReading, Reading
from steamrollers.scanner.steps import Steps
from steamrollers.scanner.warp import Warp
from steamrollers.scorer.sheet import Failure
from steamrollers.templates.errors import quoted
from steamrollers.templates.learnt import LearntPad

INK_QUALITY = 50

log = logging.getLogger(__name__)


def read_pads(
    rgb: Pyramid, grey: Pyramid, sighted: Sequence[PadSighting], keeps_pictures: bool, steps: Steps
) -> Iterator[PlacedReading]:
    """Where two pads claim one sheet, the one that it is more like has it."""
    with meanwhile(lambda: print_terms(sighted[0].pad)):
        claims = [(sighting.pad, locate_pad(grey, sighting)) for sighting in sighted]
    taken: list[Warp] = []
    for pad, located in sorted(
        claims, key=lambda claim: (len(claim[1].strange) + claim[1].renumbered, -len(claim[1].warp.units))
    ):
        warp = located.warp
        if any(other.holds(warp.middle) or warp.holds(other.middle) for other in taken):
            continue
        taken.append(warp)
        log.info("located a pad by %d points; unlike its blank at %s", len(warp.units), sorted(located.strange))
        steps.aligned(rgb.image, warp)
        if located.is_its_pad:
            yield PlacedReading(warp, _reading(rgb, grey, pad, located, keeps_pictures, steps))
        else:
            jpeg = JpegInMemory(flat_jpeg(rgb, warp, pad.design.frame)) if keeps_pictures else None
            yield PlacedReading(warp, Reading(_unlike(pad), None, jpeg))


def _reading(
    rgb: Pyramid, grey: Pyramid, pad: LearntPad, located: LocatedPad, keeps_pictures: bool, steps: Steps
) -> Reading:
    design, warp = pad.design, located.warp
    # Twice as fine at first, or a scan's thin lines would fall between the pixels, and not divide out.
    fine = flattened(rgb, warp, 2 * PX_PER_UNIT)
    flat = cv2.resize(fine, Canvas(warp.area).size, interpolation=cv2.INTER_AREA)
    separated = separate(plain := without_the_print(flat, pad), design)
    steps.separated(flat, separated)
    outcome = read_marks(separated, pad_view_of(grey.image, flat, separated, warp, pad, located.strange))
    if not keeps_pictures:
        return Reading(outcome, design)
    ink = as_jpeg(cv2.cvtColor(cv2.cvtColor(plain, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), INK_QUALITY)
    return Reading(
        outcome, design, JpegInMemory(with_pad_notes(flat_jpeg(rgb, warp, design.frame), pad.plan, ink))
    )


def _unlike(pad: LearntPad) -> Failure:
    return Failure(
        f"This sheet is like the pad {quoted(pad.map.name)}, but its cities and towns look different. "
        "If it has another map, teach that pad too. If not, retake it sharp and unmirrored, all in view."
    )
