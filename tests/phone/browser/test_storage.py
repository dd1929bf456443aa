"""No game is lost: in two tabs, on a full phone, through an update, or on its way to another phone."""

import re
import zipfile

from playwright.sync_api import expect

import steamrollers
from phone.build.site import with_service_worker
from tests.helpers import PHOTO_22, ROOT, RULES_22
from tests.phone.browser.app import Gate, crashed_and_reopened
from tests.web.browser.screen import bonus, button, choose, expect_saved, totals

EXPORTED = ROOT / "tests/phone1/games.zip"
_SEND_AT_ONCE = """async ([address, names]) => {
    const send = (name) => site.sendRequest("POST", address, { body: '[{"op": "add"}]', key: name });
    return (await Promise.all(names.map(send))).map((reply) => reply.status);
}"""
PENCIL = ROOT / "examples/photos/pencil.jpg"
# Closing a connection fires no event, and that is how iOS drops one.
_SPY_ON_CONNECTIONS = """() => {
    Object.assign(self, { connections: new Set(), failures: 0 });
    const usual = IDBDatabase.prototype.transaction;
    IDBDatabase.prototype.transaction = function (...given) {
        connections.add(this);
        if (failures-- > 0) throw new DOMException("Connection lost.", "UnknownError");
        return usual.apply(this, given);
    };
}"""
QUOTA_MB = 100
# Chromium caches an origin's free space for 30 seconds, unless a write is too large for the cached figure.
_WRITE_MEGABYTES = """(megabytes) => new Promise((resolve) => {
    const blob = new Blob(Array(megabytes).fill(new Blob([new Uint8Array(1e6)])));
    const opening = indexedDB.open("scratch");
    opening.onupgradeneeded = () => {
        const { transaction } = opening.result.createObjectStore("blobs").put(blob, 1);
        transaction.oncomplete = transaction.onabort = () => resolve(transaction.error?.name);
    };
})"""
_CHOOSE_EARLY = """document.addEventListener("readystatechange", () => {
    const [input, chosen] = [document.querySelector("#import input"), new DataTransfer()];
    chosen.items.add(new File(["Ann: 22"], "games.zip"));
    if (input) input.files = chosen.files;
}, { once: true })"""


class Disk:
    def __init__(self, app, host):
        self._tab, self._devtools = app.tab, app.tab.context.new_cdp_session(app.tab)
        self._origin = f"http://127.0.0.1:{host.server_port}"
        self._limit(quotaSize=QUOTA_MB * 10**6)

    def fill(self):
        self._limit(quotaSize=1)
        assert self._tab.evaluate(_WRITE_MEGABYTES, 2 * QUOTA_MB) == "QuotaExceededError"

    def free(self):
        self._limit()

    def _limit(self, **size):
        self._devtools.send("Storage.overrideQuotaForOrigin", {"origin": self._origin, **size})


def import_games(app, content):
    app.follow("Export or import")
    choose(app.page.get_by_label("Import"), content, "games.zip")
    expect(app.page.locator("#import [role=status]")).to_contain_text("Imported")
    app.follow("All games")
    expect(app.page.locator("#start")).to_be_visible()


def test_a_file_that_is_chosen_before_the_pages_script_has_come_is_answered(phone):
    app = phone()
    app.tab.add_init_script(_CHOOSE_EARLY)
    app.follow("Export or import")
    expect(app.page.locator("#import .error")).to_contain_text("ZIP")


def test_two_tabs_see_each_other_and_neither_overwrites_the_other(phone):
    first = phone()
    first.start_a_game()
    first.tap("Enter a sheet by tapping")
    expect(bonus(first.page)).to_have_text("0")
    second = phone(beside=first)
    second.tap("Bonus: one more")
    expect(bonus(first.page)).to_have_text("1")

    game = first.tab.url.partition("#")[2].partition("/sheets")[0]
    for name, app in (("a", first), ("b", second)):
        sending = f"(asked) => {{ window.sent = ({_SEND_AT_ONCE})(asked) }}"
        app.tab.evaluate(sending, [f"app/{game}/edits", [f"{name}{n}" for n in range(6)]])
    assert first.tab.evaluate("sent") + second.tab.evaluate("sent") == [200] * 12
    second.tab.close()
    first.reload()
    first.follow("Back to the standings")
    expect(totals(first.page)).to_have_count(13)


def test_a_second_tab_neither_drops_waiting_photos_nor_is_taken_for_a_crash(phone):
    first = phone()
    first.start_a_game()
    with first.tab.expect_file_chooser() as chooser:
        first.page.get_by_text("Choose photos").tap()
    second = phone(beside=first)
    expect(second.page.locator("body.ready")).to_be_attached()
    expect(second.tab.locator("#error")).to_be_hidden()
    chooser.value.set_files(sorted((ROOT / "examples/photos").iterdir()))
    for app in (first, second):
        expect(totals(app.page)).to_have_count(3)
        expect_saved(app.page)


def test_changes_that_an_earlier_release_left_waiting_are_sent(phone):
    app = phone()
    app.start_a_game()
    item = {"id": "old", "game": app.tab.url.rpartition("/")[2], "edits": [{"op": "add"}], "label": "Adding"}
    app.tab.evaluate("(item) => localStorage.setItem('outbox', JSON.stringify([item]))", item)
    app.reload()
    expect(totals(app.page)).to_have_text(["0"])


def test_a_full_store_is_an_error_and_the_change_is_kept_until_there_is_room(host, phone):
    app = phone()
    disk = Disk(app, host)
    import_games(app, EXPORTED.read_bytes())
    app.follow("Friday")
    app.tap("Remove this game")
    expect(app.page.locator("#gone")).to_be_visible()
    app.follow("All games")
    app.start_a_game("Sunday")
    app.tap("Enter a sheet by tapping")
    expect(bonus(app.page)).to_have_text("0")

    disk.fill()
    app.tap("Bonus: one more")
    expect(app.page.locator("#state")).to_contain_text("not saved yet. This phone’s storage is full")
    app.reload()
    expect(app.page.locator("#state")).to_contain_text("storage is full")
    expect(app.page.locator("#total")).to_have_text("0")
    disk.free()
    expect_saved(app.page)
    expect(app.page.locator("#total")).to_have_text("1")

    app.tab.goto(f"{host.url}#phone")
    app.page.get_by_text("Free the space of 1 removed game").tap()
    expect(button(app.page, "Delete for good")).to_be_disabled()
    expect(app.page.locator("#purge label")).to_contain_text(
        re.compile(r"Friday\s*\d\d \w+ 20\d\d.*1 sheet\s*.* 23", re.S)
    )
    app.page.locator("#purge label").tap()
    app.tap("Delete 1 game for good")
    expect(app.page.locator("#purge")).to_have_count(0)
    app.tab.goto("about:blank")
    with app.tab.expect_download() as download:  # as when its link is opened in a new tab
        app.tab.goto(f"{host.url}app/phone/games.zip")
    expect(app.tab.locator("#welcome")).to_have_count(0)
    names = zipfile.ZipFile(download.value.path()).namelist()
    assert sum(name.endswith(".steamrollers/game") for name in names) == 2  # Sunday's, and the tournament's


def test_reading_goes_on_under_any_page_and_an_export_waits_for_it(host, phone):
    reader = Gate(host, "reader")
    app = phone()
    app.start_a_game()
    for photo in (PHOTO_22, PENCIL):
        choose(app.page.get_by_label("Choose photos"), photo.read_bytes(), photo.name)
    app.follow("All games")
    app.follow("Export or import")
    expect(app.page.locator("#uploads li")).to_have_count(2)
    with app.tab.expect_download() as download:
        app.follow("Export")
        expect(app.page.locator("a.waiting")).to_be_visible()
        reader.open()
    totals = [result.score.total for result in steamrollers.score(download.value.path())]
    assert totals == [result.score.total for result in steamrollers.score(PHOTO_22, PENCIL)]


def test_a_full_phone_holds_its_photo_while_space_is_freed(host, phone):
    app = phone()
    disk = Disk(app, host)
    app.expect_offline()
    import_games(app, EXPORTED.read_bytes())
    app.start_a_game("Sunday")
    disk.fill()
    choose(app.page.get_by_label("Choose photos"), PHOTO_22.read_bytes())
    expect(app.page.locator("#state")).to_contain_text("storage is full")
    game = app.tab.url
    app.follow("All games")
    app.follow("Export or import")
    expect(app.page.locator("#state")).to_contain_text("storage is full")
    before = app.exported_totals("Do not wait, and leave them out")
    other = phone(beside=app)  # which cannot see the photo, and must not give it up for lost
    other.tab.goto(game)
    expect(other.page.locator("#uploads")).to_contain_text("Waiting to read")
    disk.free()
    expect(totals(other.page)).to_have_text(["22"])
    other.tab.close()
    assert app.exported_totals() == sorted([*before, 22])


def test_a_pad_is_learnt_through_a_reload_and_listed_after_leaving_its_page(host, phone):
    reader = Gate(host, "reader")
    app = phone()
    app.follow("Pads and maps")
    choose(app.page.get_by_label("Choose a file"), (ROOT / "examples/pad/blank.jpg").read_bytes(), "blank.jpg")
    app.until_photos_are_stored()
    app.reload()
    expect(app.page.locator("#uploads")).to_contain_text("blank.jpg")
    app.follow("SteamRollers")
    expect(app.page.locator("#state")).to_contain_text("Saving")
    reader.open()
    expect(app.page.locator("#notices")).to_contain_text("blank.jpg was learnt. Check")
    app.tap("OK")
    app.follow("Pads and maps")
    expect(app.page.locator("#live .game")).to_contain_text("A pad of")


def test_a_waiting_photo_can_be_cancelled_and_so_can_one_that_is_being_read(host, phone):
    reader = Gate(host, "reader")
    app = phone()
    app.start_a_game()
    for name in ("waiting.jpg", "stuck.jpg"):
        choose(app.page.get_by_label("Choose photos"), PENCIL.read_bytes(), name)
    app.tap("Cancel stuck.jpg")
    app.tap("Cancel waiting.jpg")
    expect_saved(app.page)
    reader.open()
    app.add(PHOTO_22.read_bytes(), "good.jpg")
    app.worker("background").evaluate("() => { onmessage = () => {} }")
    choose(app.page.get_by_label("Choose photos"), PENCIL.read_bytes(), "endless.jpg")
    expect(app.page.locator("#uploads")).to_contain_text("Reading endless.jpg")
    app.tap("Cancel endless.jpg")
    assert "here already" in app.add(PHOTO_22.read_bytes(), "again.jpg")
    expect(totals(app.page)).to_have_text(["22"])


def test_a_photo_that_crashes_the_tab_is_given_up_after_two_tries(host, phone):
    usual = host.files["worker.js"]
    hang = b"if (needsReader) for (new BroadcastChannel('reading').postMessage(1); ; );"
    hanging = usual.replace(b"if (!request) return {};", hang + b"if (!request) return {};")
    assert hanging != usual
    host.files = with_service_worker(host.files | {"worker.js": hanging})
    app = phone(script="(window.news = new BroadcastChannel('reading')).onmessage = () => (isBeingRead = true)")
    app.start_a_game()
    choose(app.page.get_by_label("Choose photos"), PHOTO_22.read_bytes(), "huge.jpg")
    for _ in range(2):
        expect(app.page.locator("#uploads")).to_contain_text("Reading huge.jpg")
        app.until("window.isBeingRead")
        app = crashed_and_reopened(app, phone)
    expect(app.page.locator("#notices")).to_contain_text("Not saved: huge.jpg. The app was closed each time")
    expect(app.page.locator("#uploads progress")).to_have_count(0)


def test_a_dropped_connection_to_the_store_costs_nothing_and_a_dead_store_offers_a_restart(phone):
    app = phone()
    worker = app.worker("pages")
    app.start_a_game()
    worker.evaluate(_SPY_ON_CONNECTIONS)
    app.tap("Enter a sheet by tapping")
    expect(bonus(app.page)).to_have_text("0")
    worker.evaluate("() => { connections.forEach((connection) => connection.close()); failures = 1 }")
    app.tap("Bonus: one more")
    expect(app.page.locator("#total")).to_have_text("1")
    expect(app.tab.locator("#error")).to_be_hidden()

    worker.evaluate("() => { failures = Infinity }")
    app.tap("Bonus: one more")
    button(app.tab, "Restart the app").tap()
    expect(app.page.locator("#total")).to_have_text("2")


def test_an_update_is_fetched_whole_and_keeps_the_games(host, phone):
    app = phone()
    app.expect_offline()
    import_games(app, EXPORTED.read_bytes())
    later = host.files["assets/app.css"] + b"#start h1 { color: rgb(1, 2, 3) }"
    host.files = with_service_worker(host.files | {"assets/app.css": later})
    host.asked.clear()
    # Not by a reload: a slow start finds the update already whole, and takes it without asking.
    app.tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(button(app.page, "Update")).to_be_visible()
    assert set(host.asked) == {"service-worker.js", "assets/app.css"}
    host.is_reachable = False
    app.tap("Update")
    expect(app.page.locator("#start h1")).to_have_css("color", "rgb(1, 2, 3)")
    app.follow("Friday")
    expect(totals(app.page)).to_have_text(["23"])
    app.add(RULES_22.read_bytes(), "typed.json")
    expect(totals(app.page)).to_have_text(["23", "22"])
