import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from steamrollers.exceptions import SteamrollersError
from steamrollers.messages import PadMsg
from steamrollers.templates.draft import Draft
from steamrollers.templates.hexes import Edge, Hex
from steamrollers.templates.learnt_pad import MAX_PAD_BYTES, load_pad, pad_bytes, pad_to_data, parse_pad
from steamrollers.templates.map_file import map_from_toml, map_toml
from tests.helpers import CLASSIC, json_values
from tests.other_pads import learnt, pad_file


def test_a_pad_comes_back_from_its_file(tmp_path):
    assert load_pad(pad_file(tmp_path, "tiles")) == learnt("tiles")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 2}, "Upgrade"),
        ({"kind": "sheet"}, "not a pad file"),
        ({"picture": "AAAA"}, "picture: it is missing or damaged"),
        ({"size": [400, 400]}, "6 pixels for each unit"),
        ({"size": [4000, 100]}, "4000 is not from 40 to 500"),
        ({"a1": [-50, 0]}, "A1 lies off the picture"),
        ({"hex_radius": float("nan")}, "expected a number"),
        ({"boxes": {"engine": [[9, 9, 5, 5]]}}, "an engine has six"),
        ({"boxes": {"bonus": [[9, 9, 5, 5]] * 201}}, "over the limit of 200"),
        ({"boxes": {"bonus": [[900, 9, 5, 5]]}}, "box 1 lies off the picture"),
        ({"map": {"name": "x"}}, "map, region 1: it is missing"),
        ({"more": "x" * MAX_PAD_BYTES}, "over the limit of 8 MB"),
    ],
)
def test_a_wrong_pad_file_says_what_is_wrong(change, words, tmp_path):
    (path := tmp_path / "box.pad").write_text(json.dumps(pad_to_data(learnt("plain")) | change))
    with pytest.raises(SteamrollersError, match=words):
        load_pad(path)


def test_one_that_is_cut_off_says_so(tmp_path):
    (path := tmp_path / "box.pad").write_bytes(pad_bytes(learnt("plain"))[:5000])
    with pytest.raises(SteamrollersError, match="cut off"):
        load_pad(path)


@given(st.sampled_from(["map", "size", "hex_radius", "a1", "boxes", "name", "unsure", "picture"]), json_values)
def test_no_value_gives_another_kind_of_error(key, value):
    with suppress(SteamrollersError):
        assert parse_pad(pad_to_data(learnt("plain")) | {key: value}).map.regions == learnt("plain").map.regions


@pytest.mark.parametrize("name", ["Valley", 'a "b" \\ \x7f\x01 é 🚂'])
def test_a_map_comes_back_from_its_toml(name):
    board = map_from_toml(map_toml(replace(CLASSIC, name=name)))
    assert (board.name, board.regions, board.tables) == (name, CLASSIC.regions, CLASSIC.tables)


def test_a_draft_names_its_problems_and_leaves_out_an_unfinished_table():
    draft = Draft.of(CLASSIC)
    assert Draft.from_data(draft.to_data()) == draft and not draft.problems
    assert replace(draft, towns=draft.towns - {CLASSIC.regions[1].town}).problems == [PadMsg.NO_TOWN(region=2)]
    begun = replace(
        draft, tables={"hard": (frozenset([Edge.between(Hex(0, 0), Hex(0, 1))]), *[frozenset()] * 5)}
    )
    assert (begun.map.tables, begun.problems) == ({}, [])
    assert "Still to draw: 2, 3, 4, 5, 6." in str(next(begun.remarks))
