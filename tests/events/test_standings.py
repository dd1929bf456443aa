"""With typed sheets, whose totals are their deliveries."""

import csv
import io
import json
from dataclasses import astuple

import pytest

import steamrollers
from steamrollers import Sheet, SteamrollersError
from steamrollers.scorer.standings import similar_names
from tests.helpers import run, write_sheet
from tests.tournaments import ELEVEN, blanks_of


def sheet(player, total, round_number=1, table=1, seat=1, event_id="k3x9"):
    """Its ticket has only the keys that are needed."""
    ticket = {"event": "Cup", "id": event_id, "round": round_number, "table": table, "seat": seat}
    return {"player": player, "deliveries": total, "ticket": ticket}


def game(round_number, table=1, event_id="k3x9", **totals):
    return [sheet(*entry, round_number, table, seat, event_id) for seat, entry in enumerate(totals.items(), 1)]


TWO_ROUNDS = [
    *game(1, 1, Ann=10, Bob=9),
    *game(1, 2, Cy=30, Dee=31),
    *game(2, 1, Ann=10, Cy=9),
    *game(2, 2, Bob=30, Dee=8),
]


def filed(folder, sheets):
    for number, keys in enumerate(sheets):
        write_sheet(folder / f"{number}.json", **keys)
    return folder


def table_of(path, delimiter=","):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig")), delimiter=delimiter))


def test_players_are_placed_by_wins_and_then_by_points():
    results = steamrollers.score(*reversed(TWO_ROUNDS))
    assert [(p["place"], p["player"], p["wins"], p["rounds"]) for p in results.to_data()["players"]] == [
        (1, "Ann", 2, [10, 10]),
        (2, "Bob", 1, [9, 30]),
        (2, "Dee", 1, [31, 8]),
        (4, "Cy", 0, [30, 9]),
    ]
    assert astuple(results.players[0])[:6] == ("Ann", 2, 2, 20, False, 1)
    assert [game.name for game in results.games][:2] == ["Cup, round 1, table 1", "Cup, round 1, table 2"]
    assert results.warnings == []


def test_two_events_of_one_name_and_other_sheets_never_mix():
    other = game(1, event_id="zzzz", Ann=1, Bob=2)
    results = steamrollers.score(*game(1, Ann=5, Bob=4), *other, {"player": "Ann", "deliveries": 50})
    assert [game.name for game in results.games] == [
        "(in memory)",
        "Cup (k3x9), round 1, table 1",
        "Cup (zzzz), round 1, table 1",
    ]
    assert [(row.player, row.place, row.total) for row in results.players] == [
        ("Ann", 1, 5),
        ("Bob", 2, 4),
        ("Bob", 1, 2),
        ("Ann", 2, 1),
        ("Ann", 1, 50),
    ]


def test_bare_tickets_tell_whose_sheet_is_missing_from_the_other_rounds():
    results = steamrollers.score(*TWO_ROUNDS[:-1])
    assert results.warnings == ["Cup, round 2, table 2: Dee's sheet is missing (seat 2)."]
    assert [game.provisional for game in results.games] == [False, False, False, True]
    assert {row.player: row.rounds for row in results.players if row.provisional} == {
        "Bob": (9, 30),
        "Dee": (31, None),
    }


def test_printed_tickets_tell_each_missing_sheet_table_and_round(tmp_path):
    blanks = blanks_of(tmp_path, roster=ELEVEN, rounds=3, seed=1)
    first, second = blanks[:11], blanks[11:22]
    results = steamrollers.score(*first, *second[1:7])
    assert [game.to_data()["missing"] for game in results.games] == [
        *[[]] * 3,
        [{"seat": 1, "player": second[0]["player"]}],
        [{"seat": 4, "player": second[7]["player"]}],
    ]
    silent, absent, to_come = results.to_data()["events"][0]["warnings"]
    assert "all the sheets of table 3 are missing" in silent
    assert {name for name in ELEVEN if name in absent} == {blank["player"] for blank in second[8:]}
    assert to_come == "Round 3 has no sheets yet."
    assert results.exit_status == 0
    assert "table 3: The sheet of seat 3 is missing" in steamrollers.score(*first[:-1]).warnings[0]


def test_one_players_tickets_under_two_names_get_a_warning(tmp_path):
    blanks = blanks_of(tmp_path, roster=["Ann", "Bob"], rounds=2)
    next(blank for blank in blanks if blank["player"] == "Bob")["player"] = "Robert"
    (warning,) = steamrollers.score(*blanks).warnings
    assert "Bob and Robert have one player's tickets" in warning


def test_typed_sheets_are_never_duplicates():
    results = steamrollers.score(*game(1, Ann=5, Bob=4), sheet("Ann", 5))
    assert [result.duplicate_of for result in results] == [None] * 3
    assert results.games[0].provisional
    assert "Several sheets have Ann's ticket" in results.warnings[0]
    assert results.players[0].rounds == (5,)


def test_typed_names_that_differ_by_a_letter_get_a_warning(tmp_path):
    for folder, names in {"1": ["Anne", "Jon", "Jan"], "2": ["Ann", "Bob"]}.items():
        filed(tmp_path / folder, [{"player": name} for name in names])
    (warning,) = steamrollers.score(tmp_path).warnings
    assert warning.startswith("Ann and Anne differ by a letter")
    names = ["Zoe", "Zoë", "Brian", "Brain", "Al", "Ali", "A", "B", "Player 1", "Player 2", "Carl", "Clara"]
    assert [*similar_names(names)] == [("Zoe", "Zoë"), ("Brian", "Brain"), ("Al", "Ali")]


def test_like_names_on_a_roster_get_none(tmp_path):
    blanks = blanks_of(tmp_path, roster=["Ann", "Anne"], rounds=2)
    kept = [blank for blank in blanks if (blank["player"] == "Ann") == (blank["ticket"]["round"] == 1)]
    assert not any("by a letter" in warning for warning in steamrollers.score(*kept).warnings)


def test_the_terminal_leads_with_what_needs_attention_and_ends_with_the_standings(tmp_path):
    filed(tmp_path, TWO_ROUNDS[:-1])
    (tmp_path / "bad.json").write_text("{")
    lines = run("score", tmp_path).stdout.splitlines()
    assert lines[0] == "Needs attention"
    assert "bad.json: failed" in lines[1]
    assert "Dee's sheet is missing" in lines[3]
    assert "  Round 1, table 2: Dee 31, Cy 30" in lines
    assert [line.split() for line in (lines[-5], lines[-4], lines[-2])] == [
        ["Place", "Wins", "Total", "R1", "R2", "Player"],
        ["1.", "2", "20", "10", "10", "Ann"],
        ["3.", "1", "31", "31", "-", "Dee", "(provisional)"],
    ]
    detailed = run("score", tmp_path, "--details").stdout
    assert ("Deliveries" in "".join(lines), detailed.count("Deliveries")) == (False, 7)
    assert detailed.splitlines()[-5:] == lines[-5:]


def test_a_tie_break_is_explained_only_where_it_decides():
    shared, broken = [{"deliveries": 5}] * 2, [{"deliveries": 5, "engine": [1]}, {"deliveries": 5}]
    counts = [len(steamrollers.score(*sheets).games[0].tie_breaks) for sheets in (shared, broken, broken * 3)]
    assert counts == [0, 1, 0]


@pytest.mark.parametrize("separator", ["comma", "semicolon"])
def test_the_standings_as_csv_hold_no_formula_however_they_are_split(tmp_path, separator):
    names = {"Ann;=1+1": 9, "=Bob,@x": 8, "Cy\n-2": 7}
    folder, players, sheets = filed(tmp_path / "in", game(1, **names)), tmp_path / "p.csv", tmp_path / "s.csv"
    for _ in range(2):  # it replaces its own output
        done = run("score", folder, "--players-csv", players, "--csv", sheets, "--csv-separator", separator)
        assert done.returncode == 0
    header, first, *_ = table_of(players, ";" if separator == "semicolon" else ",")
    assert dict(zip(header, first, strict=True)) == {
        "place": "1",
        "player": "Ann;=1+1" if separator == "semicolon" else "Ann;'=1+1",
        "wins": "1",
        "total": "9",
        "games": "1",
        "provisional": "no",
        "event": "Cup",
        "event_id": "k3x9",
        "round_1": "9",
        "place_points": "5",
        "best": "9",
        "mean": "9",
    }
    for path in (players, sheets):
        cells = [cell for delimiter in ",;" for row in table_of(path, delimiter) for cell in row]
        is_split_wrongly = [cell for cell in cells if cell.startswith(("=", "@", "-2"))]
        assert is_split_wrongly == []


def test_the_standings_never_replace_the_roster(tmp_path):
    (tmp_path / "players.csv").write_text("Ann\nBob\n")
    with pytest.raises(SteamrollersError, match="would be lost"):
        steamrollers.score(*TWO_ROUNDS, players_csv=tmp_path / "players.csv")


def test_the_report_begins_with_the_standings(tmp_path):
    steamrollers.score(*TWO_ROUNDS[:-2], sheet("<b>Eve", 1, 2, 2, 1), report=tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text("utf-8")
    assert (
        html.index("Standings of Cup")
        < html.index("Bob and Dee have no sheet")
        < html.index("Cup, round 1, table 1")
    )
    assert "<b>Eve" not in html


def test_a_ticket_in_a_sheet_file_is_checked_and_kept():
    keys = sheet("Ann", 3)
    assert json.loads(json.dumps(Sheet.from_data(keys).to_data()))["ticket"] == keys["ticket"]
    with pytest.raises(
        SteamrollersError, match=r"(?s)ticket, id: expected text.*ticket, round: .*ticket, seat: "
    ):
        Sheet.from_data({"ticket": {"event": "Cup", "round": 0, "table": 1}})
