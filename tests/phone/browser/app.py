"""What a person does with the phone app."""

import threading
import time
from contextlib import suppress

from playwright.sync_api import Error, expect

import steamrollers
from tests.web.browser.screen import button, choose

TIMEOUT_MS = 90_000


class App:
    def __init__(self, tab):
        self.tab, self.page = tab, tab.frame_locator("iframe")

    def follow(self, name):
        self.page.get_by_role("link", name=name).first.tap()

    def tap(self, name):
        button(self.page, name).tap()

    def start_a_game(self, title="Friday"):
        self.page.get_by_label("Name of the game (optional)").fill(title)
        self.tap("Start a game")
        expect(self.page.locator("body.ready #standings")).to_be_visible()

    def add(self, content, name):
        """Gives what the page then says of it."""
        choose(self.page.get_by_label("Choose photos"), content, name)
        row = self.page.locator("#uploads li:not(:has(progress))", has_text=name)
        return row.inner_text()

    def expect_refused(self, content, name, cause):
        assert "was not added" in self.add(content, name)
        expect(self.page.locator("main").get_by_text(cause).first).to_be_visible()

    def download(self, control):
        with self.tab.expect_download() as download:
            control.tap()
        return download.value

    def download_link(self, name):
        return self.download(self.page.get_by_role("link", name=name, exact=True))

    def reload(self):
        self.tab.frames[1].wait_for_load_state()
        self.tab.reload()
        expect(self.tab.locator("#welcome")).to_have_count(0)

    def worker(self, name):
        """Waits for it to start. Its event could pass while the others are asked their names."""
        return self._poll(lambda: [w for w in self.tab.workers if _name_of(w) == name], f"worker {name}")[0]

    def until(self, script):
        """Playwright's own wait takes any promise for true."""
        self._poll(lambda: self.tab.evaluate(script), script)

    def _poll(self, ask, what):
        deadline = time.monotonic() + TIMEOUT_MS / 1000
        while not (answer := ask()):
            assert time.monotonic() < deadline, f"waited in vain for {what}"
            self.tab.wait_for_timeout(50)
        return answer

    def until_photos_are_stored(self):
        self.until("site.photos.settled().then(() => true)")

    def in_python(self, name, code):
        return self.worker(name).evaluate(
            "async (code) => (await import('./python.js')).pyodide.runPython(code)", code
        )

    def has_reader(self):
        return any(_name_of(worker) == "background" for worker in self.tab.workers)

    def expect_offline(self):
        expect(self.page.locator("#offline")).to_have_text("✓ Works offline")

    def exported_totals(self, link="Export"):
        return sorted(result.score.total for result in steamrollers.score(self.download_link(link).path()))


def _name_of(worker):
    with suppress(Error):  # it may just have been terminated
        return worker.evaluate("self.name")


def crashed_and_reopened(app, phone):
    """The tab's process is killed, so that it gets no event."""
    app.tab.wait_for_timeout(300)  # for the browser to note what the page has stored
    with app.tab.expect_event("crash"), suppress(Error):
        app.tab.goto("chrome://crash", timeout=1000)
    return phone(beside=app)


class Gate:
    """A link that holds back the files whose names have `part` in them, half sent, until it is opened."""

    def __init__(self, host, part):
        self.part, self._opened, host.link = part, threading.Event(), self

    def __call__(self, path, content):
        yield content[: len(content) // 2]
        if self.part in path:
            self._opened.wait(TIMEOUT_MS / 1000)
        yield content[len(content) // 2 :]

    def open(self):
        self._opened.set()
