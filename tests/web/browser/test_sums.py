from dataclasses import replace

from playwright.sync_api import expect

from steamrollers.templates.format2.layout import BOXES
from tests.scanner.desk import SHEET, Desk
from tests.web.browser.screen import button, expect_saved, fits_the_phone, totals

NO_CARDS = replace(SHEET, bonus=0, penalty=0)


def photo(folder, seed, sheet, in_the_box=None, **sums):
    (own := folder / f"player {seed}").mkdir()
    desk = Desk(own, None, seed=seed)
    number = [] if in_the_box is None else desk.hand.number(in_the_box, BOXES["bonus"][0])
    return desk.write(sheet, desk.hand.add_up(sums) + number).photograph().rename(own / f"{seed}.jpg")


def new_game(server, phone):
    page = phone(server.start().url)
    button(page, "Start a game").tap()
    return page


def test_counts_that_are_only_written_decide_the_standings(server, phone, tmp_path):
    photos = [
        photo(tmp_path, 1, NO_CARDS, cards="-2"),
        photo(tmp_path, 2, replace(SHEET, deliveries=0), deliveries="13"),
        photo(tmp_path, 3, NO_CARDS, cards="+10"),
        photo(tmp_path, 4, NO_CARDS, in_the_box=4),
        photo(tmp_path, 5, NO_CARDS, in_the_box=0),
    ]
    page = new_game(server, phone)
    page.get_by_label("Choose photos").set_input_files(photos)
    expect(totals(page)).to_have_text(["34", "28", "24", "22", "22"])


def test_one_tap_takes_the_written_count_and_undo_asks_again(server, phone, tmp_path):
    page = new_game(server, phone)
    page.get_by_label("Choose photos").set_input_files(photo(tmp_path, 1, SHEET, deliveries="15", total="24"))
    expect(page.locator(".doubt")).to_contain_text("You wrote 15 for deliveries; I count 13.")
    expect(page.locator(".doubt").get_by_label("The sums as handwritten")).to_be_visible()
    assert fits_the_phone(page)
    button(page, "Take the written 15").tap()
    expect(totals(page)).to_have_text(["24"])
    expect(page.locator(".own-sum")).to_have_text("✓ matches your own sum")
    button(page, "↶ Undo").tap()
    expect(totals(page)).to_have_text(["22"])
    expect(button(page, "Take the written 15")).to_be_visible()


def test_one_tap_gives_the_cards_that_a_lone_total_implies(server, phone, tmp_path):
    page = new_game(server, phone)
    page.get_by_label("Choose photos").set_input_files(photo(tmp_path, 3, NO_CARDS, total="34"))
    button(page, "Set bonus to 10").tap()
    expect(totals(page)).to_have_text(["34"])
    expect(page.locator(".doubt")).to_have_count(0)


def test_someone_with_no_photo_types_a_total_and_corrects_it(server, phone):
    page = new_game(server, phone)
    page.get_by_label("Or only its total").fill("31")
    page.keyboard.press("Enter")
    expect(page.locator("#total")).to_have_text("31")
    page.get_by_label("Player’s own total").fill("-4")
    button(page, "Set").tap()
    expect(page.locator("#total")).to_have_text("-4")
    expect_saved(page)
    page.get_by_role("link", name="Back to the standings").tap()
    expect(totals(page)).to_have_text(["-4"])
    expect(page.get_by_label("Barriers")).to_be_visible()
    assert fits_the_phone(page)
