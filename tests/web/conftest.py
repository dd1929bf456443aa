import os
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import COMMAND

expect.set_options(timeout=30_000)


class Server:
    """The real command, always reached over loopback."""

    def __init__(self, folder):
        self.folder, self.port, self.process = folder, 0, None

    def start(self, *options):
        command = [*COMMAND, "serve", "--port", str(self.port), "--save", self.folder, *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        for line in self.process.stdout:
            if found := re.search(r"http://127\.0\.0\.1:(\d+)/\S*", line):
                self.url, self.port = found[0], int(found[1])
                return self
        raise AssertionError("the server printed no address")

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()


@pytest.fixture
def server(tmp_path):
    server = Server(tmp_path / "games")
    yield server
    server.kill()


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install Chromium, or set CHROMIUM to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def phone(browser):
    """Opens an address on a new phone. Any script error fails the test."""
    contexts, errors = [], []

    def open_page(url):
        contexts.append(
            browser.new_context(viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
