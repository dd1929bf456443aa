"""Two phones at one table, each on its own slow connection."""

import json
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import steamrollers
from steamrollers.web.lan_addresses import lan_addresses
from tests.helpers import write_sheet
from tests.papers import drawn, photo, tablecloth
from tests.phones import Table
from tests.web.browser.screen import bonus, button, choose, double_tap, expect_saved, fits_the_phone, totals

UNDO = "↶ Undo"


@pytest.fixture
def table(server):
    """Sets a game up, and reads what is on disk."""
    return Table(server.folder)


@pytest.fixture
def both(server, table, phone):
    def open_both(sheet=None):
        url = server.start().url[:-1] + table.url + (f"/sheets/{sheet}" if sheet else "")
        return phone(url), phone(url)

    return open_both


@pytest.fixture
def ann(table):
    table.upload(photo("ann"))
    return table.ids[0]


def test_undo_says_what_it_does_and_stops_at_another_phones_change(both, table):
    one, two = both()
    choose(one.get_by_label("Choose photos"), photo("ann", "bob"))
    expect(one.locator("#undoable")).to_have_text("Undo takes back: Sheet 1 added. Sheet 2 added")
    two.get_by_label("Name on Sheet 2").fill("Bob")
    expect(one.get_by_label("Name on Sheet 2")).to_have_value("Bob")
    button(one, UNDO).tap()
    expect(one.locator("#notices")).to_contain_text(
        "Not undone: Sheet 1 added. Sheet 2 added. Someone has corrected Bob"
    )
    button(one, "OK").tap()

    button(one, "Enter a sheet by tapping").tap()
    expect(one.locator("#heading")).to_contain_text("Sheet 3")
    expect(one.locator("#undoable")).to_contain_text("Sheet 3 added")
    one.wifi.replies_to_drop = 1
    double_tap(one, button(one, UNDO))
    expect(one.locator("#standings")).to_be_visible()
    expect(one.locator("#state")).to_contain_text("Undone: Sheet 3 added")
    expect(button(one, UNDO)).to_be_disabled()
    assert [sheet.player for sheet in table.sheets] == [None, "Bob"]


def test_any_phone_restores_a_removed_sheet_or_game(both, table, ann):
    table.edit("player", ann, name="Ann")
    one, two = both(ann)
    button(one, "Remove").tap()
    two.get_by_text("Removed and replaced sheets").tap()
    button(two, "Restore Ann").tap()
    expect(totals(one)).to_have_count(1)
    one.get_by_label("Name of the game").fill("Club night")
    expect(two.get_by_role("heading", name="Club night")).to_be_visible()
    with two.expect_download() as download:
        two.get_by_role("link", name="Download CSV").tap()
    assert download.value.suggested_filename == "Club night.csv"

    double_tap(one, button(one, "Remove this game"))
    two.get_by_role("link", name="All games").tap()
    two.get_by_text("Removed games").tap()
    two.get_by_role("link", name="Club night").tap()
    button(two, "Restore this game").tap()
    expect(one.get_by_label("Name on Sheet 1")).to_have_value("Ann")


def test_retakes_keep_corrections_and_count_each_paper_once(both, table):
    table.upload(photo("ann", "bob!"))
    one, two = both()
    expect(two.get_by_alt_text("The sheet that could not be read")).not_to_have_js_property("naturalWidth", 0)
    one.get_by_role("link", name="Correct this sheet").tap()
    button(one, "Bonus: one more").tap()
    expect_saved(one)
    two.wifi.replies_to_drop = 1
    choose(two.get_by_label("Take a photo"), photo("bob"))
    expect(two.locator(".status.failed")).to_have_count(0)
    expect(one.get_by_label("Photograph again")).to_have_attribute("capture", "environment")
    choose(one.get_by_label("Photograph again"), photo("ann", take=2))
    expect(one.locator("#heading")).to_contain_text("Sheet 1b")
    expect(bonus(one)).to_have_text("1")
    assert table.sheets == [replace(drawn("ann"), bonus=1), drawn("bob")]

    choose(two.get_by_label("Choose photos"), json.dumps(drawn("bob").to_data()).encode(), "bob.json")
    expect(two.locator(".winner")).to_contain_text("lead")
    button(two, "Yes, count it once").tap()
    expect(totals(two)).to_have_count(2)


def test_nobody_wins_while_a_player_is_missing_or_a_refusal_stands(both, table):
    table.upload(photo("ann", "bob"))
    one, two = both()
    button(one, "3 players").tap()
    expect(two.locator("#standings")).to_contain_text("1 of 3 sheets is missing")
    expect(two.locator(".winner")).to_contain_text("leads")
    one.wifi.replies_to_drop = 1
    choose(one.get_by_label("Take a photo"), tablecloth())
    expect(two.locator(".refusal")).to_contain_text("no sheet")
    expect_saved(one)
    one.reload()
    expect(one.get_by_alt_text("The photo that was refused")).to_have_count(1)
    assert fits_the_phone(one)
    choose(two.locator(".refusal").get_by_label("Photograph again"), photo("cy"))
    expect(one.locator(".winner")).to_contain_text("wins")
    expect(one.locator(".refusal")).to_have_count(0)


def test_a_double_tap_does_one_thing(both, table):
    doubts = [{"where": at, "why": "Smudged."} for at in ("A1", "A2", "A3")]
    write_sheet(table.game.contents.folder / "a.json", doubts=doubts, bonus=1)
    one, two = both()
    one.wifi.delay_s = 0
    double_tap(one, button(one, "It is right").first)
    expect(two.locator(".doubt")).to_have_count(2)
    expect(one.locator(".settled")).to_have_count(1)

    one.wifi.delay_s = 1
    double_tap(one, button(one, "Enter a sheet by tapping"))
    expect(one.locator("#heading")).to_contain_text("Sheet 1")
    one.wifi.delay_s = 0.1
    double_tap(one, button(one, "D4: empty"))
    expect(one.locator("#picker")).to_be_visible()
    double_tap(one, button(one, "N-S"))
    expect_saved(one)
    expect(one.locator("#picker")).to_be_hidden()
    assert [(len(sheet.doubts), len(sheet.tracks)) for sheet in table.sheets] == [(1, 1), (2, 0)]

    two.get_by_role("link", name="All games").tap()
    two.wifi.replies_to_drop = 1
    two.wait_for_selector(".ready #start")
    double_tap(two, button(two, "Start a game"))
    expect(two.locator("#photos")).to_be_visible()
    assert len(table.store.games()) == 2


def test_another_phones_change_moves_nothing_under_the_finger(both, table):
    doubts = [{"where": at, "why": "Smudged."} for at in ("A1", "A2", "A3", "A4", "A5", "B1")]
    write_sheet(table.game.contents.folder / "a.json", doubts=doubts)
    one, two = both()
    last = one.locator(".doubt", has_text="check A5").get_by_role("button")
    last.tap(trial=True)
    before = last.bounding_box()
    for at in ("A1", "A4"):
        two.locator(".doubt", has_text=f"check {at}").get_by_role("button").tap()
    choose(two.get_by_label("Take a photo"), photo("ann"))
    expect(totals(one)).to_have_count(2)
    expect(one.locator(".doubt")).to_have_count(4)
    assert last.bounding_box() == pytest.approx(before, abs=2)


def test_two_phones_that_settle_one_count_settle_it_once(both, table, ann):
    one, two = both(ann)
    expect(bonus(two)).to_have_text("0")
    two.wifi.holds_pages = True
    button(one, "Bonus: one more").tap()
    expect_saved(one)
    button(two, "Bonus: one more").tap()
    expect(two.locator("#undoable")).to_be_empty()
    assert (two.wifi.posts, table.sheets[0].bonus) == (1, 1)

    for _ in range(2):
        button(one, "Bonus: one more").tap()
    expect_saved(one)
    button(two, "Bonus: one less").tap()
    expect(two.locator("#notices")).to_contain_text(
        "Not saved: Bonus to 0. Someone has changed bonus since, to 3."
    )
    two.wifi.holds_pages = False
    expect(bonus(two)).to_have_text("3")


def test_what_waits_outlasts_back_and_reload_and_says_so(both, table, ann):
    one, two = both()
    one.get_by_role("link", name="Correct this sheet").tap()
    button(one, "Bonus: one more").tap(trial=True)
    one.wifi.is_down = True
    for _ in range(2):
        button(one, "Bonus: one more").tap()
    one.get_by_label("Player’s name").press_sequentially("Ann Lee")
    choose(one.get_by_label("Photograph again"), photo("ann", take=2))
    expect(one.locator("#state")).to_have_text("Offline: 4 changes kept on this phone, to send")
    expect(bonus(one)).to_have_text("2")
    expect(one.get_by_label("Player’s name")).to_contain_class("waiting")
    one.goto("about:blank")
    assert table.sheets == [drawn("ann")]

    one.wifi.is_down, one.wifi.replies_to_drop = False, 3
    one.go_back()
    one.reload()
    one.get_by_role("link", name="Game").tap()
    expect(two.get_by_label("Name on Sheet 1b")).to_have_value("Ann Lee")
    expect_saved(one)
    expect(one.locator("#notices li")).to_have_count(0)
    assert table.sheets == [replace(drawn("ann"), bonus=2, player="Ann Lee")]


def test_a_photo_is_not_said_to_be_kept_until_the_phone_has_stored_it(both):
    one, _ = both()
    one.evaluate("""() => {
        const read = Blob.prototype.arrayBuffer, slow = new Promise((resolve) => (window.store = resolve));
        Blob.prototype.arrayBuffer = function () { return slow.then(() => read.call(this)) };
    }""")
    one.wifi.is_down = True
    choose(one.get_by_label("Choose photos"), photo("ann"))
    expect(one.locator("#state")).to_contain_text("1 change not saved yet. The computer cannot be reached")
    one.evaluate("store()")
    expect(one.locator("#state")).to_have_text("Offline: 1 change kept on this phone, to send")


def test_a_name_is_undone_a_visit_at_a_time(both, ann):
    one, two = both()
    for name in ("Ann", "Annabel"):
        one.get_by_label("Name on Sheet 1").fill(name)
        one.keyboard.press("Enter")
        expect(two.get_by_label("Name on Sheet 1")).to_have_value(name)
    expect(one.locator("#undoable")).to_contain_text("“Annabel”, in place of “Ann”")
    button(one, UNDO).tap()
    expect(two.get_by_label("Name on Sheet 1")).to_have_value("Ann")


def test_nobody_wins_on_a_phone_that_holds_a_change(both, table):
    table.upload(photo("ann", "bob"))
    one, two = both()
    button(one, "2 players").tap(trial=True)
    expect(one.locator(".winner")).to_contain_text("wins")
    one.wifi.is_down = True
    choose(one.get_by_label("Take a photo"), photo("cy"))
    expect(one.locator(".winner")).to_contain_text("leads")
    one.wifi.is_down = False
    expect(totals(two)).to_have_count(3)


def test_the_place_that_a_tap_jumps_to_takes_no_second_tap(both, table):
    write_sheet(table.game.contents.folder / "a.json", doubts=[{"where": "bonus", "why": "Smudged."}])
    one, _ = both(table.ids[0])
    button(one, "Correct it").tap(trial=True)
    jump = (
        "more => { document.querySelector('[data-go]').click(); return getComputedStyle(more).pointerEvents }"
    )
    assert button(one, "Bonus: one more").evaluate(jump) == "none"
    expect(bonus(one)).to_be_in_viewport()


def test_slow_replies_still_arrive_and_a_field_shows_a_later_change(both, table, ann):
    one, two = both()
    field = one.get_by_label("Name on Sheet 1")
    expect(one.locator("#standings .handwritten")).to_be_in_viewport()
    one.wifi.delay_s = 2.5
    field.press_sequentially("Ann ", delay=100)
    expect(one.locator("#state")).to_contain_text("Saving")
    expect_saved(one)
    field.press_sequentially("Lee")
    expect(two.get_by_label("Name on Sheet 1")).to_have_value("Ann Lee")
    two.get_by_label("Name on Sheet 1").fill("Anna")
    expect(field).to_have_value("Anna")
    expect(field).to_be_focused()


def test_a_redraw_keeps_the_caret_a_choice_and_an_open_list(both, table):
    table.edit("add")
    table.edit("remove", table.ids[0])
    one, two = both()
    one.get_by_text("Removed and replaced sheets").tap()
    one.get_by_label("Barriers").select_option("hard 2")
    field = one.get_by_label("Name of the game")
    field.press_sequentially("Cb ")
    field.press("Home")
    field.press("ArrowRight")
    expect(two.get_by_label("Name of the game")).to_have_value("Cb")
    button(two, "3 players").tap()
    expect(button(one, "3 players")).to_have_attribute("aria-pressed", "true")
    one.keyboard.type("lu")
    expect(field).to_have_value("Club ")
    expect(one.get_by_label("Barriers")).to_have_value("hard 2")
    expect(button(one, "Restore Sheet 1")).to_be_visible()


def test_a_change_that_the_disk_refuses_says_so_and_waits(both, table, ann):
    one, two = both(ann)
    receipts = table.game.contents.folder / ".steamrollers/requests"
    (receipts / "in the way").mkdir(parents=True)
    button(one, "Bonus: one more").tap()
    expect(one.locator("#state")).to_contain_text("not saved yet")
    expect(one.locator("#state")).to_contain_text("cannot be written")
    shutil.rmtree(receipts)
    expect_saved(one)
    expect(bonus(two)).to_have_text("1")


def test_the_home_page_has_the_code_a_search_and_files_edited_by_hand(server, phone):
    for name in ("spring", "autumn"):
        write_sheet(server.folder / name / "a.json", player="Ann")
    page = phone(server.start("--lan").url)
    expect(page.locator("#invite")).to_have_count(int(bool(lan_addresses())))
    page.get_by_role("searchbox").fill("aut")
    expect(page.locator(".game")).to_have_count(1)
    write_sheet(server.folder / "autumn/a.json", player="Bob", deliveries=7)
    expect(page.locator(".game")).to_contain_text("Bob, 7 points")
    assert fits_the_phone(page)


def test_the_pad_form_keeps_in_step_and_recovers(server, phone):
    page = phone(server.start().url + "pad")
    page.get_by_text("Hard", exact=True).tap()
    page.get_by_text("Print on both sides").tap()
    expect(page.locator("#advice")).to_contain_text("flipping on the short edge")
    page.get_by_role("link", name="SteamRollers").tap()
    expect(page.locator("#start")).to_be_visible()
    page.go_back()
    expect(page.locator("#advice")).to_contain_text("2 hard games")
    assert "difficulty=hard" in page.locator("#preview").get_attribute("src")

    page.wifi.is_down = True
    page.get_by_text("A5", exact=True).tap()
    expect(page.locator("#refusal")).to_contain_text("cannot be reached")
    page.wifi.is_down = False
    expect(page.locator("#refusal")).to_be_hidden()
    with page.expect_download() as download:
        button(page, "Download the PDF").tap()
    assert len(steamrollers.score(download.value.path())) == 8
    page.get_by_role("group", name="Sheets on a page").get_by_text("4").tap()
    expect(page.locator("#refusal")).to_contain_text("Choose A5 with 2 sheets on a page.")
