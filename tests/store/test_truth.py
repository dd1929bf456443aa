"""The outputs of a save, the saved folder and its ZIP say the same, whatever happens on the way."""

import io
import json
import shutil
import subprocess
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random

import pytest

import steamrollers
from steamrollers.store.catalogue import Store
from steamrollers.web.app import create_app
from steamrollers.web.guard import Guard
from tests.helpers import COMMAND, ROOT, copy_folder, run, write_sheet, zipped
from tests.papers import MemoizingExecutor, fill, photo, tablecloth
from tests.phones import Site
from tests.tournaments import SMALL_EVENT_FORM, photo_of, small_event

pytestmark = pytest.mark.usefixtures("quick_reader")


def essence(results):
    """All that does not depend on how the files are named."""
    games = [
        (str(game.table), game.provisional, sorted(str((r.rank, r.player, r.score)) for r in game.standings))
        for game in results.games
        if game.standings and "nothing to score" not in (game.results[0].error or "")
    ]
    return sorted(games), results.players, [league.provisional for league in results.leagues if league.event]


def correct(path, **keys):
    path.write_text(json.dumps(json.loads(path.read_text("utf-8")) | keys))


def with_round(folder, number):
    designs = (design for (own, _), table in small_event().items() if own == number for design in table)
    return fill(folder, **{f"{design.player} {number}": photo_of(design) for design in designs})


def drafts(folder):
    return list(folder.rglob("*.part"))


@pytest.mark.parametrize("second_folder", ["photos", "more photos"])
def test_saving_again_gives_the_corrected_standings_of_the_whole_tournament(tmp_path, second_folder):
    saved = tmp_path / "saved"
    last = steamrollers.score(with_round(tmp_path / "photos", 1), save=saved).players[-1].player
    correct(next(saved.rglob(f"{last} 1.json")), deliveries=99)
    photos = with_round(tmp_path / second_folder, 2)
    results = steamrollers.score(photos, save=saved, players_csv=tmp_path / "one.csv")
    steamrollers.score(saved, players_csv=tmp_path / "other.csv")
    assert (tmp_path / "one.csv").read_bytes() == (tmp_path / "other.csv").read_bytes()
    assert next(row for row in results.players if row.player == last).rounds[0] > 98
    assert {str(path) for path in photos.iterdir()} <= {result.source for result in results}


def test_a_zip_keeps_a_spare_at_its_table_an_absence_and_the_pictures(tmp_path):
    site, (first, second, _) = Site(tmp_path / "saved"), small_event()[1, 1]
    site.client.post("/events", data=SMALL_EVENT_FORM)
    game = site.game_of(photo_of(first))
    spare = site.upload(photo("ann"), game).json["sheets"][0].rpartition("/")[2]
    site.edit(game, "player", sheet=spare, name=second.player)
    site.edit(game, "absent", seat=3, on=True)
    from_zip = steamrollers.score(zipped(site.root))
    assert essence(from_zip) == essence(steamrollers.score(site.root))
    assert [(len(game.standings), game.provisional) for game in from_zip.games] == [(2, False)]
    assert all(result.jpeg.read_bytes() for result in from_zip)
    for _ in range(2):
        assert essence(steamrollers.score(zipped(site.root), save=tmp_path / "copy")) == essence(from_zip)
    assert essence(steamrollers.score(tmp_path / "copy")) == essence(from_zip)


def test_a_tournaments_failed_photo_is_forgotten_once_it_is_deleted(tmp_path):
    photos = fill(with_round(tmp_path / "photos", 1), blurred=tablecloth())
    assert steamrollers.score(photos, save=tmp_path / "saved").exit_status == 1
    (photos / "blurred.jpg").unlink()
    assert steamrollers.score(photos, save=tmp_path / "saved").exit_status == 0
    assert steamrollers.score(tmp_path / "saved").exit_status == 0


def test_a_photo_that_strays_into_another_folder_merges_no_games(tmp_path):
    steamrollers.score(fill(tmp_path / "monday", a=photo("ann"), b=photo("bob")), save=tmp_path / "saved")
    results = steamrollers.score(
        fill(tmp_path / "friday", a=photo("ann"), c=photo("cy")), save=tmp_path / "saved"
    )
    assert ("counts in game monday too" in results.warnings[0], len(results)) == (True, 2)


@pytest.mark.parametrize("how", ["moved to another folder", "scored as a game of its own"])
def test_a_photo_that_counts_in_two_saved_games_gets_a_warning_from_then_on(tmp_path, how):
    one, saved = fill(tmp_path / "in/1", a=photo("ann"), b=photo("bob")), tmp_path / "saved"
    steamrollers.score(fill(tmp_path / "in/2", c=photo("cy")).parent, save=saved)
    if "moved" in how:
        (one / "b.jpg").rename(tmp_path / "in/2/b.jpg")
    again = steamrollers.score(tmp_path / "in", save=saved, game_per="folder" if "moved" in how else "photo")
    for results in (again, steamrollers.score(saved)):
        assert sum("same piece of paper" in warning for warning in results.warnings) >= 2
    assert "moved" in how or len(again) == 3


def test_a_correction_with_a_typo_outlasts_a_retake_and_is_named(tmp_path):
    night, saved = fill(tmp_path / "night", a=photo("ann"), b=photo("bob")), tmp_path / "saved/night/a.json"
    steamrollers.score(night, save=tmp_path / "saved")
    saved.write_text(typo := saved.read_text().replace('"bonus": 0', '"bonus": 9,'))
    for take in (1, 2):
        results = steamrollers.score(fill(night, a=photo("ann", take=take)), save=tmp_path / "saved")
        assert [result.source for result in results if result.error] == [str(saved)]
    saved.write_text(typo.replace("9,", "9"))
    assert "may be one piece of paper" in steamrollers.score(tmp_path / "saved").warnings[0]


def test_a_total_that_was_typed_for_a_failed_photo_is_not_dropped_for_its_retake(tmp_path):
    night = fill(tmp_path / "night", a=photo("ann"), b=photo("bob!"))
    steamrollers.score(night, save=tmp_path / "saved")
    write_sheet(tmp_path / "saved/night/b.json", player="Bob", written={"total": 50})
    results = steamrollers.score(fill(night, b=photo("bob")), save=tmp_path / "saved")
    assert ["own total of 50" in doubt.why for result in results for doubt in result.doubts] == [True]


def test_a_failure_whose_paper_is_in_is_no_error_and_a_copy_follows_a_deletion(tmp_path):
    night = fill(tmp_path / "night", a=photo("ann"), b=photo("bob"), c=photo("bob!"))
    results = steamrollers.score(night, save=tmp_path / "saved")
    assert (results.exit_status, "The same piece of paper" in results[2].text()) == (0, True)
    steamrollers.score(tmp_path / "saved", save=tmp_path / "copy")
    (tmp_path / "saved/night/a.json").unlink()
    assert len(steamrollers.score(tmp_path / "saved", save=tmp_path / "copy")) == 1


@pytest.fixture
def typed(tmp_path):
    """Two games."""
    for game, name in ((1, "a"), (1, "b"), (1, "c"), (2, "a")):
        write_sheet(tmp_path / f"night/{game}/{name}.json", player=name, deliveries=game)
    return tmp_path / "night"


def test_runs_that_save_at_once_save_each_game_once(typed, tmp_path, sabotage):
    sabotage(".part", "time.sleep(0.05)")
    command = [*COMMAND, "score", typed, "--save", tmp_path / "saved", "--csv", tmp_path / "all.csv"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [each.wait() for each in runs] == [0] * 3
    assert essence(steamrollers.score(tmp_path / "saved")) == essence(steamrollers.score(typed))


@contextmanager
def cut_short(root, steps, is_killed):
    """Ctrl-C before that many renames and deletions. A kill leaves the files exactly as they were by then."""
    left, corpse = iter(range(steps, -1, -1)), root.with_name("corpse")

    def counting(action):
        def counted(*arguments, **options):
            if next(left, None) == 0:
                copy_folder(root, corpse)
                raise KeyboardInterrupt
            return action(*arguments, **options)

        return counted

    with pytest.MonkeyPatch.context() as patch:
        for name in ("replace", "unlink"):
            patch.setattr(Path, name, counting(getattr(Path, name)))
        try:
            yield
        except KeyboardInterrupt:
            shutil.rmtree(root if is_killed else corpse)
            if is_killed:
                corpse.rename(root)


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_save_that_is_cut_short_anywhere_is_whole_or_absent(typed, tmp_path, is_killed):
    whole, seen = essence(steamrollers.score(typed)), Counter()
    for steps in range(30):
        (root := tmp_path / str(steps) / "saved").mkdir(parents=True)
        with cut_short(root, steps, is_killed):
            steamrollers.score(typed, save=root)
        assert is_killed or (len(list(root.rglob("*.json"))) in (0, 4) and not drafts(root))
        for found in (essence(steamrollers.score(zipped(root))), essence(steamrollers.score(root))):
            assert found in (whole, ([], [], []))
        seen[found == whole] += 1
        steamrollers.score(typed, save=root)
        assert (essence(steamrollers.score(root)), drafts(root)) == (whole, [])
    assert min(seen[True], seen[False]) > 3


def test_an_outputs_draft_that_a_kill_leaves_goes_with_the_next_run(typed, tmp_path, sabotage, monkeypatch):
    sabotage(".part", "sys.addaudithook(lambda event, _: event == 'os.rename' and os._exit(9))")
    assert run("score", typed, "--csv", tmp_path / "all.csv").returncode == 9
    assert drafts(tmp_path)
    steamrollers.score(typed, csv=tmp_path / "all.csv")
    assert not drafts(tmp_path)


def test_an_unfinished_change_from_an_archive_reaches_no_other_file(typed, tmp_path):
    hidden = typed / "1/.steamrollers"
    steps = [["../2/a.json", None], [str(typed / "2/a.json"), None]]
    write_sheet(hidden / "steps.part", marker="none", steps=steps)
    assert len(steamrollers.score(typed)) == 4


def secrets_in(folder, *words):
    content = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return [word for word in words if word.encode() in content]


def test_a_saved_game_holds_neither_the_key_nor_the_photos_place(tmp_path):
    root, key = tmp_path / "saved", "k" * 22
    steamrollers.score(fill(tmp_path / "private/night", a=photo("ann")), save=root)
    app = create_app(store := Store(root), MemoizingExecutor())
    app.wsgi_app = Guard(app.wsgi_app, key)
    for _ in range(2):
        sent = {"data": {"photo": (io.BytesIO(photo("bob")), "b")}, "headers": {"Idempotency-Key": "1"}}
        reply = app.test_client().post(f"/{key}/games/{store.games()[0].id}/photos", **sent)
        assert reply.json["sheets"][0].startswith(f"/{key}/games/")
    assert secrets_in(root, key, "private") == []


def test_a_game_of_the_second_release_loses_both_with_its_next_change(tmp_path):
    photos, root = fill(tmp_path / "private/night", a=photo("ann")), tmp_path / "saved"
    steamrollers.score(photos, save=root)
    correct(root / "night/.steamrollers/saved", origin=str(photos.resolve()))
    write_sheet(root / "night/.steamrollers/requests", old={"sheets": ["/secretkey/games/1/sheets/2"]})
    steamrollers.score(fill(photos, b=photo("bob")) / "b.jpg", save=root)
    assert (len(steamrollers.score(root).games), secrets_in(root, "secretkey", "private")) == (1, [])


@pytest.mark.parametrize(
    "saved", ["format1/saved", "pad1/saved", "phone1/games.zip", "stored/second-release.zip"]
)
def test_a_copy_of_each_releases_games_is_whole(tmp_path, saved):
    source = ROOT / "tests" / saved
    source = copy_folder(source, tmp_path / "old") if source.is_dir() else source
    before = essence(steamrollers.score(source))
    for _ in range(2):
        assert essence(steamrollers.score(source, save=tmp_path / "new")) == before
    assert essence(steamrollers.score(tmp_path / "new")) == before != ([], [], [])


class Club:
    """Photos of a tournament and of a friendly game arrive in one inbox, and the saved games get edited."""

    def __init__(self, folder, seed, seen):
        self.rng, self.seen = Random(seed), seen
        self.inbox, self.root = folder / "inbox", folder / "saved"
        self.designs = [
            design for (number, _), table in small_event().items() if number == 1 for design in table
        ]
        fill(self.inbox / "cup", first=photo_of(self.designs[0]))
        fill(self.inbox / "friendly", first=photo("ann"))
        self.save()

    def add_photo(self):
        take, name = self.rng.choice([1, 2]), f"IMG_{self.rng.randrange(6)}"
        if self.rng.random() < 0.5:
            fill(self.inbox / "cup", **{name: photo_of(self.rng.choice(self.designs), take=take)})
        else:
            content = self.rng.choice([photo("ann", take=take), photo("bob"), photo("cy"), photo("bob!"), b""])
            fill(self.inbox / "friendly", **{name: content})

    def delete_photo(self):
        if photos := sorted(self.inbox.glob("*/IMG_*")):
            self.rng.choice(photos).unlink()

    def edit(self):
        site, game = Site(self.root), self.rng.choice(sorted(Store(self.root).games(), key=lambda g: g.name))
        url, read = f"/games/{game.id}", [entry for entry in game.entries if entry.result.sheet]
        how = self.rng.choice(["correct", "correct", "by hand", "remove", "retake", "absent"]) if read else ""
        entry = read and self.rng.choice(read)
        if how == "correct":
            site.edit(url, "count", sheet=entry.id, name="bonus", by=self.rng.randint(1, 30))
        elif how == "by hand":
            correct(game.contents.path_of(entry.saved), penalty=self.rng.randint(1, 30))
        elif how == "remove":
            site.edit(url, "remove", sheet=entry.id)
        elif how == "retake":
            site.upload(
                photo_of(self.rng.choice(self.designs), take=2) if game.game.table else photo("ann+"), url
            )
        elif how and game.game.table:
            site.edit(url, "absent", seat=self.rng.randint(1, 3), on=True)
        self.seen[how] += 1

    def save(self):
        results = steamrollers.score(self.inbox, save=self.root)
        assert (essence(results), results.write_errors, drafts(self.root)) == (self.stored(), [], [])

    def save_in_vain(self):
        self.add_photo()
        before, trial = self.stored(), copy_folder(self.root, self.root.with_name("trial"))
        after = essence(steamrollers.score(self.inbox, save=trial))
        shutil.rmtree(trial)
        with cut_short(self.root, self.rng.randrange(12), self.rng.random() < 0.5):
            steamrollers.score(self.inbox, save=self.root)
        assert self.stored() in (before, after)
        self.seen["absent save" if self.stored() != after else "whole save"] += before != after

    def stored(self):
        from_zip = essence(steamrollers.score(zipped(self.root)))
        assert from_zip == essence(steamrollers.score(self.root))
        return from_zip


@pytest.mark.timeout(600)  # it opens many thousands of files, which is slow on Windows
def test_the_outputs_the_folder_and_its_zip_always_agree(tmp_path):
    seen = Counter()
    for seed in range(8):
        club = Club(tmp_path / str(seed), seed, seen)
        for _ in range(24):
            steps = [club.add_photo, club.add_photo, club.delete_photo, club.edit, club.edit, club.save]
            step = club.rng.choice([*steps, club.save_in_vain])
            print(seed, step.__name__)
            step()
        club.save()
    assert all(
        seen[kind] >= 2 for kind in ("correct", "by hand", "remove", "retake", "absent save", "whole save")
    )
