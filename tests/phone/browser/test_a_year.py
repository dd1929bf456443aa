"""Players, seasons and sharing, with no network."""

import json
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from PIL import Image
from playwright.sync_api import expect

import steamrollers
from tests.helpers import PHOTO_22, zipped
from tests.seasons import counted_by_hand, save_a_year, save_game
from tests.web.browser.screen import button, choose, totals


def test_a_year_is_ranked_merged_played_on_and_shared_offline(host, phone, tmp_path):
    year = save_a_year(tmp_path / "games", seed=1, games=6)
    save_game(tmp_path / "games", "last night", "2026-12-30T20:00:00", Anne=1)
    app = phone(timezone_id="Asia/Taipei")
    app.expect_offline()
    host.is_reachable = False
    app.tab.context.set_offline(True)
    app.follow("Export or import")
    choose(app.page.get_by_label("Import"), zipped(tmp_path / "games"), "games.zip")
    expect(app.page.locator("#import [role=status]")).to_contain_text("19 games")

    app.follow("All games")
    app.follow("Players and seasons")
    app.page.get_by_text("Other dates").tap()
    app.page.get_by_label("Last day").fill("2026-12-01")
    app.tap("Show these days")
    rows = counted_by_hand(year)
    expect(app.page.locator(".season td.sum")).to_have_text([str(row["wins"]) for row in rows])
    app.page.get_by_text("Some names look alike").tap()
    app.tap("Merge as Ann")
    expect(app.page.locator("#spellings")).to_contain_text("Anne counts as Ann")
    expect(app.page.locator("#best-network svg.picture")).to_be_visible()

    app.follow("All players")
    app.follow("All games")
    app.tap("Play again")
    expect(app.page.locator("body.ready #next-pad")).to_contain_text("Again with Ann")
    app.add(PHOTO_22.read_bytes(), "photo.jpg")
    app.tap("Ann")
    expect(app.page.locator("#after .links")).to_contain_text("Ann")
    expect(totals(app.page)).to_have_text(["22"])
    assert Image.open(app.download(button(app.page, "Share the result")).path()).width == 1080
    play = json.loads(parse_qs(urlsplit(app.page.locator("#bg-stats").get_attribute("href")).query)["data"][0])
    assert abs(datetime.fromisoformat(play["playDate"] + "Z") - datetime.now(UTC)) < timedelta(minutes=30)

    app.follow("All games")
    app.follow("Export or import")
    season = {row.player: row.games for row in steamrollers.score(app.download_link("Export").path()).season}
    assert season == {row["player"]: row["games"] + 2 * (row["player"] == "Ann") for row in rows}
