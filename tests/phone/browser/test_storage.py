"""No game is lost: in two tabs, on a full phone, through an update, or on its way to another phone."""

import zipfile

from playwright.sync_api import expect

from phone.build.site import with_service_worker
from tests.helpers import ROOT, RULES_22
from tests.web.browser.screen import bonus, button, choose, expect_saved, totals

EXPORTED = ROOT / "tests/phone1/games.zip"
_SEND_AT_ONCE = """async ([address, names]) => {
    const send = (name) => site.sendRequest("POST", address, { body: '[{"op": "add"}]', key: name });
    return (await Promise.all(names.map(send))).map((reply) => reply.status);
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


def test_a_full_store_is_an_error_and_the_change_is_kept_until_there_is_room(host, phone):
    app = phone()
    devtools, origin = app.tab.context.new_cdp_session(app.tab), f"http://127.0.0.1:{host.server_port}"
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": QUOTA_MB * 10**6})
    import_games(app, EXPORTED.read_bytes())
    app.follow("Friday")
    app.tap("Remove this game")
    expect(app.page.locator("#gone")).to_be_visible()
    app.follow("All games")
    app.start_a_game("Sunday")
    app.tap("Enter a sheet by tapping")
    expect(bonus(app.page)).to_have_text("0")

    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    assert app.tab.evaluate(_WRITE_MEGABYTES, 2 * QUOTA_MB) == "QuotaExceededError"
    app.tap("Bonus: one more")
    expect(app.page.locator("#state")).to_contain_text("not saved yet. This phone’s storage is full")
    app.reload()
    expect(app.page.locator("#state")).to_contain_text("storage is full")
    expect(app.page.locator("#total")).to_have_text("0")
    devtools.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    expect_saved(app.page)
    expect(app.page.locator("#total")).to_have_text("1")

    app.tab.goto(f"{host.url}#phone")
    app.page.get_by_text("Delete 1 removed game for good").tap()
    app.tap("Delete for good")
    expect(app.page.locator("#purge")).to_have_count(0)
    app.tab.goto("about:blank")
    with app.tab.expect_download() as download:  # as when its link is opened in a new tab
        app.tab.goto(f"{host.url}app/phone/games.zip")
    expect(app.tab.locator("#welcome")).to_have_count(0)
    names = zipfile.ZipFile(download.value.path()).namelist()
    assert sum(name.endswith(".steamrollers/game") for name in names) == 2  # Sunday's, and the tournament's


def test_an_update_is_fetched_whole_and_keeps_the_games(host, phone):
    app = phone()
    expect(app.page.locator("#offline")).to_contain_text("works offline now")
    import_games(app, EXPORTED.read_bytes())
    later = host.files["assets/app.css"] + b"#start h1 { color: rgb(1, 2, 3) }"
    host.files = with_service_worker(host.files | {"assets/app.css": later})
    host.asked.clear()
    app.reload()
    expect(button(app.page, "Update")).to_be_visible()
    assert set(host.asked) == {"service-worker.js", "assets/app.css"}
    host.is_reachable = False
    app.tap("Update")
    expect(app.page.locator("#start h1")).to_have_css("color", "rgb(1, 2, 3)")
    app.follow("Friday")
    expect(totals(app.page)).to_have_text(["23"])
    app.add(RULES_22.read_bytes(), "typed.json")
    expect(totals(app.page)).to_have_text(["23", "22"])
