import csv
import json
import os
import shutil
from contextlib import suppress
from dataclasses import astuple

import pytest
from PIL import Image

import steamrollers
from tests.helpers import PHOTO_22, ROOT, RULES_22, write_sheet


@pytest.fixture
def night(tmp_path):
    write_sheet(tmp_path / "night/one/a.json", player="Zoë", deliveries=9)
    write_sheet(tmp_path / "night/one/b.json", player="=1+1", deliveries=12, penalty=1)
    write_sheet(tmp_path / "night/late/two/a.json", player="zoë", deliveries=20)
    return tmp_path / "night"


def test_each_folder_is_a_game_and_litter_is_passed_over(night):
    for name in (".DS_Store", "._IMG.jpg", "Thumbs.db", "notes.txt", "clip.mov", ".hidden/c.json"):
        (night / "one" / name).parent.mkdir(exist_ok=True)
        (night / "one" / name).write_bytes(b"\0\0\0\x14ftypqt  ")
    with suppress(OSError):  # Windows allows links only to some users
        (night / "one/circle").symlink_to(night)
    shutil.copy(RULES_22, night / "late/two/no-suffix")
    results = steamrollers.score(night)
    assert [(r.game[len(str(night)) :].replace(os.sep, "/"), r.score.total, r.rank) for r in results] == [
        ("/late/two", 20, 2),
        ("/late/two", 22, 1),
        ("/one", 9, 2),
        ("/one", 11, 1),
    ]
    assert astuple(next(row for row in results.players if row.games == 2))[:4] == ("zoë", 2, 0, 29)
    assert [row.place for row in results.players] == [1, 2]


def test_bad_inputs_fail_alone_and_make_the_game_provisional(night):
    (night / "one/empty.JPG").touch()
    (night / "none").mkdir()
    results = steamrollers.score(night / "one", night / "none", night / "missing.jpg")
    assert [result.status for result in results] == ["ok", "ok", "failed", "failed", "failed"]
    assert "nothing to score" in results[3].error
    assert results.games[0].provisional
    assert results.exit_status == 1


def test_warnings_about_a_game_leave_the_status_alone(tmp_path):
    for n in range(4):
        write_sheet(tmp_path / f"{n}.json", barriers=["A1-A2"] * (n == 0))
    shutil.copy(RULES_22, tmp_path / "x.json")
    shutil.copy(PHOTO_22, tmp_path / "y.jpg")
    results = steamrollers.score(tmp_path)
    assert results.exit_status == 0
    for warning, words in zip(results.warnings, ["x and y.jpg", "6 sheets", "different barriers"], strict=True):
        assert words in warning


def test_pages_and_photos_come_in_order_for_any_number_of_jobs(tmp_path):
    photo = Image.open(PHOTO_22)
    photo.save(tmp_path / "scan.pdf", save_all=True, append_images=[Image.new("RGB", (90, 90), "tan"), photo])
    shutil.copy(PHOTO_22, tmp_path / "z.jpg")
    one, three = (steamrollers.score(tmp_path, jobs=jobs, game_per="photo") for jobs in (1, 3))
    assert one.to_data() == three.to_data()
    assert [(result.status, result.page) for result in one] == [
        ("ok", 1),
        ("failed", 2),
        ("ok", 3),
        ("ok", None),
    ]
    assert len(one.games) == 2


def test_csv_opens_in_excel_and_runs_nothing(night, tmp_path):
    steamrollers.score(night / "one", csv=tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["player"], row["cards"], row["total"]) for row in rows] == [
        ("Zoë", "0", "9"),
        ("'=1+1", "-1", "11"),
    ]


def test_an_output_never_replaces_an_input_and_its_failure_keeps_the_results(night):
    with pytest.raises(steamrollers.SteamrollersError, match="would be lost"):
        steamrollers.score(night, csv=night / "one/a.json")
    results = steamrollers.score(night, csv=night / "one/a.json/out.csv")
    assert (len(results), results.exit_status) == (3, 1)
    assert "cannot be written" in results.write_errors[0]


def test_the_report_stands_alone_with_doubts_first_and_names_as_text(night, tmp_path):
    write_sheet(
        night / "one/c.json", player="<script>alert(1)</script>", doubts=[{"where": "A1", "why": "Smudged."}]
    )
    (night / "one/d.jpg").touch()
    shutil.copy(PHOTO_22, night / "one/e.jpg")
    steamrollers.score(night, report=tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "<script" not in html
    assert "http" not in html.partition("base64")[0]
    assert (
        html.index("Standings")
        < html.index("Smudged.")
        < html.index("The file is empty")
        < html.index("data:image/jpeg")
    )


def test_saved_sheets_score_the_same_with_their_doubts_and_failures(night, tmp_path):
    write_sheet(night / "one/c.json", doubts=[{"where": "A1", "why": "Smudged."}])
    (night / "one/a.jpg").touch()
    shutil.copy(PHOTO_22, night / "late/two/a.jpg")

    def essence(results):
        return sorted(
            str((r.game.rpartition("night")[2], r.to_data()["sheet"], r.error, r.rank)) for r in results
        )

    assert essence(steamrollers.score(night, save=tmp_path / "out")) == essence(
        steamrollers.score(tmp_path / "out")
    )


def test_saving_again_keeps_an_edited_file_unless_asked(night, tmp_path):
    saved = tmp_path / "out/night/one/a.json"
    steamrollers.score(night, save=tmp_path / "out")
    write_sheet(saved, deliveries=1)
    write_sheet(night / "one/b.json", deliveries=2)
    (warning,) = steamrollers.score(night, save=tmp_path / "out").warnings
    assert "a.json was edited" in warning
    assert [result.score.total for result in steamrollers.score(saved.parent)] == [1, 2]
    steamrollers.score(night, save=tmp_path / "out", overwrite=True)
    assert json.loads(saved.read_text("utf-8"))["deliveries"] == 9


def test_games_of_one_name_stay_apart_across_runs(tmp_path):
    for day, points in (("monday", 1), ("friday", 2)):
        steamrollers.score(
            write_sheet(tmp_path / day / "game/a.json", deliveries=points).parent, save=tmp_path / "out"
        )
    assert [(r.score.total, r.rank) for r in steamrollers.score(tmp_path / "out")] == [(1, 1), (2, 1)]


def test_a_folder_saved_within_the_input_is_not_scored_twice(night):
    assert [len(steamrollers.score(night, save=night / "saved")) for _ in range(2)] == [3, 3]


def test_saving_again_drops_what_a_new_reading_outdates(tmp_path):
    photo = Image.open(PHOTO_22)
    (night := tmp_path / "night").mkdir()
    shutil.copy(ROOT / "examples/photos/pencil.jpg", night)  # by which the folder is known again
    photo.save(night / "scan.pdf", save_all=True, append_images=[photo])
    (night / "broken.jpg").touch()
    steamrollers.score(night, save=tmp_path / "out")
    photo.save(night / "scan.pdf")
    (night / "broken.jpg").unlink()
    steamrollers.score(night, save=tmp_path / "out")
    assert [result.status for result in steamrollers.score(tmp_path / "out")] == ["ok", "ok"]
    assert not list((tmp_path / "out").rglob("broken*"))
