"""Standings over all the games of a run, and each game's date."""

import csv
import io
import json

import pytest
from click.testing import CliRunner
from PIL import Image

import steamrollers
from steamrollers.cli.commands import cli
from steamrollers.model.season import Aliases
from tests.helpers import PHOTO_22, write_sheet
from tests.seasons import counted_by_hand, save_a_year, save_game


@pytest.fixture(scope="module")
def year(tmp_path_factory):
    root = tmp_path_factory.mktemp("year")
    return root, save_a_year(root, seed=1)


def rows_of(path, separator=","):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig")), delimiter=separator))


@pytest.mark.parametrize("rank_by", ["wins", "place-points", "total"])
def test_a_year_gives_the_season_that_is_counted_apart(year, rank_by):
    root, games = year
    data = json.loads(CliRunner().invoke(cli, ["score", str(root), "--json", "--rank-by", rank_by]).stdout)
    assert data["season"] == counted_by_hand(games, rank_by)
    assert sorted(game["date"][:10] for game in data["games"]) == sorted(str(day) for day, _, _ in games)
    first_night = [row for row in data["players"] if row["event"] == "Club night 1"]
    assert [(row["player"], row["place"]) for row in first_night] == [
        (row["player"], row["place"]) for row in counted_by_hand(games[-12:-8], rank_by)
    ]


def test_the_player_who_is_always_second_comes_last_only_by_wins(tmp_path):
    for name, total in (("Ann", 50), ("Bob", 46), ("Cy", 43)):
        save_game(tmp_path, name, "2026-03-01T20:00:00", **{name: total, "Di": 29})
    places = [steamrollers.score(tmp_path, rank_by=way).season for way in (None, "place-points", "total")]
    assert ["".join(row.player[0] for row in rows) for rows in places] == ["ABCD", "DABC", "DABC"]
    with pytest.raises(steamrollers.SteamrollersError, match="place-points"):
        steamrollers.score(tmp_path, rank_by="luck")


def test_shared_places_split_their_points_and_a_sheet_with_no_name_takes_its_share(tmp_path):
    for n in range(3):
        save_game(tmp_path, str(n), "", Ann=9, Bob=9, nobody={"player": None, "deliveries": 9}, Cy=4, Di=4)
    season = steamrollers.score(tmp_path, rank_by="place-points").season
    assert [(row.place, row.place_points) for row in season] == [(1, 10), (1, 10), (3, 1.5), (3, 1.5)]


def test_the_terminal_the_report_and_the_spreadsheet_show_the_season(year, tmp_path):
    (root, games), report, table = year, tmp_path / "report.html", tmp_path / "players.csv"
    words = [
        "score",
        root,
        "--rank-by",
        "total",
        "--report",
        report,
        "--players-csv",
        table,
        "--csv-separator",
        "semicolon",
    ]
    first = counted_by_hand(games, "total")[0]
    season = CliRunner().invoke(cli, list(map(str, words))).stdout.partition("\nSeason\n")[2].splitlines()
    assert season[1].split()[3:6] == [str(first[key]) for key in ("total", "games", "best")]
    assert f"best {first['best']} · mean {first['mean']:.1f}" in report.read_text("utf-8")
    means = {row["mean"] for row in rows_of(table, ";")}
    assert any("," in mean for mean in means) and not any("." in mean for mean in means)


def test_a_game_has_the_date_of_its_notes_its_photo_or_its_folder_and_else_none(tmp_path):
    save_game(tmp_path / "in", "saved", "2026-03-01T20:15:00", Ann=1)
    for folder in ("2026-04-05 Easter", "2026-13-45", "some evening"):
        write_sheet(tmp_path / "in" / folder / "a.json", deliveries=1)
    (tmp_path / "in/z").mkdir()
    (exif := Image.Exif()).get_ifd(0x8769)[0x9003] = "2026:05:06 21:00:00"
    Image.open(PHOTO_22).save(tmp_path / "in/z/a.jpg", exif=exif)
    results = steamrollers.score(tmp_path / "in", csv=tmp_path / "all.csv")
    dates = ["2026-04-05", None, "2026-03-01T20:15:00", None, "2026-05-06T21:00:00"]
    assert [game["date"] for game in results.to_data()["games"]] == dates
    assert [row["date"] or None for row in rows_of(tmp_path / "all.csv")] == dates
    assert steamrollers.score(tmp_path / "in", save=tmp_path / "out").games[0].date.startswith("2026-04-05T")


def test_merges_are_followed_to_their_end_even_in_a_circle():
    aliases = Aliases([("Annie", "Anne"), ("ANNE", "Ann"), ("Bo", "Bob"), ("Bob", "Bo"), ("Rob", "Bob")])
    assert [*map(aliases.name_for, ["annie", "Ann", "Bo", "Bob", "Rob", "Cy"])] == [
        "Ann",
        "Ann",
        "Bo",
        "Bo",
        "Bo",
        "Cy",
    ]
    assert aliases.spellings_of("ann") == ["ANNE", "Annie"]
