"""An output costs no other file, and what cannot be written says why."""

import json
import os
import shutil
import stat
import subprocess
from hashlib import sha256

import pytest
from PIL import Image

import steamrollers
from tests.helpers import COMMAND, PHOTO_22, ROOT, RULES_22, posix_only, run, write_sheet


@pytest.fixture
def desk(tmp_path):
    shutil.copyfile(PHOTO_22, tmp_path / "a.jpg")
    shutil.copyfile(PHOTO_22, tmp_path / "misnamed.csv")
    shutil.copyfile(RULES_22, tmp_path / "b.json")
    shutil.copyfile(ROOT / "examples/files/valley.toml", tmp_path / "v.toml")
    (tmp_path / "typo.json").write_text('{"deliveries": 13,,}')
    (tmp_path / "notes.txt").write_text("Ann owes Bob a drink.")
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
    ],
)
def test_a_file_of_another_kind_is_never_replaced(desk, command):
    before = contents(desk)
    done = run(*command.split(), cwd=desk)
    assert (done.returncode, contents(desk)) == (2, before)
    assert "would be lost" in done.stderr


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
        path.write_text("old")
        path.chmod(mode)
    (tmp_path / "link.csv").symlink_to(private)
    results = steamrollers.score(RULES_22, csv=tmp_path / "link.csv", report=locked)
    assert ("22" in private.read_text(), stat.S_IMODE(private.stat().st_mode)) == (True, 0o600)
    assert (locked.read_text(), results.exit_status) == ("old", 1)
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
    write_sheet(tmp_path / "b.json")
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
    write_sheet(tmp_path / "a.json")
    monkeypatch.chdir(tmp_path)
    for _ in range(20):
        os.mkdir("x" * 250)  # noqa: PTH102
        os.chdir("x" * 250)
    os.chdir(tmp_path)
    done = run("score", tmp_path, "--json")
    assert done.returncode == 1
    assert "too long" in json.loads(done.stdout)["results"][1]["error"]
