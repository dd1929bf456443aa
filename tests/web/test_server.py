import json
import mimetypes
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

import steamrollers
from steamrollers.batch.executor import SerialExecutor
from steamrollers.exceptions import SteamrollersError
from steamrollers.scorer.edits import apply_edit
from steamrollers.scorer.sheet import load_sheet, parse_sheet, sheet_to_data
from steamrollers.store.catalogue import Store
from steamrollers.web.app import create_app
from tests.helpers import PHOTO_22, RULES_22, json_values, run, write_sheet


def ask(server, method, path, body=None, **headers):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
    return connection.getresponse()


def post_for_address(server, path):
    return ask(server, "POST", path).headers["Location"]


def upload(server, game, name="photo.jpg"):
    head = f'--edge\r\nContent-Disposition: form-data; name="photo"; filename="{name}"\r\n\r\n'.encode()
    body = head + PHOTO_22.read_bytes() + b"\r\n--edge--\r\n"
    return ask(server, "POST", f"{game}/photos", body, Content_Type="multipart/form-data; boundary=edge").status


def test_five_uploads_at_once_all_arrive_and_names_never_become_paths(server):
    game = post_for_address(server.start(), "/games")
    with ThreadPoolExecutor(5) as phones:
        assert list(phones.map(lambda n: upload(server, game, f"../../{n}.jpg"), range(5))) == [200] * 5
    server.kill()
    assert [result.score.total for result in steamrollers.score(server.folder)] == [22] * 5
    assert list(server.folder.parent.iterdir()) == [server.folder]


def test_edits_at_once_lose_nothing(server):
    game = post_for_address(server.start(), "/games")
    sheet = post_for_address(server, f"{game}/sheets").rpartition("/")[2]
    edits = [{"op": "count", "name": "bonus", "by": 1}] * 20 + [
        {"op": "engine", "die": n, "on": True} for n in range(1, 7)
    ]

    def send(edit):
        return ask(
            server,
            "POST",
            f"{game}/edits",
            json.dumps([edit | {"sheet": sheet}]),
            Content_Type="application/json",
        ).status

    with ThreadPoolExecutor(6) as phones:
        assert set(phones.map(send, edits)) == {200}
    assert send({"op": "track", "at": "C2", "piece": "N-S"}) == 400
    server.kill()
    assert steamrollers.score(server.folder)[0].score.total == 23


def test_two_servers_on_one_folder_lose_no_tap(server):
    second = type(server)(server.folder)
    game = post_for_address(server.start(), "/games")
    sheet = post_for_address(server, f"{game}/sheets").rpartition("/")[2]
    body = json.dumps([{"op": "count", "sheet": sheet, "name": "bonus", "by": 1}])

    def tap(either):
        return ask(either, "POST", f"{game}/edits", body, Content_Type="application/json").status

    try:
        with ThreadPoolExecutor(6) as phones:
            assert set(phones.map(tap, [server, second.start()] * 50)) == {200}
    finally:
        second.kill()
    assert steamrollers.read_sheet(server.folder).bonus == 100


def test_only_requests_with_the_key_from_our_own_pages_get_anything(server):
    home = urlsplit(server.start("--lan").url).path
    assert ask(server, "GET", home).status == 200
    for path in ("/", "/static/app.css", f"/{'x' * 22}/", "/games"):
        assert ask(server, "GET", path).status == 403
    for headers in (
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site"},
    ):
        assert ask(server, "POST", f"{home}games", **headers).status == 403
    assert [path.name for path in server.folder.iterdir()] == [".steamrollers"]


def test_refusals(server):
    game = post_for_address(server.start(), "/games")
    assert ask(server, "POST", f"{game}/photos", Content_Length="300000000").status == 413  # with no byte sent
    assert ask(server, "GET", "/", Host="other.example").status == 403
    assert ask(server, "GET", "/pad.pdf?map=examples/files/valley.toml").status == 400
    done = run("serve", "--port", server.port, "--save", server.folder)
    assert done.returncode == 1
    assert "already in use" in done.stderr


@pytest.mark.parametrize(
    ("edit", "where"),
    [
        ({"op": "track", "at": "a1", "piece": "N-S"}, "A1"),
        ({"op": "barrier", "edge": "A2-A1", "on": True}, "A1-A2"),
        ({"op": "engine", "die": 2, "on": True}, "engine"),
        ({"op": "count", "name": "bonus", "by": -1}, "bonus"),
    ],
)
def test_an_edit_settles_only_its_own_doubt_and_undoes_exactly(edit, where):
    other = {"where": "engine", "why": "Engine box 5 is unclear."}
    before = parse_sheet({"doubts": [other, {"where": where, "why": "Engine box 2 is unclear."}]})
    sheet, undo, _ = apply_edit(before, edit)
    assert sheet.doubts == before.doubts[:1]
    for step in undo:
        sheet = apply_edit(sheet, step).sheet
    assert sheet == before


def test_confirming_a_later_place_of_a_doubt_is_saved(server):
    file = write_sheet(
        server.folder / "night/ann.json", doubts=[{"where": "B2", "why": "Glare.", "also": ["B3"]}]
    )
    (game,) = Store(server.folder).games()
    edit = {"op": "track", "sheet": game.entries[0].id, "at": "B3", "piece": ""}
    reply = ask(
        server.start(), "POST", f"/games/{game.id}/edits", json.dumps([edit]), Content_Type="application/json"
    )
    assert reply.status == 200
    assert [doubt.also for doubt in load_sheet(file).doubts] == [()]


SOUND_EDITS = [
    {"op": "track", "at": "B3", "piece": "NE-SW"},
    {"op": "track", "at": "B2", "piece": ""},
    {"op": "barrier", "edge": "A1-A2", "on": True},
    {"op": "engine", "die": 4, "on": False},
    {"op": "count", "name": "penalty", "by": -5},
    {"op": "player", "name": "Ann"},
    {"op": "doubt", "where": "A1", "why": "Smudged."},
]


def test_any_edit_is_refused_or_can_be_undone():
    before, outcomes = load_sheet(RULES_22), Counter()

    @given(st.sampled_from(SOUND_EDITS), st.data())
    def check(edit, data):
        spoilt = data.draw(st.dictionaries(st.sampled_from([*edit, "other"]), json_values, max_size=1))
        try:
            sheet, undo, _ = apply_edit(before, edit | spoilt)
        except SteamrollersError:
            outcomes["refused"] += 1
            return
        outcomes["applied"] += 1
        assert parse_sheet(sheet_to_data(sheet)) == sheet
        for step in undo:
            sheet = apply_edit(sheet, step).sheet
        assert sheet == before

    check()
    assert min(outcomes["applied"], outcomes["refused"]) >= 10


def test_scripts_are_served_as_scripts_whatever_the_system_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    client = create_app(Store(tmp_path), SerialExecutor()).test_client()
    assert client.get("/static/live.js").mimetype == "text/javascript"
