"""What a person does with the phone app."""

from playwright.sync_api import expect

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

    def reader(self):
        return next((w for w in self.tab.workers if w.evaluate("self.name") == "background"), None)
