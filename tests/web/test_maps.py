"""Kept pads and maps, as the server sees them."""

import io

import pytest

import steamrollers
from steamrollers.store.custom_maps import CustomMaps
from steamrollers.templates.learnt_pad import pad_bytes, pad_data, parse_pad
from steamrollers.templates.map_file import map_from_toml, map_toml, names
from tests.helpers import CLASSIC, marks
from tests.other_pads import learnt, photo_of_a_game
from tests.phones import Table


@pytest.fixture
def table(tmp_path):
    return Table(tmp_path / "games")


def send_file(table, content, name):
    return table.client.post("/maps/files", data={"file": (io.BytesIO(content), name)})


def changed(table, address, state=None, **keys):
    state = state or table.client.get(f"{address}/state").json
    return table.client.post(f"{address}/draft", json=state | {"draft": state["draft"] | keys})


def test_a_kept_pad_is_tried_on_every_photo_until_it_is_removed(table, tmp_path):
    drawn = [photo_of_a_game(tmp_path / f"{game}.jpg", "atlas", game=game) for game in range(2)]
    address = send_file(table, pad_bytes(learnt("atlas")), "box.pad").location
    table.restart()
    table.upload((tmp_path / "0.jpg").read_bytes())
    assert [*map(marks, table.sheets)] == drawn[:1] and "no boxes for cards" in table.words

    table.client.post(f"{address}/removed")
    assert "no sheet" in table.upload((tmp_path / "1.jpg").read_bytes()).json["error"]
    table.edit("count", table.ids[0], name="bonus", by=2)
    assert table.sheets[0].bonus == 2 and "no boxes for cards" not in table.words
    assert "<image" in table.client.get(f"{table.url}/sheets/{table.ids[0]}").text
    table.client.post(f"{address}/removed", data={"restore": ""})
    assert table.upload((tmp_path / "1.jpg").read_bytes()).status_code == 200


def test_a_photo_sent_again_after_a_correction_takes_its_own_place(table, tmp_path):
    drawn, pad = photo_of_a_game(tmp_path / "ann.jpg", "atlas"), learnt("atlas")
    address = send_file(table, pad_bytes(pad), "box.pad").location
    right = names(pad.map.towns)
    plain = next(at for at in sorted(pad.map.regions[0].hexes) if pad.map.kind(at) == "plain")
    wrong = names({*pad.map.towns, plain} - {pad.map.regions[0].town})
    for towns in (wrong, right):
        changed(table, address, towns=towns)
        table.upload((tmp_path / "ann.jpg").read_bytes())
    assert [*map(marks, table.sheets)] == [drawn]
    changed(table, address, towns=[])
    assert "cannot be read until it is finished" in table.words


def test_of_a_pad_that_was_taught_twice_the_one_changed_last_is_used(table):
    first, _ = (send_file(table, pad_bytes(learnt("plain")) + pad, "box.pad").location for pad in (b"", b" "))
    changed(table, first, name="Mended")
    assert [pad.map.name for pad in CustomMaps(table.root).pads()] == ["Mended"]
    assert "taught twice" in table.client.get("/maps").text


def test_a_file_that_is_sent_twice_is_kept_once_and_comes_back_whole(table):
    first, second = (send_file(table, pad_bytes(learnt("plain")), "box.pad").location for _ in range(2))
    assert first == second
    assert parse_pad(pad_data(table.client.get(f"{first}/box.pad").data)) == learnt("plain")


def test_an_own_map_is_printed_and_entered_by_tapping(table, tmp_path):
    address = send_file(table, map_toml(learnt("plain").map).encode(), "valley.toml").location
    changed(table, address, name="<b>Valley</b>")
    board, map_id = map_from_toml(table.client.get(f"{address}/map.toml").text), address.rpartition("/")[2]
    assert "&lt;b&gt;Valley" in table.client.get(table.url).text
    assert steamrollers.read_sheet(table.client.get(f"/pad.pdf?map={map_id}&players=1").data).map == board
    assert "no hard barriers" in table.client.get(f"/pad.json?map={map_id}&difficulty=hard").json["error"]
    table.edit("add", map=map_id)
    assert table.sheets[0].map == board


def test_an_unfinished_map_is_kept_but_not_used(table):
    address = table.client.post("/maps", data={"map": "classic"}).location
    assert changed(table, address, towns=[]).json["problems"][0] == "Region 1 has no town; place one."
    assert table.client.get(f"/pad.pdf?map={address.rpartition('/')[2]}").status_code == 400
    assert table.client.get(f"{address}/map.toml").status_code == 400
    assert CustomMaps(table.root).all()[0].draft.region_of == CLASSIC.region_of


def test_a_change_to_an_outdated_draft_is_refused_but_a_repeat_is_not(table):
    address = table.client.post("/maps").location
    seen = table.client.get(f"{address}/state").json
    assert [changed(table, address, seen, name=name).status_code for name in "aab"] == [200, 200, 409]


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("draft", []),
        ("draft", {"draft": {"regions": {"A1": 9}}}),
        ("draft", {"draft": {"picture": "../../key"}}),
        ("boxes", {"kind": "engine", "count": 6, "taps": [[1, 2]]}),
        ("boxes", {"kind": "engine", "count": 6, "taps": [[1, 2], [1, 2]]}),
        ("boxes", {"kind": "__class__", "count": 6}),
        ("grid", {"taps": [[0, 0], [0, 0], ["x", 1]]}),
    ],
)
def test_a_wrong_request_changes_nothing(route, body, table):
    address = send_file(table, pad_bytes(learnt("plain")), "box.pad").location
    before = table.client.get(f"{address}/state").json
    reply = table.client.post(f"{address}/{route}", json=before | body if body else body)
    assert reply.status_code in (400, 404) and reply.json["error"]
    assert table.client.get(f"{address}/state").json == before


def test_a_damaged_file_is_named_and_harms_no_other(table):
    table.client.post("/maps", data={"map": "lakeside"})
    (CustomMaps(table.root).folder / f"{'0' * 16}.json").write_text("{")
    listing = table.client.get("/maps").text
    assert "My lakeside" in listing and f"{'0' * 16}.json is damaged" in listing
