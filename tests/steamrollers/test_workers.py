"""A worker that crashes, hangs or is killed costs only its own job."""

import shutil
import subprocess
import sys

import pytest

import steamrollers
from steamrollers.batch import worker_pool
from steamrollers.batch.executor import SerialExecutor, WorkerLostError
from steamrollers.batch.inputs import gather
from steamrollers.batch.reading import read_inputs
from tests.helpers import PHOTO_22, ROOT, copy_folder, posix_only


@pytest.fixture
def two_photos(tmp_path):
    (tmp_path / "photos").mkdir()
    for name in ("bad", "good"):
        shutil.copy(PHOTO_22, tmp_path / f"photos/{name}.jpg")
    return tmp_path / "photos"


@pytest.mark.parametrize(
    ("mishap", "words"),
    [
        ("os._exit(139)", "crashed or hung"),
        pytest.param("os.kill(os.getpid(), 9)", "was killed", marks=posix_only),
    ],
)
def test_a_worker_that_dies_costs_only_its_file(two_photos, sabotage, mishap, words):
    sabotage("bad.jpg", mishap)
    lost, read = steamrollers.score(two_photos, jobs=1)
    assert words in lost.error
    assert read.score.total == 22


def test_a_decoder_that_hangs_is_stopped(two_photos, sabotage, monkeypatch):
    sabotage("bad.jpg", "time.sleep(40)")
    monkeypatch.setattr(worker_pool, "TIMEOUT_S", 12)
    hung, read = steamrollers.score(two_photos, jobs=2)
    assert "crashed or hung" in hung.error
    assert read.score.total == 22


def test_a_lone_scan_still_gets_a_worker_of_its_own(tmp_path, sabotage):
    (tmp_path / "bad.pdf").write_bytes(steamrollers.print_pad().pdf)
    sabotage("bad.pdf", "os._exit(139)")
    assert "crashed" in steamrollers.score(tmp_path / "bad.pdf")[0].error


def test_a_playtest_whose_worker_dies_ends_with_an_error(sabotage):
    sabotage("plans", "os._exit(139)")
    with pytest.raises(WorkerLostError, match="crashed"):
        steamrollers.playtest(games=40, jobs=2)


def test_one_photo_needs_no_second_process(monkeypatch):
    monkeypatch.delattr(subprocess, "Popen")
    assert steamrollers.score(PHOTO_22)[0].score.total == 22


def test_both_executors_read_alike(two_photos):
    inputs = gather([two_photos, PHOTO_22.read_bytes()], []).inputs
    with worker_pool.WorkerPool(2) as pool:
        assert list(read_inputs(inputs, pool)) == list(read_inputs(inputs, SerialExecutor()))


def test_a_backport_beside_our_package_does_not_hide_the_standard_library(tmp_path, two_photos):
    site = tmp_path / "site-packages"
    copy_folder(ROOT / "steamrollers", site / "steamrollers")
    for room in ("templates", "scorer", "sheets", "scanner"):
        copy_folder(ROOT / room, site / "steamrollers" / room)
    for backport in ("typing", "dataclasses", "pathlib", "enum"):
        (site / f"{backport}.py").write_text("raise ImportError('for Python 2')")
    for own in ("scanner", "sheets", "templates", "scorer", "playtest", "cv2"):
        (tmp_path / f"{own}.py").write_text("raise ImportError('the user has other plans for this name')")
    (tmp_path / "bot.py").write_text(
        "import os.path, sys\n"
        f"sys.path.insert(sys.path.index(os.path.dirname(os.__file__)) + 1, {str(site)!r})\n"
        "import steamrollers\n"
        "print(steamrollers.__file__, *(r.error or r.status for r in steamrollers.score('photos')))"
    )
    said = subprocess.check_output([sys.executable, "bot.py"], cwd=tmp_path, text=True, timeout=100)
    assert said.strip() == f"{site / 'steamrollers' / '__init__.py'} ok ok"
