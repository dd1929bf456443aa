"""The players' pages, merging, playing again and sharing."""

import csv
import html
import io
import json
import re
from datetime import UTC, date, datetime
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pytest

import steamrollers
from steamrollers.model.season import player_id
from tests.helpers import CLASSIC, RULES_22, copy_folder
from tests.papers import photo
from tests.phones import Site
from tests.seasons import DOUBT, counted_by_hand, save_a_year, save_game

SHEET = json.loads(RULES_22.read_text("utf-8"))


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    root = tmp_path_factory.mktemp("year")
    games = save_a_year(root, seed=2)
    return Site(root), games


def address_of(site, folder):
    return next(f"/games/{game.id}" for game in site.store.games() if game.name == folder)


def merge(site, spelling, into):
    return site.client.post("/players/merge", data={"spelling": player_id(spelling), "into": into})


def games_played(root):
    """By the page and by `score`, which must agree."""
    text = Site(root).client.get("/players/standings.csv").text
    on_the_page = {row["player"]: int(row["games"]) for row in csv.DictReader(io.StringIO(text))}
    assert on_the_page == {row.player: row.games for row in steamrollers.score(root).season}
    return on_the_page


@pytest.mark.parametrize("rank_by", ["wins", "place-points", "total"])
def test_a_span_has_the_standings_that_are_counted_apart(year, rank_by):
    site, games = year
    first, last = games[5][0], games[-5][0]  # an evening, and a club night
    query = f"?rank_by={rank_by}&from={first}&to={last}"
    shown = site.words(f"/players{query}")
    for row in counted_by_hand([game for game in games if first <= game[0] <= last], rank_by):
        figures = f"{round(row['place_points' if rank_by == 'place-points' else 'wins'], 1):g} {row['total']}"
        assert (
            f"{row['place']} {row['player']}{' *' * row['provisional']} {figures} {row['games']} game" in shown
        )


def test_a_players_page_has_their_figures_and_marks_those_that_are_provisional(year):
    site, games = year
    (row,) = (row for row in counted_by_hand(games) if row["player"] == "Ann")
    duels = [(keys["Ann"], keys["Bob"], doubted) for _, doubted, keys in games if {"Ann", "Bob"} <= keys.keys()]
    ahead, behind = sum(ann > bob for ann, bob, _ in duels), sum(ann < bob for ann, bob, _ in duels)
    shown = site.words(f"/players/{player_id('ann')}")
    assert row["provisional"] and any(doubted for _, _, doubted in duels)
    assert f"Games {row['games']} * Wins {row['wins']} * Best {row['best']}" in shown
    assert f"Mean {round(row['mean'], 1):g} *" in shown
    assert f"Bob * {ahead} {len(duels) - ahead - behind} {behind}" in shown
    networks = [keys["Ann"][2] for _, _, keys in games if "Ann" in keys]
    assert f"Ann: {max(networks)} points" in shown
    assert f"Network&nbsp;{round(sum(networks) / len(networks), 1):g}" in shown
    assert "hollow dot" in shown and "* 0" not in site.words(f"/players/{player_id('ann')}?from=2030-01-01")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("from=2026-02-30", "no date"),
        ("rank_by=age", "place-points"),
    ],
)
def test_a_wrong_span_is_refused_with_its_remedy(year, query, words):
    reply = year[0].client.get(f"/players?{query}")
    assert reply.status_code == 400 and words in reply.json["error"]


def test_two_spellings_are_merged_without_touching_a_sheet_and_parted_again(tmp_path):
    root = tmp_path / "games"
    for n, name in enumerate(["Ann", "Anne", "Annie"]):
        save_game(root, str(n), f"2026-01-0{n + 1}T20:00:00", **{name: 10 + n, "Bob": 5})
    site, sheets = Site(root), {path: path.read_bytes() for path in root.glob("*/*.json")}
    assert "Are Anne and Ann one person?" in site.words("/players")
    merge(site, "Annie", "Anne")
    assert merge(site, "Anne", "Ann").location.startswith(f"/players/{player_id('Ann')}")
    save_game(root, "later", "2026-02-01T20:00:00", anne=1)
    assert games_played(root) == games_played(copy_folder(root, tmp_path / "copy")) == {"Ann": 4, "Bob": 3}
    assert not any("differ by a letter" in warning for warning in steamrollers.score(root).warnings)
    assert site.client.get("/?q=ann").text.count('class="card game"') == 4
    assert "Annie counts as Ann" in site.words(f"/players/{player_id('Anne')}")

    site.client.post("/players/unmerge", data={"spelling": player_id("Anne")})
    assert games_played(root) == {"Ann": 1, "Anne": 3, "Bob": 3}
    assert all(path.read_bytes() == content for path, content in sheets.items())


def test_two_who_sit_at_one_table_are_never_one_player(tmp_path):
    save_game(tmp_path, "1", "2026-01-01T20:00:00", Jon=3, Bob=2)
    save_game(tmp_path, "2", "2026-01-02T20:00:00", John=3)
    site = Site(tmp_path)
    assert "same game or tournament (1)" in merge(site, "Bob", "Jon").json["error"]
    merge(site, "Jon", "John")
    save_game(tmp_path, "3", "2026-01-03T20:00:00", John=3, Jon=2)
    assert games_played(tmp_path) == {"John": 3, "Jon": 1, "Bob": 1}


def test_nor_are_two_entrants_of_one_tournament(tmp_path):
    save_a_year(tmp_path, seed=3, games=0)
    for name in ("Maria", "Mario"):
        ticket = {"event": "Cup", "id": "k3x9", "round": 1, "table": 1 + (name == "Mario"), "seat": 1}
        save_game(tmp_path, name, "2026-01-01T20:00:00", **{name: {"ticket": ticket}})
    site = Site(tmp_path)
    assert "one person?" not in site.words("/players") and merge(site, "Mario", "Maria").status_code == 409
    assert player_id("Mario") not in site.client.get(f"/players/{player_id('Maria')}").text


def test_a_player_is_renamed_and_back(tmp_path):
    save_game(tmp_path, "1", "2026-01-01T20:00:00", sam=3)
    site, now = Site(tmp_path), "sam"
    for name in ("Sam", "Samuel", "SAM", "Sam Lee", "sam"):
        merge(site, now, now := name)
        assert games_played(tmp_path) == {name: 1}


def test_a_tournament_takes_a_new_date_as_a_whole_and_a_game_its_title_too(tmp_path):
    save_a_year(tmp_path, seed=3, games=0)
    site = Site(tmp_path)
    site.edit(address_of(site, "club 0/round 1 table 1"), "date", day="2025-05-28")
    assert "4 games count" in site.words("/players?from=2025-05-28&to=2025-05-28")
    site.edit(game := site.client.post("/games").location, "date", day="2025-12-17")
    assert "2025-12-17 game 1" in site.words(game) and str(date.today()) not in site.words(game)


def test_a_player_whose_sheet_is_awaited_is_provisional_on_their_own_page(tmp_path):
    for number, names in ((1, "AB"), (2, "A")):
        ticket = {"event": "Cup", "id": "k3x9", "round": number, "table": 1}
        sheets = {name: {"ticket": ticket | {"seat": seat}} for seat, name in enumerate(names, 1)}
        save_game(tmp_path, str(number), "2026-01-01T20:00:00", **sheets)
    shown = Site(tmp_path).words(f"/players/{player_id('B')}")
    assert "Games 1 *" in shown and "still awaits a sheet of B" in shown


def test_a_merged_name_leaves_its_tournament_as_it_was(tmp_path):
    save_a_year(tmp_path, seed=3, games=0)
    save_game(tmp_path, "at home", "2026-01-01T20:00:00", Gustav=3)
    before = steamrollers.score(tmp_path).to_data()
    merge(Site(tmp_path), "Gus", "Gustav")
    after = steamrollers.score(tmp_path).to_data()
    assert games_played(tmp_path)["Gustav"] == 7
    assert (after["events"], after["players"]) == (before["events"], before["players"])


def test_a_tournament_keeps_its_own_ranking_unless_a_run_asks_for_another(tmp_path):
    night, site = save_a_year(tmp_path, seed=3, games=0)[:4], Site(tmp_path)
    event = re.search(r'href="(/events/\w+)"[^>]*><span><small>Club night 1', site.client.get("/").text)[1]
    site.client.post(f"{event}/ranking", data={"rank_by": "place-points"})
    wanted = {way: [row["player"] for row in counted_by_hand(night, way)] for way in ("wins", "place-points")}
    assert wanted["wins"] != wanted["place-points"] and "by place points" in site.words(event)
    for asked, way in ((None, "place-points"), ("wins", "wins")):
        assert [row.player for row in steamrollers.score(tmp_path, rank_by=asked).players[:7]] == wanted[way]


def test_a_personal_best_is_announced_and_follows_the_games_date(tmp_path):
    save_game(tmp_path, "1", "2026-01-01T20:00:00", Ann=20, Bob=30)
    save_game(tmp_path, "2", "2026-01-08T20:00:00", Ann=21, Bob=30, Cy=40)
    site = Site(tmp_path)
    first, second = address_of(site, "1"), address_of(site, "2")
    assert re.findall(r"A personal best.*?\.", site.words(second)) == [
        "A personal best for Ann: 21, up from 20."
    ]
    undo = site.edit(second, "date", day="2025-12-24", was="2026-01-08")
    assert "personal best" not in site.words(first) + site.words(second)
    assert site.client.post(f"{second}/edits", json=undo).status_code == 200
    assert steamrollers.score(tmp_path).games[1].date == "2026-01-08T20:00:00"
    future = {"op": "date", "day": f"{date.today().year + 2}-01-01"}
    assert site.client.post(f"{second}/edits", json=[future]).status_code == 400


def test_playing_again_starts_one_game_with_the_same_people_and_their_kind_of_pad(tmp_path):
    hard = {"barriers": list(map(str, CLASSIC.tables["hard"][2]))}
    save_game(tmp_path, "1", "2026-01-01T20:00:00", Ann=hard, Bob=hard)
    save_game(tmp_path, "2", "2026-01-02T20:00:00", Cy=1)
    site = Site(tmp_path)
    (game,) = {site.client.post(f"{address_of(site, '1')}/again").location for _ in "12"}
    assert "/pad?players=2&amp;map=classic&amp;difficulty=hard" in site.client.get(game).text
    assert 'value="hard" checked' in site.client.get("/pad?players=2&difficulty=hard").text

    def offered():
        return re.findall(r'<button type="button" id="name-.*?>([^<>]*)</button>', site.client.get(game).text)

    sheets = [site.upload(photo(name), game).json["sheets"][0].rpartition("/")[2] for name in ("ann", "bob")]
    assert offered() == ["Ann", "Bob", "Cy"] * 2
    site.edit(game, "player", sheet=sheets[0], name="Bob")
    assert offered() == ["Ann", "Cy"]
    site.edit(game, "no_cards", on=True)
    assert site.client.post(f"{address_of(site, '1')}/again").location != game


def test_the_home_page_leads_with_the_game_that_is_going_on_and_the_last_results(year):
    site, _ = year
    site.client.post("/games", data={"title": "Tonight"})
    shown = site.words("/")
    order = [
        "Tonight",
        "Last results",
        "evening 39",
        "evening 37",
        "Start a game",
        "Print a pad",
        "Run a tournament",
    ]
    assert sorted(order, key=shown.index) == order and shown.count("evening 39") == 1


def shared(site, folder):
    game = address_of(site, folder)
    link = urlsplit(html.unescape(re.search(r'id="bg-stats" href="(.*?)"', site.client.get(game).text)[1]))
    assert (link.netloc, link.path) == ("app.bgstatsapp.com", "/createPlay.html")
    return ElementTree.fromstring(site.client.get(f"{game}/result.svg").data), json.loads(
        parse_qs(link.query)["data"][0]
    )


def test_what_is_shared_has_the_standings_the_networks_and_every_field(tmp_path):
    odd = '<b>"A&B" \x01\uffff+#'
    save_game(
        tmp_path, "1", "2026-07-01T20:30:00", Ann=SHEET | {"player": odd}, Bob={"written": {"total": 30}}, Cy=4
    )
    picture, play = shared(Site(tmp_path), "1")
    words = [text.text for text in picture.findall("{*}text")]
    assert words.index("Bob") < words.index("30") < words.index("22") and any(
        w.startswith('<b>"A&B"') for w in words
    )
    assert len(picture.findall(".//{*}use")) == 2 and "provisional" not in " ".join(words)
    assert list(play) == [
        "sourceName",
        "sourcePlayId",
        "playDate",
        "durationMin",
        "location",
        "board",
        "comments",
        "game",
        "players",
    ]
    assert play["playDate"] == f"{datetime(2026, 7, 1, 20, 30).astimezone(UTC):%Y-%m-%d %H:%M:%S}"
    assert (
        play["game"]["bggId"] == 182704 and len({each.pop("sourcePlayerId") for each in play["players"]}) == 3
    )
    assert play["players"][:2] == [
        {"name": name, "winner": rank == 1, "startPlayer": False, "score": total, "rank": rank, "role": ""}
        for rank, (name, total) in enumerate([("Bob", 30), (odd, 22)], 1)
    ]


def test_a_provisional_game_is_shared_as_such_and_no_photo_goes_with_it(tmp_path):
    save_game(tmp_path, "1", "2026-07-01T20:30:00", Ann=SHEET | {"player": "Ann", "doubts": [DOUBT]})
    site = Site(tmp_path)
    site.upload(photo("bob"), address_of(site, "1"))
    picture, play = shared(site, "1")
    assert "This result is provisional." in [text.text for text in picture.findall("{*}text")]
    assert len(picture.findall(".//{*}use")) == 2 and not picture.findall(".//{*}image")
    assert "provisional" in play["comments"] and not any(each["winner"] for each in play["players"])
