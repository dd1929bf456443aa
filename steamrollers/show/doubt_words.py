"""A sheet's doubts in words. What a doubt can change is worked out now, so it follows every correction."""

import re
from typing import NamedTuple

from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.marks import place_words
from steamrollers.scorer.ranges import Range, stakes, total_range, weightiest_first
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import Sheet

MOST_NAMED = 8  # places in one heading
RETAKE_FROM_PLACES = 6
_A_RETAKE_MENDS = (DoubtKind.HIDDEN, DoubtKind.UNCLEAR)
# The first release ended a doubt with the totals of its first reading, trying that doubt alone.
_FROZEN_TOTALS = re.compile(r" (With|If it is|Read otherwise)[^.]*, the total [wc]ould [^.]*\.$")


class ShownDoubt(NamedTuple):
    doubt: Doubt
    heading: str  # its places
    words: str


def shown_doubts(sheet: Sheet | None) -> list[ShownDoubt]:
    if sheet is None or not sheet.doubts:
        return []
    stake_of = dict(zip(sheet.doubts, stakes(sheet), strict=True))
    shown = []
    for doubt in weightiest_first(sheet):
        words = f"{_FROZEN_TOTALS.sub('', doubt.why)} {_effect(sheet, doubt, stake_of[doubt])}"
        shown.append(ShownDoubt(doubt, _heading(doubt), words.strip()))
    return shown


def doubt_remarks(sheet: Sheet | None) -> list[str]:
    """What the doubts come to together."""
    if sheet is None or len(sheet.doubts) + sum(len(doubt.also) for doubt in sheet.doubts) < 2:
        return []
    remarks, totals = [], total_range(sheet)
    if len(sheet.doubts) > 1 and totals.width and all(doubt.is_bounded for doubt in sheet.doubts):
        remarks.append(f"With all its doubts taken together, the total is {_span(totals)}.")
    if sum(len(doubt.places) for doubt in sheet.doubts if doubt.kind in _A_RETAKE_MENDS) >= RETAKE_FROM_PLACES:
        remarks.append("With so many places to check, a new photo is quicker.")
    return remarks


def _heading(doubt: Doubt) -> str:
    if len(doubt.places) == 1:
        return doubt.where
    names = list(dict.fromkeys(map(str, doubt.places)))
    if names == ["engine"]:
        names = [place_words(place) for place in doubt.places]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _effect(sheet: Sheet, doubt: Doubt, stake: int) -> str:
    if not doubt.is_bounded:
        return ""
    if (alone := total_range(sheet, [doubt])).width:
        return f"The total could be {_span(alone)}; as read it is {score(sheet).total}."
    return "With the other doubts, it could change the total." if stake else "It cannot change the total."


def _span(totals: Range) -> str:
    low, high = totals
    return f"{low} or {high}" if totals.width == 1 else f"from {low} to {high}"
