from playwright.sync_api import expect

import steamrollers
from tests.helpers import RULES_22, write_sheet
from tests.web.browser.screen import button, expect_saved, fits_the_phone


def test_correct_it_leads_through_each_place_of_a_doubt_and_the_range_follows(server, phone):
    whole = steamrollers.read_sheet(RULES_22).to_data()
    tracks = {at: piece for at, piece in whole["tracks"].items() if at not in ("B2", "B3")}
    glare = {"where": "B2", "why": "Glare.", "also": ["A7", "B3", "engine"], "could_be": {"engine 2": [True]}}
    write_sheet(server.folder / "night" / "ann.json", **whole | {"tracks": tracks, "doubts": [glare]})
    page = phone(server.start().url)
    page.get_by_role("link", name="night").tap()
    expect(page.locator(".doubt")).to_contain_text("check B2, A7, B3 and engine")
    page.get_by_role("link", name="Correct it").tap()

    for at, piece in (("B2", whole["tracks"]["B2"]), ("A7", "Empty"), ("B3", "N-S")):
        expect(page.locator("#picker-title")).to_have_text(f"Track in {at}")
        button(page, piece).tap()
    expect(button(page, "Engine box 2")).to_be_focused()
    expect_saved(page)
    expect(page.locator(".doubt")).to_contain_text("Check engine")
    expect(page.locator(".doubt")).to_contain_text("The total could be 22 or 23; as read it is 22.")
    expect(page.locator(".settled")).to_have_count(0)
    assert fits_the_phone(page)
