"""A family comes back: names by a tap, sharing, playing again, and the year's figures."""

import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.papers import photo
from tests.seasons import counted_by_hand, save_a_year, save_game
from tests.web.browser.screen import button, choose, expect_saved, fits_the_phone, totals

_SHARE_SHEET = """
    navigator.canShare = () => true;
    navigator.share = async ({ files: [file] }) => { window.shared = [file.name, file.type]; };
"""


def test_the_same_people_play_again_name_their_sheets_by_a_tap_and_share_the_result(server, phone):
    save_game(server.folder, "last week", "2026-01-01T20:00:00", Ann=9, Bob=90)
    page, elsewhere = phone(server.start().url), []
    page.on("request", lambda request: "127.0.0.1" in request.url or elsewhere.append(request.url))
    button(page, "Play again").tap()
    expect(page.locator("body.ready #next-pad")).to_contain_text("Ann and Bob")
    for count, name in enumerate(("Ann", "Bob"), 1):
        choose(page.get_by_label("Take a photo"), photo(name.lower()), f"{count}.jpg")
        expect(totals(page)).to_have_count(count)
        button(page, name).tap()
        expect(page.locator(".names")).to_have_count(0)
    expect(page.locator(".record")).to_have_text([re.compile(r"A personal best for Ann: \d+, up from 9\.")])
    button(page, "↶ Undo").tap()
    expect(page.locator(".names button")).to_have_text(["Bob"])

    page.wifi.is_down = True
    button(page, "Bob").tap()
    with page.expect_download() as download:
        button(page, "Share the result").tap()
        expect(page.locator("#share.waiting")).to_be_visible()
        page.wifi.is_down = False
    expect_saved(page)
    picture = Image.open(io.BytesIO(download.value.path().read_bytes()))
    assert (picture.format, picture.width) == ("PNG", 1080) and len(picture.getcolors(10**6)) > 1000
    assert not elsewhere

    page.evaluate(f"() => {{ {_SHARE_SHEET} }}")
    button(page, "Share the result").tap()
    page.wait_for_function("() => window.shared")
    assert page.evaluate("shared") == [download.value.suggested_filename, "image/png"]


def test_a_club_ranks_its_year_and_merges_a_spelling(server, phone):
    year = save_a_year(server.folder, seed=1, games=12)
    save_game(server.folder, "typo", "2025-06-01T20:00:00", Anne=99)
    page, names = phone(server.start().url), ".season tbody .who"

    def expect_standings(games, rank_by):
        rows = counted_by_hand(games, rank_by)
        expect(page.locator(names)).to_have_text([row["player"] + "*" * row["provisional"] for row in rows])
        assert fits_the_phone(page)

    page.get_by_role("link", name="Players and seasons").tap()
    page.get_by_role("link", name="2026", exact=True).tap()
    expect_standings(year, "wins")
    page.get_by_role("link", name="Place points").tap()
    expect_standings(year, "place-points")
    page.get_by_text("Other dates").tap()
    page.get_by_label("Last day").fill("2026-05-31")
    button(page, "Show these days").tap()
    expect_standings([game for game in year if game[0].month <= 5], "place-points")

    page.get_by_text("Some names look alike").tap()
    button(page, "Merge as Ann").tap()
    expect(page.locator(".figures dd").nth(2)).to_have_text("99")
    assert fits_the_phone(page)
    button(page, "Undo the merge").tap()
    expect(page.locator(names).filter(has_text="Anne")).to_be_visible()
