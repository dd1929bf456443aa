"""Whole evenings, at random: nothing confirmed is lost, and no paper counts twice."""

import shutil
from collections import Counter
from itertools import count

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

import steamrollers
from tests.papers import drawn, fill, owner, photo, tablecloth
from tests.phones import Table

PLAYERS = ("ann", "bob", "cy")
players, phones, takes = st.sampled_from(PLAYERS), st.sampled_from([0, 1]), st.sampled_from([1, 2])
FRESH = {"bonus": 0, "player": ""}


def corrections(sheet):
    return {"bonus": sheet.bonus, "player": sheet.player or ""}


class Evening(RuleBasedStateMachine):
    """`expected` holds the corrections of each player who counts, and `binned` those of each removed sheet."""

    def __init__(self, folder, seen):
        super().__init__()
        shutil.rmtree(folder, ignore_errors=True)
        self.inbox, self.root, self.seen = fill(folder / "night", ann=photo("ann")), folder / "saved", seen
        steamrollers.score(self.inbox, save=self.root)
        self.table, self.keys = Table(self.root), map(str, count())
        self.expected, self.binned, self.undos = {"ann": FRESH}, {}, ([], [])

    def id_of(self, player):
        return next(entry.id for entry in self.table.game.entries if owner(entry.result.sheet) == player)

    def request(self, phone, send, is_repeated, **changes):
        """Which must be confirmed. `changes` gives each player's corrections after it, or None if removed."""
        before, key = self.corrections_by_id(), next(self.keys)
        reply = send(key)
        assert reply.status_code == 200, reply.json
        if is_repeated:
            assert send(key).json == reply.json
        if reply.json["did"] and reply.json["undo"]:
            steps = {player: (self.expected.get(player), now) for player, now in changes.items()}
            self.undos[phone].append((reply.json["undo"], steps))
        self.settle(before, changes)

    def corrections_by_id(self):
        return {self.id_of(player): (player, marks) for player, marks in self.expected.items()}

    def settle(self, before, changes):
        self.expected = {player: marks for player, marks in (self.expected | changes).items() if marks}
        counted = self.table.ids
        self.binned = {sheet: kept for sheet, kept in (self.binned | before).items() if sheet not in counted}

    @rule(phone=phones, who=st.sampled_from([*zip(PLAYERS), ("ann", "bob")]), take=takes, again=st.booleans())
    def upload(self, phone, who, take, again):
        content = photo(*who, take=take if len(who) == 1 else 1)
        added = {player: FRESH for player in who if player not in self.expected}
        self.request(phone, lambda key: self.table.upload(content, key), again, **added)

    @rule(shows_a_sheet=st.booleans())
    def upload_in_vain(self, shows_a_sheet):
        assert self.table.upload(photo("bob!") if shows_a_sheet else tablecloth()).status_code == 400

    @precondition(lambda self: self.expected)
    @rule(phone=phones, data=st.data(), take=takes, again=st.booleans())
    def retake(self, phone, data, take, again):
        player = data.draw(st.sampled_from(sorted(self.expected)))
        content, sheet = photo(player, take=take), self.id_of(player)
        self.seen["corrected retakes"] += self.expected[player] != FRESH
        self.request(phone, lambda key: self.table.upload(content, key, replaces=sheet), again)

    @precondition(lambda self: self.expected)
    @rule(phone=phones, data=st.data(), by=st.integers(1, 3), is_name=st.booleans(), again=st.booleans())
    def correct(self, phone, data, by, is_name, again):
        player = data.draw(st.sampled_from(sorted(self.expected)))
        marks = self.expected[player]
        if is_name:
            edit, change = (
                {"op": "player", "name": player * by, "was": marks["player"]},
                {"player": player * by},
            )
        else:
            edit, change = {"op": "count", "name": "bonus", "by": by}, {"bonus": marks["bonus"] + by}
        edit["sheet"] = self.id_of(player)
        self.request(phone, lambda key: self.table.send([edit], key), again, **{player: marks | change})

    @precondition(lambda self: self.expected)
    @rule(phone=phones, data=st.data(), again=st.booleans())
    def remove(self, phone, data, again):
        player = data.draw(st.sampled_from(sorted(self.expected)))
        edit = {"op": "remove", "sheet": self.id_of(player)}
        self.request(phone, lambda key: self.table.send([edit], key), again, **{player: None})

    @precondition(lambda self: self.binned)
    @rule(data=st.data())
    def restore(self, data):
        sheet, before = data.draw(st.sampled_from(sorted(self.binned))), self.corrections_by_id()
        player, marks = self.binned[sheet]
        self.table.edit("restore", sheet)
        self.seen["restores"] += 1
        self.settle(before, {player: marks})

    @precondition(lambda self: any(self.undos))
    @rule(phone=phones)
    def undo(self, phone):
        """It may stop. If it does not, it takes back only what this phone did."""
        edits, steps = (self.undos[phone] or self.undos[1 - phone]).pop()
        before, reply = self.corrections_by_id(), self.table.send(edits)
        self.seen["undone" if reply.status_code == 200 else "not undone"] += 1
        if reply.status_code != 200:
            assert reply.status_code in (404, 409)
            return
        changes = {}
        for step in edits:
            if step["op"] == "restore" and step["sheet"] in self.binned:
                player, marks = self.binned[step["sheet"]]
                assert marks == self.expected.get(player, marks)
                changes[player] = marks
        for player, (then, after) in steps.items():
            now = self.expected.get(player)
            if then is None:
                assert now == after
                changes[player] = None
            elif after:
                mine = {key: then[key] for key in then if then[key] != after[key]}
                assert all(now[key] == after[key] for key in mine)
                changes[player] = now | mine
        self.settle(before, changes)

    @rule()
    def restart(self):
        self.table.restart()

    @rule(player=players, take=takes)
    def save(self, player, take):
        """Ann's first photo stays in the folder. The others' come, and are replaced."""
        changes, before = {}, self.corrections_by_id()
        removed = {who for who, _ in self.binned.values()} - set(self.expected)
        if player not in {"ann", *removed}:
            fill(self.inbox, **{player: photo(player, take=take)})
            changes[player] = self.expected.get(player, FRESH)
        assert not steamrollers.score(self.inbox, save=self.root).write_errors
        self.seen["saves after a removal"] += bool(self.binned)
        self.settle(before, changes)

    @invariant()
    def each_paper_counts_once_with_all_that_was_confirmed(self):
        assert len(self.table.store.games()) == 1
        sheets = self.table.sheets
        assert sorted(map(owner, sheets)) == sorted(self.expected)
        for sheet in sheets:
            assert corrections(sheet) == self.expected[owner(sheet)]
            assert sheet.tracks == drawn(owner(sheet)).tracks

    @invariant()
    def each_removed_sheet_is_kept_as_it_was(self):
        kept = {entry.id: entry.result.sheet for entry in self.table.game.removed}
        for sheet_id, (_, marks) in self.binned.items():
            assert corrections(kept[sheet_id]) == marks


@pytest.mark.usefixtures("quick_reader")
def test_nothing_confirmed_is_lost_and_no_paper_counts_twice(tmp_path):
    seen = Counter()
    size = settings(max_examples=30, stateful_step_count=30, phases=[Phase.generate])  # shrinking takes minutes
    run_state_machine_as_test(lambda: Evening(tmp_path / "evening", seen), settings=size)
    for event in ("undone", "not undone", "restores", "corrected retakes", "saves after a removal"):
        assert seen[event] >= 3, seen
