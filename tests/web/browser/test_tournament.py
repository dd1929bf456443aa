"""An organiser's phone, and a player's."""

from playwright.sync_api import expect

from tests.tournaments import ELEVEN, by_table, designs_in, photo_of
from tests.web.browser.screen import button, choose, fits_the_phone


def test_from_a_pasted_roster_to_standings_that_follow_the_players_photos(server, phone):
    organiser = phone(server.start().url)
    organiser.get_by_role("link", name="Run a tournament").tap()
    organiser.get_by_label("Name of the tournament").fill("Cup")
    organiser.get_by_label("Players: one to a line").fill("Ann")
    button(organiser, "Seat the players").tap()
    expect(organiser.get_by_role("alert")).to_contain_text("only one name")
    organiser.get_by_label("Players: one to a line").fill("\n".join(ELEVEN[-5:]))
    button(organiser, "Seat the players").tap()
    with organiser.expect_download() as download:
        organiser.get_by_role("link", name="Download the PDF").tap()
    first, second = by_table(designs_in(download.value.path().read_bytes()))[1, 2]

    player = phone(server.url)
    player.get_by_role("link", name="Hand in a sheet").tap()
    choose(player.get_by_label("Choose photos"), photo_of(first))
    expect(player.locator("#uploads")).to_contain_text(
        f"{first.player} added in Cup ({first.ticket.id}), round 1, table 2"
    )
    expect(organiser.locator("#standings .who").nth(1)).to_contain_text(first.player)
    expect(organiser.locator("#attention")).to_contain_text(f"{second.player}'s sheet is missing")

    player.get_by_role("link", name="Cup").tap()
    expect(player.get_by_role("heading", name="Cup")).to_be_visible()
    choose(player.get_by_label("Choose photos"), photo_of(second))
    expect(organiser.locator("#standings tbody tr")).to_have_count(2)
    expect(organiser.locator("#attention")).not_to_contain_text("'s sheet is missing")
    assert fits_the_phone(organiser)
    organiser.locator("#game-1-2").tap()
    expect(organiser.get_by_role("heading", name="Cup, round 1, table 2")).to_be_visible()
