"""Whole evenings, at random: nothing confirmed is lost, and no paper counts twice."""

from collections import Counter
from itertools import count
from random import Random

import pytest

import steamrollers
from tests.papers import drawn, fill, owner, photo, tablecloth
from tests.phones import Table

PLAYERS = ("ann", "bob", "cy")
EVENINGS, STEPS = 16, 60
FRESH = {"bonus": 0, "player": ""}


def corrections(sheet):
    return {"bonus": sheet.bonus, "player": sheet.player or ""}


class Evening:
    """`expected` holds the corrections of each player who counts, and `binned` those of each removed sheet."""

    def __init__(self, folder, seed, seen):
        self.choose = Random(seed).choice
        self.inbox, self.root, self.seen = fill(folder / "night", ann=photo("ann")), folder / "saved", seen
        steamrollers.score(self.inbox, save=self.root)
        self.table, self.keys = Table(self.root), map(str, count())
        self.expected, self.binned, self.undos = {"ann": FRESH}, {}, ([], [])

    def possible_steps(self):
        steps = [self.upload, self.upload, self.upload_in_vain, self.restart, self.save]
        steps += [self.correct] * 3 + [self.retake, self.remove] if self.expected else []
        return steps + [self.restore] * bool(self.binned) + [self.undo] * 3 * any(self.undos)

    def id_of(self, player):
        return next(entry.id for entry in self.table.game.entries if owner(entry.result.sheet) == player)

    def request(self, send, **changes):
        """Which must be confirmed. `changes` gives each player's corrections after it, or None if removed."""
        before, key = self.corrections_by_id(), next(self.keys)
        reply = send(key)
        assert reply.status_code == 200, reply.json
        if self.choose([True, False]):  # as after a lost reply
            assert send(key).json == reply.json
        if reply.json["did"] and reply.json["undo"]:
            steps = {player: (self.expected.get(player), now) for player, now in changes.items()}
            self.choose(self.undos).append((reply.json["undo"], steps))
        self.settle(before, changes)

    def corrections_by_id(self):
        return {self.id_of(player): (player, marks) for player, marks in self.expected.items()}

    def settle(self, before, changes):
        self.expected = {player: marks for player, marks in (self.expected | changes).items() if marks}
        counted = self.table.ids
        self.binned = {sheet: kept for sheet, kept in (self.binned | before).items() if sheet not in counted}

    def upload(self):
        who = self.choose([*zip(PLAYERS), ("ann", "bob")])
        content = photo(*who, take=self.choose([1, 2]) if len(who) == 1 else 1)
        added = {player: FRESH for player in who if player not in self.expected}
        self.request(lambda key: self.table.upload(content, key), **added)

    def upload_in_vain(self):
        assert self.table.upload(self.choose([photo("bob!"), tablecloth()])).status_code == 400

    def retake(self):
        player = self.choose(sorted(self.expected))
        content, sheet = photo(player, take=self.choose([1, 2])), self.id_of(player)
        self.seen["corrected retakes"] += self.expected[player] != FRESH
        self.request(lambda key: self.table.upload(content, key, replaces=sheet))

    def correct(self):
        player = self.choose(sorted(self.expected))
        marks, by = self.expected[player], self.choose([1, 2, 3])
        if self.choose([True, False]):
            edit, change = (
                {"op": "player", "name": player * by, "was": marks["player"]},
                {"player": player * by},
            )
        else:
            edit, change = {"op": "count", "name": "bonus", "by": by}, {"bonus": marks["bonus"] + by}
        edit["sheet"] = self.id_of(player)
        self.request(lambda key: self.table.send([edit], key), **{player: marks | change})

    def remove(self):
        player = self.choose(sorted(self.expected))
        edit = {"op": "remove", "sheet": self.id_of(player)}
        self.request(lambda key: self.table.send([edit], key), **{player: None})

    def restore(self):
        sheet, before = self.choose(list(self.binned)), self.corrections_by_id()
        player, marks = self.binned[sheet]
        self.table.edit("restore", sheet)
        self.seen["restores"] += 1
        self.settle(before, {player: marks})

    def undo(self):
        """It may stop. If it does not, it takes back only what this phone did."""
        edits, steps = self.choose([phone for phone in self.undos if phone]).pop()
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

    def restart(self):
        self.table.restart()

    def save(self):
        """Ann's first photo stays in the folder. The others' come, and are replaced."""
        player, changes, before = self.choose(PLAYERS), {}, self.corrections_by_id()
        removed = {who for who, _ in self.binned.values()} - set(self.expected)
        if player not in {"ann", *removed}:
            fill(self.inbox, **{player: photo(player, take=self.choose([1, 2]))})
            changes[player] = self.expected.get(player, FRESH)
        assert not steamrollers.score(self.inbox, save=self.root).write_errors
        self.seen["saves after a removal"] += bool(self.binned)
        self.settle(before, changes)

    def each_paper_counts_once_with_all_that_was_confirmed(self):
        assert len(self.table.store.games()) == 1
        sheets = self.table.sheets
        assert sorted(map(owner, sheets)) == sorted(self.expected)
        for sheet in sheets:
            assert corrections(sheet) == self.expected[owner(sheet)]
            assert sheet.tracks == drawn(owner(sheet)).tracks

    def each_removed_sheet_is_kept_as_it_was(self):
        kept = {entry.id: entry.result.sheet for entry in self.table.game.removed}
        for sheet_id, (_, marks) in self.binned.items():
            assert corrections(kept[sheet_id]) == marks


@pytest.mark.timeout(600)  # it opens many thousands of files, which is slow on Windows
@pytest.mark.usefixtures("quick_reader")
def test_nothing_confirmed_is_lost_and_no_paper_counts_twice(tmp_path):
    seen = Counter()
    for seed in range(EVENINGS):
        evening = Evening(tmp_path / str(seed), seed, seen)
        for _ in range(STEPS):
            step = evening.choose(evening.possible_steps())
            print(seed, step.__name__)
            step()
            evening.each_paper_counts_once_with_all_that_was_confirmed()
            evening.each_removed_sheet_is_kept_as_it_was()
    for event in ("undone", "not undone", "restores", "corrected retakes", "saves after a removal"):
        assert seen[event] >= 10, seen
