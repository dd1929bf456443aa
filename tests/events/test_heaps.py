"""With photos."""

import json
from collections import Counter
from random import Random

import pytest

import steamrollers
from steamrollers.scorer.score import score
from steamrollers.scorer.standings import ranks
from steamrollers.store.catalogue import Store
from tests.helpers import marks, run, write_sheet
from tests.papers import fill, photo
from tests.tournaments import ELEVEN, by_table, designs_in, photo_of, played, small_event


def test_eleven_players_three_rounds_and_one_shuffled_heap(tmp_path):
    (tmp_path / "players.csv").write_text("\n".join(ELEVEN), "utf-8")
    options = "--roster players.csv --rounds 3 --difficulty medium --seed 4 -o night.pdf"
    assert run("print", *options.split(), cwd=tmp_path).returncode == 0
    designs = designs_in((tmp_path / "night.pdf").read_bytes())
    lost, rng = designs[17], Random(1)
    heap = rng.sample([design for design in designs if design != lost], 32)
    photos = [photo_of(*heap[start : start + 4]) for start in range(0, 28, 4)] + [*map(photo_of, heap[28:])]
    photos += [photos[-1], photo_of(heap[0], take=2), photo_of(heap[5], heap[30], take=2)]
    rng.shuffle(photos)
    for number, content in enumerate(photos):
        fill(tmp_path / "photos" / f"phone {number % 3}", **{f"IMG_{number // 3}": content})

    data = json.loads(run("score", "photos", "--json", cwd=tmp_path).stdout)

    wins, rounds = Counter(), {name: [None] * 3 for name in ELEVEN}
    for (number, _), table in by_table(designs).items():
        sheets = [played(design) for design in table if design != lost]
        for sheet, rank in zip(sheets, ranks(sheets), strict=True):
            wins[sheet.player] += rank == 1
            rounds[sheet.player][number - 1] = score(sheet).total
    merit = {name: (wins[name], sum(filter(None, rounds[name]))) for name in ELEVEN}
    assert {row["player"]: (row["place"], row["wins"], row["rounds"]) for row in data["players"]} == {
        name: (1 + sum(other > merit[name] for other in merit.values()), wins[name], rounds[name])
        for name in ELEVEN
    }
    assert (len(data["results"]), sum(bool(result["duplicate_of"]) for result in data["results"])) == (36, 4)
    (waiting,) = (game for game in data["games"] if game["missing"])
    assert (len(data["games"]), waiting["provisional"]) == (9, True)
    assert waiting["game"] == f"Tournament, round 2, table {lost.ticket.table}"
    assert waiting["warnings"] == [f"{lost.player}'s sheet is missing (seat {lost.ticket.seat})."]


@pytest.mark.usefixtures("quick_reader")
class TestWithOneTable:
    @pytest.fixture
    def pair(self):
        return small_event()[1, 2]

    def test_an_unused_sheet_is_no_player_and_gives_way_to_its_played_self(self, pair):
        first, second = pair
        results = steamrollers.score(photo_of(first), photo_of(second, game=None))
        assert [(result.unused, result.rank) for result in results] == [(False, 1), (True, 2)]
        assert [row.player for row in results.players] == [first.player]
        assert f"{second.player}'s sheet is unused" in results.warnings[0]
        results = steamrollers.score(photo_of(first), photo_of(second, game=None), photo_of(second))
        assert (results[1].duplicate_of.source, results.games[0].warnings) == ("input 3", ())

    def test_one_ticket_on_two_papers_counts_once_and_is_not_decided(self, pair, tmp_path):
        results = steamrollers.score(*map(photo_of, pair), photo_of(pair[0], game=1))
        assert len(results.games[0].standings) == 2
        assert results.games[0].provisional
        assert "different sheets with one ticket" in results.warnings[0]
        saved = steamrollers.score(*map(photo_of, pair), photo_of(pair[0], game=1), save=tmp_path)
        assert "Several sheets have" in saved.warnings[0]
        assert saved.warnings == steamrollers.score(tmp_path).warnings
        assert [row.games for row in saved.players] == [1, 1]

    def test_a_sheet_file_stands_for_the_photo_with_its_ticket(self, pair, tmp_path):
        fill(tmp_path, one=photo_of(pair[0]))
        write_sheet(tmp_path / "typed.json", **played(pair[0]).to_data() | {"bonus": 15})
        scanned, typed = steamrollers.score(tmp_path)
        assert (scanned.duplicate_of, typed.duplicate_of) == (typed.origin, None)

    def test_saving_files_each_sheet_once_under_its_table(self, pair, tmp_path):
        heap, saved, other = tmp_path / "heap", tmp_path / "saved", small_event()[2, 2][0]
        fill(heap / "a", IMG=photo_of(pair[0]), again=photo_of(pair[0], take=2))
        fill(heap / "b", IMG=photo_of(other))
        steamrollers.score(heap, save=saved)
        (saved / f"Cup ({other.ticket.id})" / "round 1 table 2").rename(saved / "moved")
        fill(heap / "c", IMG=photo_of(pair[1]))
        for inputs in (heap, heap, saved):
            results = steamrollers.score(inputs, save=saved)
            assert (results.notes, results.write_errors) == ([], [])
        again = steamrollers.score(saved)
        assert {r.ticket: marks(r.sheet) for r in again} == {d.ticket: played(d) for d in (*pair, other)}
        assert len(again) == 3
        assert again.players == steamrollers.score(heap).players
        assert len(Store(saved).games()) == 2


@pytest.mark.usefixtures("quick_reader")
def test_the_same_paper_in_two_games_gets_a_warning_and_a_copycat_none(tmp_path):
    fill(tmp_path / "1", ann=photo("ann"), bob=photo("bob"))
    fill(tmp_path / "2", again=photo("ann", take=2), cy=photo("cy"))
    fill(tmp_path / "3", copycat=photo("copycat"))
    results = steamrollers.score(tmp_path)
    assert [len(game.warnings) for game in results.games] == [1, 1, 0]
    assert "again.jpg is the same piece of paper as" in results.games[1].warnings[0]
    assert not any(result.duplicate_of for result in results)


@pytest.mark.usefixtures("quick_reader")
def test_an_unused_sheet_without_a_ticket_is_no_player_even_when_saved(tmp_path):
    fill(tmp_path / "in", ann=photo("ann"), spare=photo("nobody"))
    write_sheet(tmp_path / "in" / "typed.json", deliveries=0)
    for results in (
        steamrollers.score(tmp_path / "in", save=tmp_path / "out"),
        steamrollers.score(tmp_path / "out"),
    ):
        assert [(result.unused, result.rank) for result in results] == [(False, 1), (True, 2), (False, 2)]
        assert [result.label.split(".")[0] for result in results.games[0].standings] == ["ann", "typed"]
