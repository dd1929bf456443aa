import hashlib
import tomllib
from contextlib import suppress

import pytest
from hypothesis import given

from steamrollers.exceptions import MalformedError, OptionError, SteamrollersError, ValidationError
from steamrollers.templates.hexes import SIDES, Edge, Hex, Piece, Side
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map, load_map, map_to_data, parse_map
from tests.helpers import CLASSIC, ROOT, damaged

VALLEY = (ROOT / "examples/files/valley.toml").read_text(encoding="utf-8")


def test_odd_columns_lie_half_a_hex_lower():
    assert str(Hex.parse("a1").neighbour(Side.SE)) == "B1"
    assert str(Hex.parse("B1").neighbour(Side.SE)) == "C2"
    assert all(at.neighbour(side).neighbour(side.opposite) == at for at in CLASSIC.region_of for side in SIDES)


def test_names_are_read_in_either_order_and_any_case():
    assert str(Edge.parse("d4-C4")) == "C4-D4"
    assert str(Piece.parse("se-n")) == "N-SE"


@pytest.mark.parametrize("name", BUILT_IN_MAPS)
def test_a_built_in_map_is_playable_with_joined_regions_of_similar_size(name):
    board = parse_map(map_to_data(built_in_map(name)), playable=True)
    sizes = [len(region.hexes) for region in board.regions]
    assert max(sizes) - min(sizes) <= 2
    for region in board.regions:
        reached = [region.city]
        for at in reached:
            reached += [
                there for there in board.neighbours[at] if there in region.hexes and there not in reached
            ]
        assert set(reached) == region.hexes
    assert [len(set(sets)) for sets in board.tables.values()] == [6, 6]
    assert max(map(len, board.tables["medium"])) < min(map(len, board.tables["hard"]))


@pytest.mark.parametrize(
    ("name", "digest"), [("classic", "c5f6e174e97936fa"), ("lakeside", "64e060dfe9400abd")]
)
def test_a_released_map_never_changes(name, digest):
    assert hashlib.sha256(repr(map_to_data(built_in_map(name))).encode()).hexdigest()[:16] == digest


def test_every_problem_of_a_map_is_named_at_once():
    data = map_to_data(CLASSIC)
    data["regions"]["1"]["hexes"] += ["G6", "M1"]
    data["regions"]["2"]["town"] = "A1"
    data["regions"]["3"]["city"] = "D4"
    data["barriers"]["hard"][0] = ["A1-C1"]
    data["colour"] = "red"
    with pytest.raises(ValidationError) as refusal:
        parse_map(data)
    for words in ("G6 is in region 1 too", "M1 lies beyond", "town A1", "D4 and E4 touch", "A1-C1", "'colour'"):
        assert words in str(refusal.value)


def test_a_barrier_set_that_shuts_a_city_in_is_refused():
    data = map_to_data(CLASSIC)
    data["barriers"]["medium"][1] = [f"C2-{there}" for there in CLASSIC.neighbours[Hex.parse("C2")]]
    with pytest.raises(ValidationError, match="medium set 2: it cuts the city C2 off"):
        parse_map(data, playable=True)


def test_bad_toml_is_named_by_line_and_an_unknown_map_by_name(tmp_path):
    (tmp_path / "m.toml").write_text('name = "x"\nregions = [\n= 3')
    with pytest.raises(MalformedError, match="line 3"):
        load_map(tmp_path / "m.toml")
    with pytest.raises(OptionError, match="classic, lakeside"):
        load_map("clasic")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_file_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "m.toml").write_bytes(VALLEY.replace("\n", "\r\n").encode(encoding))
    assert load_map(tmp_path / "m.toml") == parse_map(tomllib.loads(VALLEY))


@given(content=damaged(VALLEY.encode()))
def test_a_damaged_map_file_is_whole_or_refused(tmp_path, content):
    (tmp_path / "m.toml").write_bytes(content)
    with suppress(SteamrollersError):
        assert len(load_map(tmp_path / "m.toml").cities) == 6
