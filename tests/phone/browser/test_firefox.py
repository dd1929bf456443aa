"""The app in Firefox itself."""

import os
import time

import pytest
from PIL import Image

from benchmarks.phone_app import PAGE, start_a_game
from phone.build.site import with_service_worker
from tests.helpers import PHOTO_22, ROOT
from tests.phone.browser.firefox import Firefox, firefox_path

# Firefox stops a service worker after these two times, which are 30 seconds each.
IMPATIENT = {"dom.serviceWorkers.idle_timeout": 2000, "dom.serviceWorkers.idle_extended_timeout": 2000}
SLOW_S, PIECES = 7, 35
TOTALS = f"[...{PAGE}.querySelectorAll('#standings .sum')].map((cell) => cell.textContent).join()"


@pytest.fixture(autouse=True)
def _needs_firefox():
    if not firefox_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Firefox.")


def slow_for(name):
    def link(path, content):
        size = -(-len(content) // PIECES) if path == name else len(content) + 1
        for start in range(0, len(content), size):
            time.sleep(SLOW_S / PIECES * (path == name))
            yield content[start : start + size]

    return link


def open_the_app(firefox, host):
    firefox.open(host.url)
    firefox.wait_for(f"{PAGE}.querySelector('body.ready #start') !== null")


def add(firefox, photo):
    firefox.choose_file("input[multiple]", photo)
    done = f"[...{PAGE}.querySelectorAll('#uploads li:not(:has(progress))')]"
    firefox.wait_for(f"{done}.some((row) => row.textContent.includes('{photo.name}'))")


def test_it_loads_and_updates_over_a_slow_link_and_scores_a_game_offline(host, tmp_path):
    host.link = slow_for("vendor/pyodide.asm.wasm.xz")
    with Firefox(tmp_path, **IMPATIENT) as firefox:
        open_the_app(firefox, host)
        firefox.wait_for(f"{PAGE}.querySelector('#offline').textContent")
        assert host.asked.count("vendor/pyodide.asm.wasm.xz") == 1
        host.link = slow_for("licences.txt")
        host.files = with_service_worker(host.files | {"licences.txt": host.files["licences.txt"] + b"\n"})
        open_the_app(firefox, host)
        firefox.wait_for(f"!{PAGE}.querySelector('#update').hidden")
        open_the_app(firefox, host)  # which starts the update; quitting would race with it
        firefox.wait_for(f"{PAGE}.querySelector('#update').hidden")

    host.is_reachable = False
    with Firefox(tmp_path) as firefox:
        open_the_app(firefox, host)
        start_a_game(firefox)
        for photo in (PHOTO_22, ROOT / "examples/photos/pencil.jpg"):
            add(firefox, photo)
        assert "22" in firefox.wait_for(f"{TOTALS}.includes(',') && {TOTALS}").split(",")


def test_protection_against_fingerprinting_spares_photos_and_is_named_for_other_pictures(host, tmp_path):
    Image.open(PHOTO_22).resize((1500, 2000)).save(tmp_path / "scan.png", compress_level=1)
    with Firefox(tmp_path / "profile", **{"privacy.resistFingerprinting": True}) as firefox:
        open_the_app(firefox, host)
        start_a_game(firefox)
        add(firefox, PHOTO_22)
        assert firefox.wait_for(TOTALS) == "22"
        add(firefox, tmp_path / "scan.png")
        firefox.wait_for(f"{PAGE}.body.textContent.includes('protection against fingerprinting')")
