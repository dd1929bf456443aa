from playwright.sync_api import expect

import steamrollers
from tests.helpers import TWO_ROUTES, write_sheet
from tests.web.browser.screen import button, expect_saved, fits_the_phone

# The state first changes when the page is parsed, which is before its modules run.
_CHOOSE_EARLY = """document.addEventListener("readystatechange", () => {
    document.querySelector('#mode [value="routes"]')?.click();
}, { once: true })"""


def test_a_city_and_a_cube_show_each_delivery_and_follow_corrections(server, phone):
    sheet = steamrollers.read_sheet(TWO_ROUTES)
    write_sheet(server.folder / "night" / "ann.json", **sheet.to_data())
    page = phone(server.start().url)
    page.get_by_role("link", name="night").tap()
    page.get_by_role("link", name="Correct this sheet").tap()
    page.get_by_text("Routes", exact=True).tap()
    button(page, "From city 1").tap()
    page.get_by_text("Red", exact=True).tap()
    distances = page.locator(".routes strong")
    expect(distances).to_have_text(["Distance 4", "Distance 3"])
    expect(distances.first).to_be_in_viewport()
    pieces = [path.get_attribute("d").count("M") for path in page.locator(".route path:not(.walls)").all()]
    assert pieces == [
        sum(len(link.hexes) for link in way.links) for way in steamrollers.routes(sheet, 1, "red")
    ]
    assert fits_the_phone(page)

    for die in sorted(sheet.engine)[2:]:
        button(page, f"Engine box {die}").tap()
    expect(page.locator("#routes-found")).to_contain_text("would take power 3")
    expect_saved(page)
    page.get_by_text("With a card").tap()
    page.get_by_label("4b").tap()
    expect(distances).to_have_text(["Distance 3"])
    page.reload()
    expect(distances).to_be_visible()
    expect(button(page, "From city 1")).to_have_attribute("aria-pressed", "true")


def test_routes_that_are_chosen_before_the_pages_script_has_come_stay_chosen(server, phone):
    write_sheet(server.folder / "night" / "ann.json", **steamrollers.read_sheet(TWO_ROUTES).to_data())
    page = phone(server.start().url)
    page.get_by_role("link", name="night").tap()
    page.add_init_script(_CHOOSE_EARLY)
    page.get_by_role("link", name="Correct this sheet").tap()
    expect(button(page, "From city 1")).to_be_visible()
