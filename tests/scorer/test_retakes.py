from dataclasses import replace
from types import SimpleNamespace

import pytest

from steamrollers.model.duplicates import Likeness, likeness
from steamrollers.scorer.doubts import Doubt
from steamrollers.scorer.edits import carry_over_corrections, is_improved
from steamrollers.scorer.sheet import load_sheet
from tests.helpers import RULES_22

READ = load_sheet(RULES_22)
UNCLEAR = (Doubt("deliveries", "It is unclear."),)


@pytest.mark.parametrize(
    ("corrected", "retaken", "kept", "kinds"),
    [(13, 15, 15, []), (14, 13, 14, []), (14, 14, 14, []), (14, 16, 14, ["retaken"]), (13, 9, 13, ["retaken"])],
    ids=["marked since", "misread again", "now read right", "disputed", "an older photo"],
)
def test_a_count_that_was_read_as_13(corrected, retaken, kept, kinds):
    merged = carry_over_corrections(
        READ, replace(READ, deliveries=corrected), replace(READ, deliveries=retaken)
    )
    assert (merged.deliveries, [doubt.kind for doubt in merged.doubts]) == (kept, kinds)


def test_a_settled_doubt_stays_settled_and_an_open_one_open():
    doubtful = replace(READ, doubts=UNCLEAR)
    assert carry_over_corrections(doubtful, READ, doubtful) == READ
    assert carry_over_corrections(doubtful, doubtful, doubtful) == doubtful


def test_without_the_first_reading_cards_are_kept_and_other_differences_are_asked():
    merged = carry_over_corrections(None, replace(READ, bonus=3, deliveries=14), READ)
    assert (merged.bonus, merged.deliveries, [doubt.where for doubt in merged.doubts]) == (
        3,
        14,
        ["deliveries"],
    )


def test_a_poorer_photo_is_no_improvement():
    doubtful = replace(READ, deliveries=9, doubts=UNCLEAR)
    assert not is_improved(READ, carry_over_corrections(READ, READ, doubtful))
    assert is_improved(doubtful, carry_over_corrections(doubtful, doubtful, READ))


def test_new_marks_count_though_they_are_in_doubt():
    later = replace(READ, deliveries=18, doubts=UNCLEAR)
    assert (carry_over_corrections(READ, READ, later), is_improved(READ, later)) == (later, True)


def test_a_sheet_that_is_just_begun_may_be_a_fuller_one():
    begun = replace(READ, tracks=dict([*READ.tracks.items()][:2]))
    blank = replace(READ, tracks={})
    new = SimpleNamespace(sheet=READ, first_read=READ, jpeg=b"a photo", view=("new", 1, 1), is_typed_over=False)
    typed = (
        SimpleNamespace(sheet=sheet, first_read=None, jpeg=None, view=("", 1, 1), is_typed_over=False)
        for sheet in (begun, blank)
    )
    assert [likeness(old, new) for old in typed] == [Likeness.MAYBE, Likeness.OTHER]
