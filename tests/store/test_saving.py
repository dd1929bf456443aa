"""`score --save`, again and again, beside a user who corrects, removes, retakes and renames."""

import errno
import io
import json
import os
import shutil
from datetime import datetime

import pytest
from PIL import Image

import steamrollers
from steamrollers.batch.executor import SerialExecutor, WorkerKilledError
from steamrollers.model.duplicates import SIMILAR_INK
from steamrollers.scanner.compare import ink_likeness
from steamrollers.store.catalogue import Store
from tests.helpers import copy_folder, posix_only, write_sheet
from tests.papers import fill, owner, photo
from tests.phones import Table

pytestmark = pytest.mark.usefixtures("quick_reader")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def night(tmp_path, out, quick_reader):
    """Saved once already."""
    folder = fill(tmp_path / "night", a=photo("ann"), b=photo("bob"))
    assert not steamrollers.score(folder, save=out).warnings
    return folder


def players(folder):
    """Whose sheets each saved game counts."""
    games = steamrollers.score(folder).games
    return sorted(sorted(owner(r.sheet) if r.sheet else "failed" for r in game.results) for game in games)


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "lock"}


def correct(path, **keys):
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | keys))


def as_the_first_release_saved(folder):
    """It kept no notes, and only four keys of each file."""
    path = folder / ".steamrollers/saved"
    ledger = json.loads(path.read_text())
    for name, record in ledger["files"].items():
        ledger["files"][name] = {"place": "", "failed": False} | {
            key: record[key] for key in ("source", "digest", "failed") if key in record
        }
    path.write_text(json.dumps({"origin": ledger["origin"], "files": ledger["files"]}))
    (folder / ".steamrollers/game").unlink()


@pytest.fixture(params=["this release", "the first release"])
def either_release(request, night, out):
    if request.param == "the first release":
        as_the_first_release_saved(out / "night")


def test_saving_again_changes_no_byte(night, out):
    before = files(out)
    assert not steamrollers.score(night, save=out).warnings
    assert files(out) == before


@pytest.mark.parametrize("where", ["night", "feb/night"], ids=["a refilled inbox", "a namesake"])
def test_a_folder_with_none_of_the_photos_is_a_new_game(night, out, either_release, tmp_path, where):
    before = files(out)
    shutil.move(night, tmp_path / "january")
    for _ in range(2):
        notes = steamrollers.score(fill(tmp_path / where, a=photo("cy")), save=out).warnings
        assert players(out) == [["ann", "bob"], ["cy"]]
        assert before.items() <= files(out).items()
    assert not notes
    (note,) = steamrollers.score(fill(tmp_path / where, a=photo("copycat")), save=out).warnings
    assert "new game" in note


def test_a_folder_that_holds_one_photo_continues_under_any_name(night, out, tmp_path):
    (night / "a.jpg").rename(night / "ann.jpg")
    (night / "b.jpg").unlink()
    steamrollers.score(fill(night.rename(tmp_path / "friday"), c=photo("cy")), save=out)
    assert players(out) == [["ann", "bob", "cy"]]


def test_one_more_photo_of_the_folder_joins_its_game(night, out):
    steamrollers.score(fill(night, c=photo("cy")) / "c.jpg", save=out)
    assert players(out) == [["ann", "bob", "cy"]]


def test_a_broken_file_that_stays_in_the_inbox_continues_nothing(tmp_path, out):
    for player in ("ann", "bob"):
        steamrollers.score(fill(tmp_path / "inbox", a=photo(player), junk=b""), save=out)
    assert players(out) == [["ann", "failed"], ["bob", "failed"]]


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("how", ["removed", "deleted", "retaken", "renamed", "renamed and corrected"])
def test_a_sheet_stays_as_the_user_left_it(night, out, either_release, how, overwrite):
    table, saved = Table(out), out / "night"
    if how == "removed":
        table.edit("remove", table.ids[0])
    elif how == "deleted":
        (saved / "a.json").unlink()
    elif how == "retaken":
        table.upload(photo("ann", take=2), replaces=table.ids[0])
    else:
        (saved / "a.json").rename(saved / "Ann.json")
        if "corrected" in how:
            correct(saved / "Ann.json", bonus=3)
    before = sorted(path.name for path in saved.glob("*.json"))
    for _ in range(2):
        steamrollers.score(night, save=out, overwrite=overwrite)
        assert sorted(path.name for path in saved.glob("*.json")) == before
    assert len(players(out)) == 1


def test_a_renamed_sheet_keeps_its_picture(night, out):
    (out / "night/a.json").rename(out / "night/Ann.json")
    table = Table(out)
    table.edit("player", table.ids[0], name="Ann")
    assert table.client.get(f"{table.url}/sheets/{table.ids[0]}.jpg").mimetype == "image/jpeg"


@pytest.mark.parametrize("name", ["a", "again"])
def test_a_new_photo_in_place_of_the_old_keeps_the_corrections(night, out, name):
    correct(out / "night/a.json", bonus=3, player="Ann")
    (night / "a.jpg").unlink()
    steamrollers.score(fill(night, **{name: photo("ann", take=2)}), save=out)
    assert players(out) == [["ann", "bob"]]
    assert [(r.player, r.sheet.bonus) for r in steamrollers.score(out) if r.player] == [("Ann", 3)]


def test_a_second_photo_beside_the_first_is_saved_once(night, out):
    steamrollers.score(fill(night, again=photo("ann", take=2)), save=out)
    assert (players(out), steamrollers.score(out).warnings) == ([["ann", "bob"]], [])
    (night / "again.jpg").unlink()
    steamrollers.score(night, save=out)
    assert players(out) == [["ann", "bob"]]


def test_another_sheet_under_an_old_name_costs_no_correction(night, out):
    correct(out / "night/a.json", bonus=3)
    steamrollers.score(fill(night, a=photo("cy")), save=out)
    assert players(out) == [["ann", "bob", "cy"]]


def test_what_overwrite_replaces_can_be_restored(night, out):
    correct(out / "night/a.json", bonus=3)
    steamrollers.score(night, save=out, overwrite=True)
    table = Table(out)
    assert [sheet.bonus for sheet in table.sheets] == [0, 0]
    table.edit("restore", table.game.removed[0].id)
    assert [sheet.bonus for sheet in table.sheets] == [3, 0]


@pytest.mark.parametrize("overwrite", [False, True])
def test_a_killed_worker_replaces_no_reading(tmp_path, out, monkeypatch, overwrite):
    night = fill(tmp_path / "night", a=photo("cy"), table=photo("ann", "bob"))
    steamrollers.score(night, save=out)
    before = files(out)

    def killed(_job):
        raise WorkerKilledError("A worker process was killed.")

    monkeypatch.setattr("steamrollers.api.scoring.executor_for", lambda *_: SerialExecutor())
    monkeypatch.setattr("steamrollers.batch.reading.read_page", killed)
    results = steamrollers.score(night, save=out, overwrite=overwrite)
    assert (sorted(owner(result.sheet) for result in results), files(out)) == (["ann", "bob", "cy"], before)
    assert ["is kept" in warning for warning in results.warnings] == [True, True]


def test_a_failure_gives_way_to_a_reading(night, out):
    steamrollers.score(fill(night, c=photo("cy!")), save=out)
    assert players(out) == [["ann", "bob", "failed"]]
    steamrollers.score(fill(night, c=photo("cy")), save=out)
    assert sorted(path.name for path in (out / "night").glob("*.json")) == ["a.json", "b.json", "c.json"]
    assert players(out) == [["ann", "bob", "cy"]]


@pytest.mark.parametrize("room", range(3))
def test_a_disk_that_fills_up_is_named_and_changes_nothing(night, out, monkeypatch, room):
    before, syncs = files(out), iter(range(room))

    def sync(_file):
        if next(syncs, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", sync)
    results = steamrollers.score(fill(night, c=photo("cy")), save=out)
    assert ([result.status for result in results], results.exit_status) == (["ok"] * 3, 1)
    assert "disk is full" in results.write_errors[0]
    assert files(out) == before


@posix_only
def test_a_read_only_sheet_is_kept(night, out):
    correct(out / "night/a.json", bonus=3)
    (out / "night/a.json").chmod(0o444)
    (note,) = steamrollers.score(night, save=out, overwrite=True).warnings
    assert ("read-only" in note, steamrollers.read_sheet(out / "night/a.json").bonus) == (True, 3)


def test_an_input_is_never_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sheet(tmp_path / "night/ann.json", deliveries=3)
    (tmp_path / "night/bob.json").write_text('{"deliveries": 13,, "bonus": 2}')
    before = files(tmp_path)
    steamrollers.score("night", save=".", overwrite=True)
    assert files(tmp_path) == before


@pytest.mark.parametrize("game_per", ["folder", "photo"])
@pytest.mark.parametrize("within", ["", "night"])
def test_saved_games_are_updated_in_place(night, out, either_release, within, game_per):
    before = files(out)
    steamrollers.score(out / within, save=out, overwrite=True, game_per=game_per)
    assert files(out) == before


def test_photos_that_are_saved_into_their_own_folder_count_once(tmp_path):
    night = fill(tmp_path / "night", a=photo("ann"), b=photo("bob!"))
    steamrollers.score(night, save=night)
    correct(night / "a.json", bonus=3)
    assert players(night) == [["ann", "failed"]]
    steamrollers.score(fill(night, b=photo("bob"), c=photo("cy")), save=night, overwrite=True)
    assert players(night) == [["ann", "bob", "cy"]]
    assert steamrollers.score(night)[0].sheet.bonus == 3


def test_a_game_keeps_its_date_through_corrections_and_copies(tmp_path, out):
    dated, exif = io.BytesIO(), Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2024:03:09 20:15:00"
    Image.open(io.BytesIO(photo("ann"))).save(dated, "JPEG", quality=90, exif=exif)
    steamrollers.score(fill(tmp_path / "night", a=dated.getvalue()), save=out)
    table = Table(out)
    table.edit("count", table.ids[0], name="bonus", by=1)
    table.edit("title", name="Club night")
    steamrollers.score(out / "night", save=tmp_path / "saved again")
    for root in (out, copy_folder(out, tmp_path / "copied"), tmp_path / "saved again"):
        (game,) = Store(root).games()
        assert (game.title, game.contents.played) == ("Club night", datetime(2024, 3, 9, 20, 15))


def test_a_game_of_the_first_release_keeps_its_date_through_a_correction(night, out, tmp_path):
    as_the_first_release_saved(out / "night")
    then = datetime(2025, 1, 2, 21, 0)
    for path in out.rglob("*"):
        os.utime(path, (then.timestamp(),) * 2)
    table = Table(out)
    table.edit("count", table.ids[0], name="bonus", by=1)
    assert Store(copy_folder(out, tmp_path / "copied")).games()[0].contents.played == then


@pytest.mark.parametrize(
    "junk", ["", "[]", '{"files": {"a.json": 7, "../x": {}}, "players": "4", "refusals": [3]}']
)
def test_damaged_records_cost_no_sheet(night, out, junk):
    for name in ("saved", "game", "requests"):
        (out / "night/.steamrollers" / name).write_text(junk)
    table = Table(out)
    assert table.send([{"op": "player", "sheet": table.ids[0], "name": "Ann"}], key="k").status_code == 200
    steamrollers.score(night, save=out)
    assert players(out) == [["ann", "bob"]]


def test_a_renamed_folder_continues_its_game(night, out, either_release, tmp_path):
    steamrollers.score(night.rename(tmp_path / "friday"), save=out)
    assert players(out) == [["ann", "bob"]]


def test_a_saved_game_and_its_photos_in_one_run_make_no_copy(night, out):
    steamrollers.score(out, night, save=out)
    assert players(out) == [["ann", "bob"]]


def test_a_retake_beside_its_sheet_file_takes_over(tmp_path):
    night = fill(tmp_path / "night", a=photo("ann"), b=photo("bob"))
    steamrollers.score(night, save=tmp_path)
    correct(night / "b.json", bonus=3)
    corrected = (night / "b.json").read_bytes()
    steamrollers.score(fill(night, b=photo("bob", take=2)), save=tmp_path)
    assert [(owner(result.sheet), result.sheet.bonus) for result in steamrollers.score(night)] == [
        ("ann", 0),
        ("bob", 3),
    ]
    assert corrected in files(night).values()
    (night / "a.json").unlink()
    assert players(night) == [["ann", "bob"]]


def test_a_first_release_game_beside_its_photos_counts_once_wherever_it_moves(tmp_path):
    night = fill(tmp_path / "night", a=photo("ann"))
    steamrollers.score(night, save=tmp_path)
    as_the_first_release_saved(night)
    assert players(night.rename(tmp_path / "friday")) == [["ann"]]


@pytest.mark.parametrize("is_found", [True, False])
def test_a_failure_that_was_typed_over_and_then_retaken(night, out, is_found):
    steamrollers.score(fill(night, c=photo("cy!") if is_found else b""), save=out)
    write_sheet(out / "night/c.json", player="Cy", bonus=3)
    (night / "c.jpg").unlink()
    steamrollers.score(fill(night, again=photo("cy")), save=out)
    (game,) = steamrollers.score(out).games
    assert (len(game.results), game.provisional) == ((3, False) if is_found else (4, True))
    assert [result.sheet.bonus for result in game.results if result.player] == [3]


def test_restoring_what_the_first_release_retook_is_asked_about(night, out):
    table = Table(out)
    old = table.ids[0]
    table.upload(photo("ann", take=2), replaces=old)
    (out / "night/.steamrollers/saved").unlink()
    table.edit("restore", old)
    assert "one piece of paper, twice?" in table.words


def test_a_copy_of_a_game_waits_for_the_same_photo(night, out, tmp_path):
    Table(out).upload(photo("cy!"))
    steamrollers.score(out, save=tmp_path / "copy")
    assert steamrollers.score(tmp_path / "copy").games[0].provisional


@pytest.mark.parametrize("is_saved", [False, True])
def test_a_new_photo_beside_a_saved_sheet_takes_its_place_in_the_same_run(tmp_path, is_saved):
    night = fill(tmp_path / "night", a=photo("ann"), b=photo("bob"))
    steamrollers.score(night, save=tmp_path)
    correct(night / "a.json", player="Ann")
    before = files(fill(night, later=photo("ann+")))
    (game,) = steamrollers.score(night, save=is_saved and tmp_path).games
    assert ({(r.player, r.sheet.bonus) for r in game.results}, game.provisional) == (
        {("Ann", 5), (None, 0)},
        False,
    )
    assert (files(night) != before) == is_saved


def test_a_better_photo_beside_the_first_takes_over_its_corrections(night, out):
    correct(out / "night/a.json", player="Ann")
    for _ in range(2):
        steamrollers.score(fill(night, later=photo("ann+")), save=out)
        assert {(r.player, r.sheet.bonus) for r in steamrollers.score(out)} == {("Ann", 5), (None, 0)}


def test_a_second_photo_counts_once_the_first_and_its_sheet_are_deleted(tmp_path):
    night = fill(tmp_path / "night", a=photo("ann"), b=photo("bob"))
    steamrollers.score(night, save=tmp_path)
    steamrollers.score(fill(night, again=photo("ann", take=2)), save=tmp_path)
    assert players(night) == [["ann", "bob"]]
    for name in ("a.jpg", "a.json"):
        (night / name).unlink()
    steamrollers.score(night, save=tmp_path)
    assert (players(night), (night / "again.json").exists()) == ([["ann", "bob"]], True)


def test_a_copy_follows_a_removal(night, out, tmp_path):
    steamrollers.score(out, save=tmp_path / "copy")
    table = Table(out)
    table.edit("remove", table.ids[0])
    steamrollers.score(out, save=tmp_path / "copy")
    assert players(tmp_path / "copy") == [["bob"]]


def test_the_print_makes_no_two_papers_alike():
    ann, bob, cy = (steamrollers.score(photo(name))[0].reading for name in ("ann", "bob", "cy"))
    for one, other in ((ann, bob), (bob, cy)):
        assert ink_likeness(one.jpeg.read_bytes(), other.jpeg.read_bytes(), one.design) < SIMILAR_INK / 2
