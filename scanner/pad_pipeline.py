"""The sheets of learnt pads in a picture: locate, divide the print out, read."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2

from steamrollers.exceptions import quoted
from steamrollers.messages import DoubtMsg, PhotoMsg
from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.core.pad_print import print_basis, remove_print
from steamrollers.scanner.core.prefetch import prefetch
from steamrollers.scanner.core.reading import JpegInMemory, PlacedReading, Reading
from steamrollers.scanner.core.saved_picture import with_pad_notes
from steamrollers.scanner.core.warp import Pyramid, Warp, rectify
from steamrollers.scanner.learn.differences import Differences, differences, with_faint_ones
from steamrollers.scanner.locate.markerless import LocatedPad, PadDetection, locate_pad
from steamrollers.scanner.previews import Steps, encode_jpeg, flat_jpeg
from steamrollers.scanner.read.pad_view import pad_view_of
from steamrollers.scanner.read.separate import separate
from steamrollers.scanner.read.sheet import read_marks
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.places import WholeSheet
from steamrollers.scorer.ranges import sorted_by_impact
from steamrollers.scorer.sheet import Failure, Sheet
from steamrollers.templates.learnt_pad import LearntPad
from steamrollers.templates.map_file import names

INK_QUALITY = 50

log = logging.getLogger(__name__)


class _Claim(NamedTuple):
    """That a sheet in the picture is of this pad."""

    pad: LearntPad
    located: LocatedPad
    flat: Array
    differing: Differences

    @property
    def faults(self) -> tuple[int, int]:
        return len(self.located.mismatched) + self.located.renumbered, len(self.differing.hexes) + len(
            self.differing.sides
        )


def read_pads(
    rgb: Pyramid, grey: Pyramid, detections: Sequence[PadDetection], keeps_pictures: bool, steps: Steps
) -> Iterator[PlacedReading]:
    """If two pads match one sheet, the better match wins."""
    with prefetch(lambda: print_basis(detections[0].pad)):
        claims = [_claim(rgb, detection.pad, locate_pad(grey, detection)) for detection in detections]
    taken: list[Warp] = []
    for claim in sorted(claims, key=lambda claim: (claim.faults, -len(claim.located.warp.units))):
        pad, located = claim.pad, claim.located
        warp = located.warp
        if any(other.holds(warp.middle) or warp.holds(other.middle) for other in taken):
            continue
        taken.append(warp)
        unlike = sorted(located.mismatched | claim.differing.hexes)
        log.info("located a pad by %d points; unlike its blank at %s", len(warp.units), unlike)
        steps.aligned(rgb.image, warp)
        if located.matches_pad:
            yield PlacedReading(warp, _reading(rgb, grey, claim, keeps_pictures, steps))
        else:
            jpeg = JpegInMemory(flat_jpeg(rgb, warp, pad.design.frame)) if keeps_pictures else None
            failure = Failure(PhotoMsg.UNLIKE_PAD(name=quoted(pad.map.name)))
            yield PlacedReading(warp, Reading(failure, None, jpeg))


def _claim(rgb: Pyramid, pad: LearntPad, located: LocatedPad) -> _Claim:
    # Supersample, or a scan's thin lines would alias and not divide out.
    fine = rectify(rgb, located.warp, 2 * PX_PER_UNIT)
    flat = cv2.resize(fine, Canvas(located.warp.area).size, interpolation=cv2.INTER_AREA)
    return _Claim(pad, located, flat, differences(flat, pad))


def _reading(rgb: Pyramid, grey: Pyramid, claim: _Claim, keeps_pictures: bool, steps: Steps) -> Reading:
    pad, located, flat, differing = claim
    design, warp = pad.design, located.warp
    divided = remove_print(flat, pad)
    separated = separate(plain := divided.plain, design)
    steps.separated(flat, separated)
    view = pad_view_of(grey.image, flat, separated, warp, pad, located.mismatched - differing.hexes)
    outcome = read_marks(separated, view)
    if isinstance(outcome, Sheet):
        doubted = {place for doubt in outcome.doubts for place in doubt.places}
        differing = with_faint_ones(differing, divided, pad, doubted)
        outcome = _with_pad_doubts(outcome, claim._replace(differing=differing))
    if not keeps_pictures:
        return Reading(outcome, design)
    ink = encode_jpeg(cv2.cvtColor(cv2.cvtColor(plain, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB), INK_QUALITY)
    jpeg = with_pad_notes(flat_jpeg(rgb, warp, design.frame), pad.plan, ink)
    return Reading(outcome, design, JpegInMemory(jpeg))


def _with_pad_doubts(sheet: Sheet, claim: _Claim) -> Sheet:
    """Why the pad may not be what is printed on this sheet."""
    pad, mismatched, differing = claim.pad, claim.located.mismatched, claim.differing
    inked = sheet.barriers - pad.design.blank.barriers  # a printed one that was read as inked does no harm
    name, sides = quoted(pad.map.name), differing.sides - inked
    whys = [DoubtMsg.PAD_UNCHECKED(name=name, question=question) for question in pad.unsure[:1]]
    is_one_city = len(mismatched) <= 1 and pad.map.cities.keys() >= mismatched  # players often ring one
    if differing.hexes or sides or not is_one_city:
        whys.append(
            DoubtMsg.DIFFERS_FROM_PAD(hexes=names(mismatched | differing.hexes) + names(sides), name=name)
        )
    doubts = (Doubt.covering([WholeSheet()], DoubtKind.UNKNOWN, why, {}) for why in whys)
    return replace(sheet, doubts=sorted_by_impact(sheet.with_doubts(*doubts)))
