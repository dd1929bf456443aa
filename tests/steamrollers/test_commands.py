import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import steamrollers
from tests.helpers import COMMAND, PHOTO_22, ROOT, RULES_22, TWO_ROUTES, copy_folder, run, write_sheet


def test_every_example_photo_reads_ok():
    done = run("score", "examples/photos", "--json", cwd=ROOT)
    results = json.loads(done.stdout)["results"]
    assert (done.returncode, done.stderr, {result["status"] for result in results}) == (0, "", {"ok"})
    (example,) = (result for result in results if Path(result["source"]) == PHOTO_22.relative_to(ROOT))
    written = {"deliveries": 13, "links": 4, "towns": 5, "engine": 2, "cards": -2, "total": 22}
    assert example["sheet"] == json.loads(RULES_22.read_text()) | {"written": written}
    assert example["score"] == {
        "deliveries": 13,
        "links": 4,
        "towns": 5,
        "network": 9,
        "engine": 2,
        "cards": -2,
        "total": 22,
    }


def test_the_breakdown_names_links_and_missing_cards_and_keeps_names_as_text(tmp_path):
    write_sheet(tmp_path / "a.json", player="\x1b[2JAnn", tracks={"B2": "NE-S", "B3": "N-S"})
    write_sheet(tmp_path / "b.json", deliveries=2, engine=[1], doubts=[{"where": "A1", "why": "Smudged."}])
    done = run("score", tmp_path)
    assert done.returncode == 3
    for words in (
        "yellow 1 to grey 3 by B2 (town), B3",
        "no card points",
        "provisional",
        "stronger engine",
        "\\x1b[2JAnn",
    ):
        assert words in done.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("score missing.jpg", 1, "no such file"),
        ("score", 2, "Missing argument"),
        ("print -o pad.svg", 2, ".png"),
        ("score mistyped --save out", 1, "no such file"),
        ("print --players 6", 2, "range"),
        ("print --difficulty hard --fresh --roll 2", 2, "only one"),
        ("print --map missing.toml", 1, "no such file"),
        ("routes missing.json --from 1 --cube red", 1, "no such file"),
    ],
)
def test_mistakes_get_a_message_and_a_status(tmp_path, arguments, status, words):
    done = run(*arguments.split(), cwd=tmp_path)
    assert done.returncode == status
    assert words in done.stdout + done.stderr
    assert not list(tmp_path.iterdir())


def test_routes_as_json():
    done = run("routes", TWO_ROUTES, "--from", 1, "--cube", "RED", "--json")
    assert json.loads(done.stdout)["routes"][0] == {"to": 2, "cities": [1, 4, 2], "towns": 2, "distance": 4}
    done = run("routes", PHOTO_22, "--from", 1, "--cube", "blue", "--json")
    assert (done.returncode, json.loads(done.stdout)) == (0, {"format": 1, "routes": []})


@pytest.mark.parametrize("piped", [PHOTO_22, RULES_22])
def test_standard_input(piped):
    with piped.open("rb") as file:
        (result,) = json.loads(run("score", "-", "--json", stdin=file).stdout)["results"]
    assert (result["source"], result["score"]["total"]) == ("-", 22)


def test_verbose_logs_each_step_and_keeps_tracebacks_from_workers(tmp_path):
    (tmp_path / "cut.jpg").write_bytes(PHOTO_22.read_bytes()[:90_000])
    command = [*COMMAND, "score", PHOTO_22, tmp_path / "cut.jpg", "--json", "--verbose"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert len(json.loads(done.stdout)["results"]) == 2
    steps = "reading .*rules-22.*decoded.*sighted.*located.*separated.*read .*cut.jpg.*Traceback.*cut off"
    assert re.search(steps, done.stderr, re.DOTALL)


def test_debug_writes_each_steps_picture_even_where_no_sheet_is_found(tmp_path):
    Image.new("RGB", (300, 200), "tan").save(tmp_path / "table.jpg")
    run("score", PHOTO_22, tmp_path / "table.jpg", "--debug", tmp_path / "steps")
    written = {
        folder.name: sorted(p.stem for p in folder.iterdir()) for folder in (tmp_path / "steps").iterdir()
    }
    assert written == {
        "rules-22": [
            "01-decoded",
            "02-markers",
            "03-aligned",
            "04-flat",
            "05-ink",
            "06-expected-print",
            "reading-1",
        ],
        "table": ["01-decoded", "02-markers"],
    }
    assert all(Image.open(path).width >= 300 for path in (tmp_path / "steps").glob("*/*"))


def test_playtest_reports_in_words():
    assert "Wins by seat" in run("playtest", "--games", 2, "--players", 2).stdout


def test_a_sheet_file_needs_no_heavy_library():
    code = f"import sys, steamrollers.cli.commands; steamrollers.score({str(RULES_22)!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cv2", "numpy", "reportlab", "PIL", "flask"} & set(loaded)


def test_every_exported_name_loads():
    assert [getattr(steamrollers, name).__name__ for name in steamrollers.__all__] == steamrollers.__all__


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_ctrl_c_leaves_nothing(tmp_path):
    import termios

    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [
        *COMMAND,
        "score",
        *[PHOTO_22] * 500,
        "--csv",
        tmp_path / "out.csv",
        "--save",
        tmp_path / "saved",
    ]

    def heed_ctrl_c():  # a shell starts its background jobs deaf to it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    process = subprocess.Popen(command, stderr=terminal, start_new_session=True, preexec_fn=heed_ctrl_c)
    os.close(terminal)
    try:
        shown = b""
        while not re.search(rb" [1-9]\d*/500", shown):
            shown += os.read(screen, 1000)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(30) == 130
    finally:
        process.kill()
    assert b"Traceback" not in os.read(screen, 10_000)
    assert not list(tmp_path.iterdir())


def test_the_readmes_python_example(tmp_path):
    copy_folder(ROOT / "examples/photos", tmp_path / "examples/photos")
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    assert "rules-22.jpg ok 22" in subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, text=True
    )
