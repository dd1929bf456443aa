"""Tournaments that depart from their plan, with typed sheets whose totals are their deliveries."""

import csv
import io
import json
import re
from collections import Counter
from random import Random

import pypdfium2
import pytest

import steamrollers
from steamrollers.files.names import short_hash
from steamrollers.store.catalogue import Store
from steamrollers.store.events import saved_events
from tests.helpers import zipped
from tests.papers import fill, photo
from tests.phones import Site, table_name
from tests.tournaments import ELEVEN, blanks_of, photo_of, small_event

SEEDS = 10


class Night:
    """A tournament, printed on the page or by the command."""

    def __init__(self, folder, players=6, rounds=2, size=3, is_on_page=True, difficulty="easy"):
        folder.mkdir(exist_ok=True)
        self.site, self.names, self.url = Site(folder / "saved"), [*ELEVEN[:players]], None
        options = {"rounds": rounds, "players": size, "event": "Cup", "seed": 1, "difficulty": difficulty}
        blanks = blanks_of(folder, roster=self.names, **options)
        self.printed = {(blank["ticket"]["round"], blank["player"]): blank for blank in blanks}
        if is_on_page:
            self.url = self.site.client.post(
                "/events", data=options | {"roster": "\n".join(self.names)}
            ).location

    @property
    def event(self):
        (event,) = saved_events(self.site.root, self.site.store.listing())
        return event

    def at(self, number, table):
        """The names as printed."""
        return [
            name
            for (n, name), blank in self.printed.items()
            if (n, blank["ticket"]["table"]) == (number, table)
        ]

    def seating(self, number):
        attendance = self.event.league.attendance
        return {at[1]: [seat.player for seat in attendance.seats(at)] for at in attendance.tables(number)}

    def table(self, number, table):
        return self.site.table(self.url, number, table)

    def hand_in(self, number, name, total, to="", is_spare=False):
        """Gives the address of its game, and its id."""
        keys = ({"player": name} if is_spare else self.printed[number, name]) | {"deliveries": total}
        reply = self.site.upload(json.dumps(keys).encode(), to)
        assert reply.status_code == 200, reply.json
        self.url = self.url or f"/events/{self.event.id}"
        return reply.json["sheets"][0].split("/sheets/")

    def play(self, number, *but):
        for n, name in enumerate(self.names):
            if name not in but:
                self.hand_in(number, name, 10 + n)

    def plan(self, op, number, **fields):
        self.site.plan(self.url, op, number, **fields)

    @property
    def standings(self):
        """None unless they are final. The page, the folder and its ZIP must agree."""
        leagues = [self.event.league]
        leagues += [
            steamrollers.score(source).leagues[-1] for source in (self.site.root, zipped(self.site.root))
        ]
        assert all(
            (each.players, each.provisional) == (leagues[0].players, leagues[0].provisional) for each in leagues
        )
        return (
            None
            if leagues[0].provisional
            else {row.player: (row.wins, row.total) for row in leagues[0].players}
        )


@pytest.fixture(params=["the page", "the command"])
def night(request, tmp_path):
    return Night(tmp_path, rounds=1, is_on_page=request.param == "the page")


def test_a_sheet_that_is_added_at_another_table_is_asked_about_there_and_at_its_own(night):
    absent, mover, stayer = night.at(1, 1)
    night.play(1, absent, mover)
    one, two = night.table(1, 1), night.table(1, 2)
    night.site.edit(one, "absent", seat=1, on=True)
    _, sheet = night.hand_in(1, mover, 50, to=two)
    assert night.standings is None
    assert all(f"Where did {mover} play?" in night.site.words(game) for game in (one, two))
    undo = night.site.edit(two, "move", sheet=sheet, **{"from": table_name(night.url, 1, 1)})
    assert {name for name, (wins, _) in night.standings.items() if wins} == {mover, stayer}
    assert f"Did not play: {absent if night.event.record.printed else 'seat 1'}" in night.site.words(night.url)
    assert f"{stayer} is alone at this table" in night.site.words(night.url)
    assert night.site.client.post(f"{two}/edits", json=undo).status_code == 200
    assert night.standings is None


def test_a_spare_in_the_name_of_someone_who_has_a_sheet_is_a_question(night):
    night.play(1)
    twice = night.at(1, 1)[0]
    game, sheet = night.hand_in(1, twice, 50, night.table(1, 2), is_spare=True)
    assert night.standings is None
    assert all(f"Which is {twice}’s sheet" in night.site.words(night.table(1, n)) for n in (1, 2))
    assert max(row.wins for row in night.event.league.players) == 1
    night.site.edit(game, "player", sheet=sheet, name="Zed")
    assert night.standings["Zed"] == (1, 50)
    rows = csv.DictReader(io.StringIO(night.site.client.get(f"{night.url}/results.csv").text))
    assert [(r["event"], r["round"], r["table"], r["seat"]) for r in rows if r["player"] == "Zed"] == [
        ("Cup", "1", "2", "")
    ]


def test_a_table_where_nobody_plays_closes_until_a_sheet_comes_after_all(night):
    night.play(1, *night.at(1, 2))
    assert night.standings is None
    night.site.edit(night.table(1, 2), "unplayed", on=True)
    assert (len(night.standings), "Nobody played here" in night.site.words(night.url)) == (3, True)
    night.hand_in(1, night.at(1, 2)[0], 5)
    assert night.standings is None


@pytest.mark.usefixtures("quick_reader")
def test_unused_sheets_close_their_table_from_the_command_line_but_no_last_round(tmp_path):
    sheets = {"played": small_event()[1, 1], "unused": small_event()[1, 2]}
    photos = {
        f"{kind} {d.player}": photo_of(d, game=None if kind == "unused" else 0)
        for kind in sheets
        for d in sheets[kind]
    }
    backs = {f"back {d.player}": photo_of(d, game=None) for table in (1, 2) for d in small_event()[2, table]}
    for results in (
        steamrollers.score(fill(tmp_path / "in", **photos, **backs), save=tmp_path / "out"),
        steamrollers.score(tmp_path / "out"),
    ):
        assert results.to_data()["events"][0]["warnings"] == ["Round 2 has no sheets yet."]
        assert not any(row.provisional for row in results.players)


def test_a_latecomer_on_anothers_sheet_gets_a_warning_only_until_they_are_added(tmp_path):
    night = Night(tmp_path, players=4, size=4)
    night.play(1)
    night.play(2, "Bob")
    game, sheet = night.hand_in(2, "Bob", 50)
    night.site.edit(game, "player", sheet=sheet, name="Zed")
    assert ("one player's tickets" in night.site.words(night.url), night.standings) == (True, None)
    night.plan("add", 2, name="Zed")
    night.plan("withdraw", 2, name="Bob")
    again = night.site.client.post(f"{night.url}/plan", data={"op": "add", "round": 1, "name": "ann"})
    assert "Ann is playing already" in again.json["error"]
    assert (night.event.league.warnings, night.standings["Zed"], night.standings["Bob"]) == (
        [],
        (1, 50),
        (0, 11),
    )


def test_adding_and_withdrawing_move_nobody_in_the_round_under_way_and_even_out_the_later(tmp_path):
    night = Night(tmp_path, players=8, size=4)
    leavers = night.at(2, 1)[:2]
    before = night.seating(1)
    for name in leavers:
        night.plan("withdraw", 1, name=name)
    assert night.seating(1) == {
        n: [name for name in names if name not in leavers] for n, names in before.items()
    }
    assert [*map(len, night.seating(2).values())] == [3, 3]
    assert re.search(r"Round 2 Changed: \w+ sits at table 1\.", night.site.words(night.url))
    for name in ("Xi", "Yo", "Zed"):
        night.plan("add", 1, name=name)
    assert [sorted(map(len, night.seating(n).values())) for n in (1, 2)] == [[4, 5], [3, 3, 3]]


@pytest.mark.parametrize("is_on_page", [True, False])
def test_a_round_is_seated_by_the_standings_and_a_final_is_added(tmp_path, is_on_page):
    night = Night(tmp_path, is_on_page=is_on_page)
    night.play(1)
    best_first = [row.player for row in night.event.league.players]
    night.plan("reseat", 2, order="standings")
    assert night.seating(2) == {1: best_first[:3], 2: best_first[3:]}
    night.play(2)
    assert {frozenset(r.player for r in game.results) for game in night.event.league.games[2:]} == {
        frozenset(names) for names in night.seating(2).values()
    }
    assert (
        night.site.client.post(
            f"{night.url}/plan", data={"op": "reseat", "round": 2, "order": "final"}
        ).status_code
        == 409
    )
    before = night.standings
    night.plan("reseat", 3, order="final")
    assert (night.standings, night.seating(3)) == (None, {1: [*before][:3]})
    night.plan("reseat", 3, order="nobody")
    assert night.standings == before


@pytest.mark.parametrize("is_on_page", [True, False])
def test_spares_have_their_rounds_barriers_and_a_mismatch_shows_in_the_standings(tmp_path, is_on_page):
    night = Night(tmp_path, is_on_page=is_on_page, difficulty="hard")
    night.hand_in(1, "Ann", 5)
    if not is_on_page:
        assert "not known yet" in night.site.client.get(f"{night.url}/spares.pdf?round=2").json["error"]
        night.hand_in(2, "Ann", 5)
    for number in (1, 2):
        pdf = night.site.client.get(f"{night.url}/spares.pdf?round={number}&count=1.0").data
        assert f"Round {number} · spare" in pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range()
        assert steamrollers.read_sheet(pdf).to_data()["barriers"] == night.printed[number, "Ann"]["barriers"]
    night.hand_in(1, "Zed", 5, night.table(1, night.printed[1, "Ann"]["ticket"]["table"]), is_spare=True)
    assert "different barriers" in night.site.words(night.url).partition("Still open")[0]


def test_a_removed_table_is_marked_and_restored(night):
    night.play(1)
    before, late = night.standings, night.printed[1, night.at(1, 2)[0]]
    night.site.edit(night.table(1, 2), "remove_game", on=True)
    assert (night.standings, "Table 2 removed" in night.site.words(night.url)) == (None, True)
    assert "Tap Restore" in night.site.upload(json.dumps(late).encode()).json["error"]
    night.table(1, 2)
    assert night.standings == before


@pytest.mark.usefixtures("quick_reader")
def test_what_was_moved_stays_so_when_the_photos_are_saved_again(tmp_path):
    site, mover = Site(tmp_path / "saved"), small_event()[1, 1][0]
    heap = fill(tmp_path / "heap", mover=photo_of(mover), spare=photo("ann"))
    steamrollers.score(heap, save=site.root)
    (event,) = saved_events(site.root, (store := Store(site.root)).listing())
    for game in store.games():
        sheet = f"/games/{game.id}/sheets/{game.entries[0].id}"
        assert table_name(event.id, 1, 2) in site.client.get(sheet).text
        site.edit(f"/games/{game.id}", "move", sheet=game.entries[0].id, to=table_name(event.id, 1, 2))
    results = steamrollers.score(fill(heap, again=photo_of(mover, take=2)), save=site.root)
    assert [(game.table.table, len(game.standings)) for game in results.games] == [(2, 2)]
    assert all(result.jpeg.read_bytes() for result in steamrollers.score(site.root))


def test_a_sheet_of_someone_with_no_seat_is_a_question_and_a_latecomer_joins_no_final(tmp_path):
    night = Night(tmp_path)
    night.play(1)
    night.plan("reseat", 2, order="final")
    (finalists,) = night.seating(2).values()
    night.plan("add", 2, name="Zed")
    outsider = next(name for name in night.names if name not in finalists)
    night.play(2, *(name for name in night.names if name not in finalists))
    before, (game, sheet) = night.standings, night.hand_in(2, outsider, 99)
    assert (bool(before), night.standings, "sheet count here?" in night.site.words(game)) == (True, None, True)
    undo = night.site.edit(game, "move", sheet=sheet)
    assert night.standings[outsider][1] > 99
    night.site.client.post(f"{game}/edits", json=undo)
    assert night.standings is None
    night.site.edit(game, "remove", sheet=sheet)
    assert night.standings == before


def test_a_round_is_reseated_with_those_who_are_there_and_can_go_back_to_print(tmp_path):
    night = Night(tmp_path, rounds=3)
    printed = night.seating(2)
    night.play(1, "Fay")
    game, sheet = night.hand_in(1, "Fay", 50)
    night.site.edit(game, "player", sheet=sheet, name="Faye")
    night.plan("withdraw", 3, name="Ann")
    night.plan("add", 3, name="Zed")
    night.plan("reseat", 2, order="standings")
    assert (night.seating(2)[1][0], sorted(name for names in night.seating(2).values() for name in names)) == (
        "Fay",
        night.names,
    )
    night.plan("reseat", 2, order="nobody")
    night.plan("reseat", 2, order="as printed")
    night.plan("seat", 2, name="Bob", table=0)
    assert night.seating(2) == {n: [name for name in names if name != "Bob"] for n, names in printed.items()}
    assert "Bob sits out" in night.site.words(night.url)


def test_a_sheet_of_the_wrong_round_is_asked_about_where_its_player_is_awaited(tmp_path):
    night = Night(tmp_path)
    night.play(1, "Ann")
    here = night.table(1, night.printed[1, "Ann"]["ticket"]["table"])
    _, sheet = night.hand_in(2, "Ann", 50, here)
    assert "Where did Ann play?" in night.site.words(here)
    night.site.edit(
        here,
        "move",
        sheet=sheet,
        **{"from": table_name(night.url, 2, night.printed[2, "Ann"]["ticket"]["table"])},
    )
    assert (night.event.league.players[0].rounds, night.event.league.next_round) == ((50, None), 2)


def test_a_photo_of_a_whole_table_and_one_more_sheet_asks_where_that_was_played(tmp_path):
    site, guest = Site(tmp_path), small_event()[1, 1][0]
    assert site.upload(photo_of(*small_event()[1, 2], guest)).json["notes"] == [
        f"Say at which table {guest.player} played"
    ]


class Model:
    """Who really played where. The organiser tells the pages of each departure, in any of their ways."""

    def __init__(self, folder, seed, seen):
        self.rng, self.seen = Random(seed), seen
        self.night = Night(folder, self.rng.randint(5, 9), 3, self.rng.choice([3, 4]), self.rng.random() < 0.5)
        self.active, self.truth, self.totals = (
            [*self.night.names],
            {},
            iter(self.rng.sample(range(1, 200), 199)),
        )

    def happens(self, what, chance):
        is_so = self.rng.random() < chance
        self.seen[what] += is_so
        return is_so

    def change_the_plan(self, number):
        night = self.night
        if self.happens("leaver", 0.3) and len(self.active) > 4:
            night.plan(
                "withdraw",
                number,
                name=(name := self.rng.choice(night.event.league.attendance.players_in(number))),
            )
            self.active.remove(name)
        if self.happens("latecomer", 0.3):
            night.plan("add", number, name=(name := f"Late {number}"))
            self.active.append(name)
        if self.happens("reseating", 0.4):
            night.plan("reseat", number, order=self.rng.choice(["standings", "final", "new opponents"]))

    def seats(self, number):
        """Each player looks at the page, and sits where their sheet says if the page does not know."""
        plan = self.night.event.record.plan if self.night.url else None
        printed = {
            name: self.night.printed.get((number, name), {}).get("ticket", {}).get("table")
            for name in self.active
        }
        if plan and number in plan.reseated:
            printed = {}
        seats = {name: (plan and plan.table_of(number, name)) or printed.get(name) for name in self.active}
        return {name: table for name, table in seats.items() if table}

    def play(self, number):
        seats = self.seats(number)
        tables, empty = sorted(set(seats.values())), None
        if len(tables) > 1 and self.happens("empty table", 0.15):
            empty = tables.pop()
        jobs = []
        for n, (name, seat) in enumerate(seats.items()):
            if seat == empty or (n and self.happens("absence", 0.15)):
                continue
            table = self.rng.choice(tables) if self.happens("move", 0.2) else seat
            self.truth[number, name] = table, next(self.totals)
            jobs.append((name, seat))
        for name, seat in self.rng.sample(jobs, len(jobs)):
            assert not self.night.url or self.night.event.league.provisional
            self.hand_in(number, name, seat)

    def hand_in(self, number, name, seat):
        night, (table, total) = self.night, self.truth[number, name]
        is_known = night.url and (number, table) in night.event.league.attendance.tables(number)
        if is_known and ((number, name) not in night.printed or self.happens("spare", 0.15)):
            night.hand_in(number, name, total, night.table(number, table), is_spare=True)
        elif is_known and table != seat and self.happens("asked", 0.35):
            night.hand_in(number, name, total, night.table(number, table))
        elif is_known and table != seat and self.happens("announced", 0.5):
            night.plan("seat", number, name=name, table=table)
            night.hand_in(number, name, total)
        else:
            game, sheet = night.hand_in(number, name, total)
            if table != seat:
                night.site.edit(game, "move", sheet=sheet, to=table_name(night.url, number, table))
        if self.happens("duplicate", 0.1):
            other = self.rng.choice(night.event.league.attendance.tables(number))
            night.hand_in(number, name, 200, night.table(*other), is_spare=True)

    def answer_a_question(self):
        """As the pages put it, and truthfully. False if they ask none."""
        night, league = self.night, self.night.event.league
        questions = []
        for at in (at for at in league.schedule if at.round <= self.played):
            table = at.round, at.table
            questions += [
                (table, "absent", {"seat": s.number, "name": s.player, "on": True}) for s in at.missing
            ]
            for stray in (stray for stray in league.attendance.strays(table) if stray.table == table):
                to = table_name(night.url, at.round, self.truth[at.round, stray.name][0])
                questions.append((table, "move", {"sheet": short_hash(stray.origin.source), "to": to}))
            for rivals in league.rivals_at(at.game.table) if at.game else ():
                where, wrong = max(rivals, key=lambda rival: rival[1].score.total)
                questions.append((where[1:], "remove", {"sheet": short_hash(wrong.source)}))
        if questions:
            table, op, fields = self.rng.choice(questions)
            night.site.edit(night.table(*table), op, **fields)
        return bool(questions)

    def right_standings(self):
        wins, totals = Counter(), Counter()
        for (number, name), (table, total) in self.truth.items():
            wins[name] += total == max(
                t for (n, _), (at, t) in self.truth.items() if (n, at) == (number, table)
            )
            totals[name] += total
        return {name: (wins[name], totals[name]) for name in totals}

    def run(self):
        for self.played in (1, 2, 3):
            if self.played > 1:
                self.change_the_plan(self.played)
            self.play(self.played)
            while True:
                league = self.night.event.league
                final = {row.player: (row.wins, row.total) for row in league.players}
                assert league.provisional or final == self.right_standings()
                if not self.answer_a_question():
                    break
        assert self.night.standings == self.right_standings()


@pytest.mark.timeout(600)  # it opens many thousands of files, which is slow on Windows
def test_standings_are_never_final_and_wrong_and_can_always_be_made_final(tmp_path):
    seen = Counter()
    for seed in range(SEEDS):
        print("seed", seed)
        Model(tmp_path / str(seed), seed, seen).run()
    assert (len(seen), min(seen.values()) >= 3) == (10, True), seen
