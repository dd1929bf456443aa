import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core

import cv2
import pytest
from hypothesis import HealthCheck, settings

cv2.setNumThreads(1)
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    from benchmarks.chromium import chromium_path

    if not (path := chromium_path()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Chromium, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def sabotage(tmp_path_factory, monkeypatch):
    """Makes every Python started from now on run `mishap` when it opens a file with that in its name."""

    def arrange(name, mishap):
        folder = tmp_path_factory.mktemp("sabotage")
        (folder / "sitecustomize.py").write_text(
            "import os, sys, time\n"
            "def hook(event, arguments):\n"
            f"    if event == 'open' and {name!r} in os.path.basename(str(arguments[0])):\n"
            f"        {mishap}\n"
            "sys.addaudithook(hook)"
        )
        monkeypatch.setenv("PYTHONPATH", str(folder))

    return arrange


@pytest.fixture
def quick_reader(monkeypatch):
    """`score` reads each photo's bytes only once, and in this process."""
    from tests.papers import MemoizingExecutor

    monkeypatch.setattr("steamrollers.api.scoring.executor_for", lambda *_: MemoizingExecutor())
