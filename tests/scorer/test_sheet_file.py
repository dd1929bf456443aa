import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steamrollers.exceptions import MalformedError, SteamrollersError, ValidationError
from steamrollers.scorer.doubts import Doubt
from steamrollers.scorer.sheet import (
    KEYS,
    Sheet,
    load_sheet,
    outcome_bytes,
    parse_json,
    parse_sheet,
    sheet_to_data,
)
from steamrollers.templates.map_file import map_to_data
from tests.helpers import CLASSIC, RULES_22, damaged, json_values, sheets


def test_every_key_may_be_left_out_and_is_then_written():
    assert parse_sheet({}) == Sheet(CLASSIC)
    assert list(sheet_to_data(Sheet(CLASSIC))) == list(KEYS[:-4])


@given(sheets(), st.text(min_size=1).filter(lambda name: name == name.strip()))
def test_what_is_written_reads_back(sheet, name):
    sheet = replace(sheet, player=name, doubts=(Doubt("C4", name),))
    assert parse_sheet(parse_json(outcome_bytes(sheet).decode())) == sheet


def test_a_map_may_stand_inline():
    inline = map_to_data(CLASSIC) | {"name": "Mine"}
    assert sheet_to_data(parse_sheet({"map": inline}))["map"] == inline


def test_every_problem_is_named_at_once():
    wrong = {
        "format": 2,
        "colour": 1,
        "tracks": {"Z9": "N-S", "C2": "N-S", "A1": "N-N"},
        "bonus": -1,
        "engine": [7],
    }
    with pytest.raises(ValidationError) as refusal:
        parse_sheet(wrong)
    assert len(refusal.value.problems) == 7
    for words in (
        "newer",
        "'colour'",
        "Z9 is not on the map",
        "C2 is a city",
        "to itself",
        "bonus",
        "7 is not a box",
    ):
        assert words in str(refusal.value)


@pytest.mark.parametrize("text", ['{"bonus": 1, "bonus": 2}', '{"tracks": {"A1": "N-S", "A1": "N-SE"}}'])
def test_a_key_given_twice_is_refused(text):
    with pytest.raises(ValidationError, match="twice"):
        parse_sheet(parse_json(text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "s.json").write_bytes(RULES_22.read_text().swapcase().replace("\n", "\r\n").encode(encoding))
    assert load_sheet(tmp_path / "s.json") == load_sheet(RULES_22)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[" * 100_000, "deep"),
        ("[" * 30 + "]" * 30, "deep"),
        (" " * 1_000_001, "1 MB"),
        ("[1]", "not a sheet"),
        ("{", "line 1"),
        ("", "empty"),
    ],
    ids=range(6),
)
def test_what_is_no_sheet_file(tmp_path, text, words):
    (tmp_path / "s.json").write_text(text)
    with pytest.raises(MalformedError, match=words):
        load_sheet(tmp_path / "s.json")


@given(content=damaged(RULES_22.read_bytes()))
def test_damaged_bytes_give_a_sheet_or_an_error(tmp_path, content):
    (tmp_path / "s.json").write_bytes(content)
    with suppress(SteamrollersError):
        sheet = load_sheet(tmp_path / "s.json")
        assert parse_sheet(json.loads(outcome_bytes(sheet).decode())) == sheet


@given(st.dictionaries(st.sampled_from(KEYS), json_values))
def test_values_of_any_type_give_a_sheet_or_an_error(data):
    with suppress(SteamrollersError):
        sheet = parse_sheet(data)
        assert parse_sheet(sheet_to_data(sheet)) == sheet
