"""A tournament that departs from its plan, on the organiser's phone."""

import json

import pytest
from playwright.sync_api import expect

import steamrollers
from tests.tournaments import designs_in, workbook
from tests.web.browser.screen import button, choose, fits_the_phone, pick

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eve", "Fay")


class Organiser:
    def __init__(self, page, rounds=1):
        self.page = page
        page.get_by_role("link", name="Run a tournament").tap()
        page.get_by_label("Players: one to a line").fill("\n".join(NAMES))
        expect(page.locator("#names")).to_contain_text(NAMES[-1])
        page.get_by_label("Rounds").fill(str(rounds))
        pick(page, "players", 3)
        pick(page, "difficulty", "hard")
        button(page, "Seat the players").tap()
        self.designs = designs_in(self.download(page.get_by_role("link", name="Download the PDF")))
        self.url = page.url

    def download(self, control):
        with self.page.expect_download() as download:
            control.tap()
        return download.value.path().read_bytes()

    def at(self, table):
        return [d.player for d in self.designs if (d.ticket.round, d.ticket.table) == (1, table)]

    def add(self, name, total, is_spare=False):
        """To whichever page is open."""
        design = next(d for d in self.designs if (d.ticket.round, d.player) == (1, name))
        own = {} if is_spare else {"ticket": design.ticket, "barriers": design.blank.barriers}
        sheet = steamrollers.Sheet(design.blank.map, deliveries=total, player=name, **own)
        choose(self.page.get_by_label("Choose photos"), json.dumps(sheet.to_data()).encode(), f"{name}.json")
        expect(self.page.locator("#uploads")).to_contain_text(f"{name} added")

    def play(self, *but):
        for total, name in enumerate(NAMES, 10):
            if name not in but:
                self.add(name, total)

    def open_table(self, table):
        self.page.goto(self.url)
        self.page.locator(f"#game-1-{table}, #table-1-{table} button").tap()
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(f"table {table}")

    def expect_final(self, is_final=True):
        expect(self.page.locator("#tray")).not_to_have_attribute("data-state", "waiting")
        self.page.goto(self.url)
        expect(self.page.locator("#standings h2")).to_have_text(
            "Standings" if is_final else "Standings provisional"
        )
        assert fits_the_phone(self.page)

    def unfold(self, summary):
        self.page.get_by_text(summary).tap()
        return self.page.locator("details[open]")


@pytest.fixture
def page(server, phone):
    return phone(server.start().url)


def test_an_absence_a_move_that_is_asked_about_and_one_from_the_sheets_screen(page):
    night = Organiser(page)
    absent, mover, stayer = night.at(1)
    night.play(absent, mover)
    night.open_table(1)
    button(page, f"{absent} did not play").tap()
    expect(button(page, f"Await {absent} again")).to_be_visible()
    night.open_table(2)
    night.add(mover, 50)
    expect(page.get_by_role("heading", name=f"Where did {mover} play?")).to_be_in_viewport()
    button(page, "Here, at table 2").tap()
    expect(page.locator("#winner")).to_have_text(f"★ {mover} wins")
    night.expect_final()
    expect(page.locator("#game-1-1")).to_contain_text(f"Did not play: {absent}")
    expect(page.locator("#standings")).to_contain_text(f"{stayer} is alone at this table")

    night.open_table(1)
    page.locator("#standings").get_by_role("link", name=stayer).tap()
    page.get_by_label("It was played at another table").select_option(label="Round 1, table 2")
    button(page, "Move").tap()
    expect(page.get_by_role("heading", name="No sheet has been played here")).to_be_visible()
    night.expect_final()
    expect(page.locator("#game-1-2")).to_contain_text(stayer)


def test_a_spare_for_someone_who_has_a_sheet_and_a_removed_table(page):
    night = Organiser(page)
    night.play()
    night.open_table(2)
    night.add(twice := night.at(1)[0], 50, is_spare=True)
    expect(page.get_by_role("heading", name=f"Which is {twice}’s sheet for this round?")).to_be_visible()
    night.expect_final(False)
    expect(page.locator("#standings")).to_contain_text("different barriers")
    night.open_table(2)
    button(page, "Not this one").tap()
    button(page, "Remove this game").tap()
    night.expect_final(False)
    expect(page.locator("#table-1-2")).to_contain_text("removed")
    button(page, "Restore").tap()
    expect(page.locator("#game-1-2")).to_be_visible()
    night.expect_final()


def test_a_table_where_nobody_plays(page):
    night = Organiser(page)
    night.play(*night.at(2))
    night.expect_final(False)
    night.open_table(2)
    button(page, "Nobody played at this table").tap()
    expect(button(page, "Await its sheets again")).to_be_visible()
    night.expect_final()


def test_a_latecomer_a_leaver_spares_and_a_final(page):
    night = Organiser(page, rounds=2)
    night.play()
    form = night.unfold("Someone comes late, or leaves")
    form.get_by_label("Latecomer").fill("Zed")
    button(page, "Add the player").tap()
    expect(page.locator('[id^="table-2-"]', has_text="Zed")).to_have_count(1)
    night.unfold("Someone comes late, or leaves").locator("#withdraw").get_by_label("Player").select_option(
        "Ann"
    )
    button(page, "Withdraw the player").tap()
    expect(page.locator("#withdrawn")).to_contain_text("Ann has withdrawn from round 2")
    expect(page.locator('[id^="table-2-"]', has_text="Ann")).to_have_count(0)

    spares = night.download(
        night.unfold("Spares and seating for round 2").get_by_role("button", name="Print", exact=True)
    )
    barriers = next(d.blank.barriers for d in night.designs if d.ticket.round == 2)
    assert [result.sheet.barriers for result in steamrollers.score(spares)] == [barriers] * 2
    assert fits_the_phone(page)
    leader = page.locator("#standings tbody .who").first.inner_text()
    page.locator("details[open]").get_by_role("button", name="Seat only a final table").tap()
    expect(page.locator('[id^="table-2-"]')).to_have_count(1)
    expect(page.locator("#table-2-1")).to_contain_text(leader)


def test_sheets_that_were_printed_before_the_roster_changed_stay_good(page):
    night = Organiser(page)
    page.get_by_role("link", name="Change the roster").tap()
    page.get_by_label("Players: one to a line").fill("\n".join([*NAMES[1:], "Zed"]))
    button(page, "Seat the players").tap()
    expect(page).to_have_url(night.url)
    night.add("Bob", 5)
    expect(page.locator("#standings tbody .who")).to_contain_text(["Bob"])


def test_a_workbook_is_shown_with_ticks_and_the_form_outlasts_a_reload(page):
    page.get_by_role("link", name="Run a tournament").tap()
    page.get_by_label("Name of the tournament").fill("Cup")
    rows = [["Nr", "Wer", "Woher"], [1, "Ann", "Leeds"], [2, "Bob", "York"], [3, "Zoë", "Hull"]]
    choose(page.get_by_label("Or choose an .xlsx or CSV file"), workbook(players=rows), "players.xlsx")
    page.get_by_label("Wer").tap()
    expect(page.locator("#names")).to_contain_text("Ann · Bob · Zoë")
    page.get_by_label("Line 3 is a player").tap()
    expect(page.locator("#names")).to_contain_text("Ann · Zoë")
    assert fits_the_phone(page)
    page.reload()
    expect(page.get_by_label("Name of the tournament")).to_have_value("Cup")
    expect(page.locator("#names")).to_contain_text("Ann · Zoë")
    button(page, "Seat the players").tap()
    expect(page.locator("#print")).to_contain_text("2 players (Ann to Zoë)")
    page.go_back()
    expect(page.get_by_label("Name of the tournament")).to_have_value("Cup")


def test_the_button_stays_under_a_finger_while_the_rosters_table_arrives(page):
    page.get_by_role("link", name="Run a tournament").tap()
    seat, held = button(page, "Seat the players"), []
    page.route(
        page.locator("#event").evaluate("form => new URL(form.dataset.table, location).href"),
        lambda route: held.append(route),
    )
    with page.expect_request(lambda request: request.method == "POST"):
        page.get_by_label("Players: one to a line").fill("\n".join(NAMES))
    pick(page, "difficulty", "hard")
    seat.hover()
    page.mouse.down()
    held[0].continue_()
    page.wait_for_timeout(500)
    page.mouse.up()
    expect(page.get_by_role("link", name="Download the PDF")).to_be_visible()
