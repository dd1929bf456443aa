"""Nothing in a folder or an archive is dropped in silence."""

import io
import json
import zipfile

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

import steamrollers
from simulator.scenes import play_on_paper
from steamrollers.store.catalogue import Store
from steamrollers.templates.board import Blank
from tests.helpers import CLASSIC, RULES_22, marks, run
from tests.papers import drawn, fill, photo

SHEET_FILE = RULES_22.read_bytes()


def archive(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as writer:
        for name, content in files.items():
            writer.writestr(name, content)
    return packed.getvalue()


def named(entries, folder):
    return [entry.source.removeprefix(str(folder))[1:].replace("\\", "/") for entry in entries]


def test_every_file_of_a_folder_gets_a_result_or_is_listed_as_skipped(tmp_path):
    files = {
        "a.json": SHEET_FILE,
        "b.jxl": b"\xff\x0a" + bytes(20),
        "c.nef": bytes(20),
        "clip.mov": b"\0\0\0\x14ftypqt  ",
        "more.7z": b"7z",
        "roster.xlsx": archive({"xl/media/logo.png": b"\x89PNG"}),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    results = steamrollers.score(tmp_path)
    assert [result.status for result in results] == ["ok", "failed", "failed"]
    assert "JPEG XL" in results[1].error
    assert named(results.skipped, tmp_path) == ["clip.mov", "more.7z", "roster.xlsx"]
    assert "Unpack" in results.skipped[1].why
    assert "roster.xlsx: It is no photo" in run("score", tmp_path).stdout
    assert len(json.loads(run("score", tmp_path, "--json").stdout)["skipped"]) == 3


def test_our_own_results_and_layouts_in_a_folder_are_no_players(tmp_path):
    (tmp_path / "ann.json").write_bytes(SHEET_FILE)
    (tmp_path / "results.json").write_text(run("score", tmp_path, "--json").stdout, "utf-8")
    run("print", "-o", tmp_path / ".pad.pdf", "--layout", tmp_path / "layout.json")
    results = steamrollers.score(tmp_path)
    assert named(results, tmp_path) == ["ann.json"]
    assert named(results.skipped, tmp_path) == ["layout.json", "results.json"]
    zipped = steamrollers.score(archive({file.name: file.read_bytes() for file in tmp_path.glob("*.json")}))
    assert (len(zipped), len(zipped.skipped), zipped.exit_status) == (1, 2, 0)


def test_json_without_a_key_of_a_sheet_file_is_skipped_unless_it_is_named(tmp_path):
    others = {
        "a.jpg.json": '{"title": "a.jpg", "format": "jpeg", "geoData": {}}',
        "exif.json": '[{"ISO": 64}]',
        "metadata.json": "{}",
    }
    sheets = {
        "ann.json": '{"Deliveries": 3}',
        "cut.json": '{"title": ',
        "typo.json": '{"bonus": 1, "deliv": 3}',
    }
    for name, content in (others | sheets).items():
        (tmp_path / name).write_text(content)
    for results in (steamrollers.score(tmp_path), steamrollers.score(archive(others | sheets))):
        assert [result.status for result in results] == ["ok", "failed", "failed"]
        assert ["no key of a sheet file" in skipped.why for skipped in results.skipped] == [True] * 3
    assert [entry.saved.name for entry in Store(tmp_path).games()[0].entries] == [*sheets]
    assert [steamrollers.score(tmp_path / name)[0].status for name in others] == ["failed", "failed", "ok"]


@pytest.mark.parametrize(("count", "also"), [(1100, []), (100, ["A2"] * 10)])
def test_a_sheet_file_with_too_many_doubts_is_refused(count, also):
    doubts = [{"where": "A1", "why": f"Smudge {n}.", "also": also} for n in range(count)]
    (result,) = steamrollers.score(json.dumps({"doubts": doubts}).encode())
    assert "1100 places, over the limit of 1000" in result.error


def test_a_name_that_is_twice_in_an_archive_gives_two_results():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as writer:
        for name, points in (("a.json", 1), ("./a.json", 2)):
            writer.writestr(name, json.dumps({"deliveries": points}))
    assert sorted(result.score.total for result in steamrollers.score(packed.getvalue())) == [1, 2]


def test_an_archive_counts_as_a_folder(tmp_path, quick_reader):
    files = {"two/bob.json": SHEET_FILE, "one/ann.jpg": photo("ann"), "notes.txt": "", "__MACOSX/._ann.jpg": ""}
    (tmp_path / "night.zip").write_bytes(archive(files))
    results = steamrollers.score(tmp_path, save=tmp_path / "saved", report=tmp_path / "report.html")
    assert named(results, tmp_path) == ["night.zip/one/ann.jpg", "night.zip/two/bob.json"]
    assert (results[0].sheet, len(results.games), results.exit_status) == (drawn("ann"), 2, 0)
    assert named(results.skipped, tmp_path) == ["night.zip/notes.txt"]
    assert [result.sheet for result in steamrollers.score(tmp_path / "saved")] == [r.sheet for r in results]
    assert [result.sheet for result in steamrollers.score(archive(files))] == [r.sheet for r in results]


def test_an_archive_writes_nothing_where_its_names_point_and_leaves_nothing_behind(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    results = steamrollers.score(archive({"../../out.json": SHEET_FILE, "/root.json": SHEET_FILE}))
    assert [result.status for result in results] == ["ok", "ok"]
    assert list(tmp_path.rglob("*")) == [temporary]


def locked():
    content = bytearray(archive({"a.json": SHEET_FILE}))
    content[content.rindex(b"PK\1\2") + 8] |= 1
    return bytes(content)


BAD_ARCHIVES = {
    "inside an archive": lambda: archive({"inner.zip": archive({"a.json": SHEET_FILE})}),
    "limit of 2000": lambda: archive(dict.fromkeys((f"{n}.json" for n in range(2001)), "{}")),
    "damaged or cut off": lambda: archive({"a.json": SHEET_FILE})[:60],
    "damaged in its archive": lambda: archive({"a.json": SHEET_FILE}, zipfile.ZIP_STORED).replace(
        b"map", b"nap"
    ),
    "password": locked,
    "unusual way": lambda: archive({"a.json": SHEET_FILE}, zipfile.ZIP_BZIP2),
    "nothing to score": lambda: archive({"notes.txt": "Hello"}),
}


@pytest.mark.parametrize("words", BAD_ARCHIVES)
def test_a_bad_archive_fails_with_its_cause(words):
    (result,) = steamrollers.score(BAD_ARCHIVES[words]())
    assert words in result.error


def test_an_archive_that_would_unpack_too_large_is_refused_unopened(monkeypatch):
    monkeypatch.setattr("steamrollers.batch.archives.MAX_BYTES", 10_000)
    (result,) = steamrollers.score(archive({"a.bmp": bytes(6000), "b.bmp": bytes(6000)}))
    assert "more than the limit" in result.error


@pytest.fixture(scope="module")
def sides():
    paper, sheet = play_on_paper(Blank(CLASSIC), [], np.random.default_rng(1))
    front = Image.fromarray(paper.image)
    shows_through = cv2.convertScaleAbs(cv2.blur(paper.image, (3, 3)), alpha=0.17, beta=255 * 0.83)
    return (
        sheet,
        front,
        ImageOps.mirror(Image.fromarray(shows_through)),
        Image.new("RGB", front.size, "#fafafa"),
    )


def test_the_blank_backs_of_a_two_sided_scan_are_skipped(tmp_path, sides):
    sheet, front, back, white = sides
    front.save(tmp_path / "scan.pdf", save_all=True, append_images=[back, white], quality=90)
    back.save(tmp_path / "scan-back.png")
    results = steamrollers.score(tmp_path)
    assert [(marks(result.sheet), result.page) for result in results] == [(sheet, 1)]
    assert [skipped.page for skipped in results.skipped] == [None, 2, 3]


def test_a_scan_of_nothing_but_backs_still_fails(tmp_path, sides):
    _, _, back, white = sides
    back.save(tmp_path / "scan.pdf", save_all=True, append_images=[white])
    (result,) = steamrollers.score(tmp_path)
    assert "no sheet" in result.error
    assert "Turn the paper over" in result.error


@pytest.mark.parametrize("pictures", [True, False])
def test_a_paper_counts_once_by_its_best_reading_and_a_copycat_counts_too(tmp_path, pictures):
    photos = {"a": photo("ann"), "b": photo("ann+", take=2), "c": photo("copycat"), "d": photo("copycat")}
    results = steamrollers.score(fill(tmp_path, **photos), pictures=pictures, jobs=1)
    early, late, copycat, copy = results
    assert [result.duplicate_of for result in results] == [late.origin, None, None, copycat.origin]
    assert [result.rank for result in results] == [2, 1, 2, 2]
    assert results.games[0].standings == [late, copycat]
    assert early.to_data()["duplicate_of"] == {"source": late.source, "page": None, "number": None}
    assert "The same piece of paper as" in copy.text()


def test_typed_sheets_are_never_duplicates():
    assert [result.duplicate_of for result in steamrollers.score(RULES_22, RULES_22)] == [None, None]
