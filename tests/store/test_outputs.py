"""An output costs no other file, and what cannot be written says why."""

import json
import os
import re
import shutil
import stat
import subprocess
import zipfile
from hashlib import sha256

import pypdfium2
import pytest
from PIL import Image

import steamrollers
from tests.helpers import COMMAND, PHOTO_22, ROOT, RULES_22, copy_folder, posix_only, run, write_sheet


@pytest.fixture
def desk(tmp_path):
    shutil.copyfile(PHOTO_22, tmp_path / "a.jpg")
    shutil.copyfile(PHOTO_22, tmp_path / "misnamed.csv")
    shutil.copyfile(RULES_22, tmp_path / "b.json")
    shutil.copyfile(ROOT / "examples/files/valley.toml", tmp_path / "v.toml")
    (tmp_path / "typo.json").write_text('{"deliveries": 13,,}')
    (tmp_path / "notes.txt").write_text("Ann owes Bob a drink.")
    (tmp_path / "players.csv").write_text("Name\nAnn\nBob\n")
    (tmp_path / "index.html").write_text("<!doctype html><title>Our club</title>")
    with pypdfium2.PdfDocument.new() as publishers:
        publishers.new_page(100, 100)
        publishers.save(tmp_path / "rules.pdf")
    for name in ("scan.pdf", "scan.png"):
        Image.new("RGB", (90, 90), "white").save(tmp_path / name)
    return tmp_path


def contents(folder):
    """Digests, because pytest takes minutes to show how two photos differ."""
    return {path.name: sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "score --report a.jpg b.json",
        "score --csv a.jpg b.json",
        "score --csv misnamed.csv b.json",
        "score --csv b.json a.jpg",
        "score --csv typo.json b.json",
        "score --report notes.txt b.json",
        "print --map v.toml -o v.toml",
        "print --layout b.json",
        "print --layout v.toml",
        "print -o scan.pdf",
        "print -o scan.png",
        "print -o a.jpg",
        "score --csv players.csv b.json",
        "score --report index.html b.json",
        "print -o rules.pdf",
        "score --force --csv b.json b.json",
        "print --force --roster players.csv -o players.csv",
        "print --force --map v.toml -o v.toml",
    ],
)
def test_a_file_of_another_kind_is_never_replaced(desk, command):
    before = contents(desk)
    done = run(*command.split(), cwd=desk)
    assert (done.returncode, contents(desk)) == (2, before)
    assert "would be lost" in done.stderr


@pytest.mark.parametrize(
    "command", ["score b.json --csv", "score b.json --report", "print -o", "print --layout"]
)
def test_force_replaces_another_kind_of_file_but_nothing_of_a_saved_game(desk, command):
    assert "--force" in run(*command.split(), "notes.txt", cwd=desk).stderr
    assert run(*command.split(), "notes.txt", "--force", cwd=desk).returncode == 0
    assert b"a drink" not in (desk / "notes.txt").read_bytes()
    steamrollers.score(desk / "b.json", save=desk / "saved")
    for path in (*desk.glob("saved/*/b.json"), *desk.glob("saved/*/.steamrollers/game")):
        assert "belongs to a saved game" in run(*command.split(), path, "--force", cwd=desk).stderr
    assert steamrollers.score(desk / "saved")[0].score.total == 22


@pytest.mark.parametrize("name", ["night.pdf", "night.png", "from the second release.pdf"])
def test_a_tournaments_sheets_are_replaced_only_by_themselves(tmp_path, name):
    path, options = tmp_path / name, {"roster": ["Ann", "Bob"], "seed": 1}
    if "release" in name:
        with zipfile.ZipFile(ROOT / "tests/phone1/games.zip") as export:
            path.write_bytes(export.read(next(name for name in export.namelist() if name.endswith(".pdf"))))
    else:
        for _ in range(2):
            steamrollers.print_pad(path, **options)
    before = path.read_bytes()
    for other in ({}, options | {"seed": 2}, options | {"seed": None}):
        with pytest.raises(steamrollers.SteamrollersError, match=r"tickets cannot be printed again.*--force"):
            steamrollers.print_pad(path, **other)
    assert path.read_bytes() == before
    steamrollers.print_pad(path, force=True)
    assert path.read_bytes() != before


def test_a_report_of_many_games_keeps_its_photos_for_the_sheets_with_doubts(tmp_path, monkeypatch):
    monkeypatch.setattr("steamrollers.render.templating.MAX_PHOTOS", 2)
    monkeypatch.setattr("steamrollers.render.templating.MAX_DRAWN", 4)
    steamrollers.score(PHOTO_22, save=tmp_path / "one")
    for number in range(6):
        copy_folder(tmp_path / "one/photos", tmp_path / f"all/{number}")
    write_sheet(tmp_path / "all/5/rules-22.json", doubts=[{"where": "A1", "why": "Smudged."}], deliveries=1)
    steamrollers.score(tmp_path / "all", report=tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert [html.count(part) for part in ("base64", 'class="picture"', 'class="breakdown"')] == [2, 4, 6]
    assert ("Close-up of A1" in html, "To keep this page small" in html) == (True, True)


@pytest.mark.parametrize(("other", "shown"), [("A2", ["A1"]), ("G7", ["A1", "G7"])])
def test_places_that_share_a_doubt_and_lie_far_apart_have_a_close_up_each(tmp_path, other, shown):
    steamrollers.score(PHOTO_22, save=tmp_path / "game")
    doubt = {"where": "A1", "why": "Smudged.", "also": [other]}
    write_sheet(tmp_path / "game/photos/rules-22.json", doubts=[doubt])
    steamrollers.score(tmp_path / "game", report=tmp_path / "report.html")
    assert re.findall(r"Close-up of (\w+)", (tmp_path / "report.html").read_text("utf-8")) == shown


@pytest.mark.parametrize("suffixes", [(".csv", ".html", ".pdf", ".json"), (".1", ".2", ".png", ".4")])
def test_an_output_replaces_its_own_kind_under_any_name(tmp_path, suffixes):
    csv, report, pad, layout = (tmp_path / f"out{suffix}" for suffix in suffixes)
    csv.touch()
    written = []
    for number in (1, 2):
        assert not steamrollers.score({"deliveries": number}, csv=csv, report=report).write_errors
        steamrollers.print_pad(pad, players=number, layout=layout)
        written.append(contents(tmp_path))
    assert len(written[0].items() ^ written[1].items()) == 8


@posix_only
def test_modes_and_links_are_kept_and_a_read_only_file_is_left(tmp_path):
    private, locked = tmp_path / "private.csv", tmp_path / "locked.html"
    for path, mode in ((private, 0o600), (locked, 0o444)):
        path.touch()
        path.chmod(mode)
    (tmp_path / "link.csv").symlink_to(private)
    results = steamrollers.score(RULES_22, csv=tmp_path / "link.csv", report=locked)
    assert ("22" in private.read_text(), stat.S_IMODE(private.stat().st_mode)) == (True, 0o600)
    assert (locked.read_text(), results.exit_status) == ("", 1)
    assert "read-only" in results.write_errors[0]


@pytest.mark.parametrize(("name", "kind"), [("v.png", "PNG"), ("v.JPG", "JPEG")])
def test_a_pad_named_as_a_picture_is_one_that_can_be_read(tmp_path, name, kind):
    for _ in range(2):
        printed = steamrollers.print_pad(tmp_path / name, difficulty="hard", roll=2)
    with Image.open(tmp_path / name) as picture:
        assert (picture.format, round(picture.info["dpi"][0])) == (kind, 300)
    assert "only the first page" in printed.notes[-1]
    assert [bool(result.sheet.barriers) for result in steamrollers.score(tmp_path / name)] == [True, True]


@posix_only
@pytest.mark.parametrize(
    "command", ["score b.json --csv", "score b.json --report", "score . --save", "print -o", "print --layout"]
)
def test_an_output_on_a_looping_link(tmp_path, command):
    write_sheet(tmp_path / "b.json", deliveries=1)
    (tmp_path / "loop").symlink_to("loop")
    done = run(*command.split(), "loop", cwd=tmp_path)
    assert done.returncode == 1
    assert "circle" in done.stderr
    assert (tmp_path / "loop").is_symlink()


@pytest.mark.skipif(not os.path.exists("/dev/full") or os.name != "posix", reason="needs Linux")  # noqa: PTH110
@pytest.mark.parametrize("arguments", [["score", RULES_22], ["score", RULES_22, "--json"], ["--help"]])
def test_standard_output_on_a_full_disk(arguments):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, "disk" in line) == (1, True)


@posix_only
def test_a_folder_whose_path_is_too_long_fails_by_name(tmp_path, monkeypatch):
    write_sheet(tmp_path / "a.json", deliveries=1)
    monkeypatch.chdir(tmp_path)
    for _ in range(20):
        os.mkdir("x" * 250)  # noqa: PTH102
        os.chdir("x" * 250)
    os.chdir(tmp_path)
    done = run("score", tmp_path, "--json")
    assert done.returncode == 1
    assert "too long" in json.loads(done.stdout)["results"][1]["error"]
