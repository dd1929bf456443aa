"""A game from photo to winner in each language, and the retail box's pieces."""

import re

import pytest
from playwright.sync_api import expect

from steamrollers import languages
from steamrollers.model.season import player_id
from tests.papers import photo, tablecloth
from tests.seasons import save_a_year, save_game
from tests.web.browser.screen import bonus, button, choose, expect_saved, fits_the_phone, pick, totals

LOCALES = {"fr-BE": "fr", "de-CH": "de", "zh-TW": "zh-Hant"}
# What is shown or read aloud, less the names of the languages and the words that a user must type.
_WORDS = """() => {
    const page = document.body.cloneNode(true);
    page.querySelectorAll("#language select, code, script").forEach((part) => part.remove());
    const spoken = [...page.querySelectorAll("*")].flatMap((one) => [one.ariaLabel, one.placeholder, one.alt]);
    const texts = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) spoken.push(texts.currentNode.data);
    return [document.title, ...spoken].join(" ");
}"""
# A word that is broken in two does not fit either.
_CLIPPED = """() => [...document.querySelectorAll("button, a, label, th, h1, h2")].filter((part) => {
    if (!part.checkVisibility()) return false;
    const [texts, range] = [document.createTreeWalker(part, NodeFilter.SHOW_TEXT), document.createRange()];
    while (texts.nextNode()) {
        if (texts.currentNode.parentNode.closest(".visually-hidden")) return false;
        for (const { 0: word, index } of texts.currentNode.data.matchAll(/[A-Za-zÀ-ÿ]+/g)) {
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + word.length);
            if (range.getClientRects().length > 1) return true;
        }
    }
    return part.scrollWidth > part.clientWidth + 1;
}).map((part) => part.textContent.trim())"""


def english_words(tag):
    """Those of the English messages that no translation uses."""

    def words(texts):
        flat = (text for each in texts for text in ([each] if isinstance(each, str) else each))
        return {
            word
            for text in flat
            for word in re.findall(r"[a-z]{3,}", re.sub(r"\{.*?\}|%\(.*?\)|<.*?>", "", text.lower()))
        }

    messages = [message for message in languages.catalog(tag) if message.id]
    return words(m.id for m in messages) - words(m.string for m in messages) - {"json"} | {"sheet", "game"}


@pytest.mark.parametrize(("locale", "tag"), LOCALES.items())
def test_a_game_goes_from_photo_to_winner_with_no_english_and_nothing_clipped(server, phone, locale, tag):
    say, english, faults = languages.translations_for(tag).gettext, english_words(tag), []
    page = phone(server.start().url, locale=locale)

    def look():
        shown = set(re.findall(r"[^\W\d]+", page.evaluate(_WORDS).lower()))
        faults.extend([*(shown & english), *page.evaluate(_CLIPPED), *[page.url] * (not fits_the_phone(page))])

    look()
    pick(page, "players", 2)
    button(page, say("Start a game")).tap()
    expect(page.locator("body.ready #standings")).to_be_visible()
    choose(page.get_by_label(say("Take a photo")), tablecloth(), "1.jpg")
    expect(page.locator(".refusal")).to_be_visible()
    look()
    for count, name in enumerate(("ann?", "bob"), 1):
        choose(page.get_by_label(say("Take a photo")), photo(name), f"{count}.jpg")
        expect(totals(page)).to_have_count(count)
    look()
    game = page.url
    page.get_by_role("link", name=say("Correct it")).first.tap()
    expect(page.locator("#picker")).to_be_visible()
    look()
    button(page, say("Cancel")).tap()
    pick(page, "mode", "routes")
    look()
    button(page, say("It is right")).tap()
    page.locator(".tiles button").first.tap()
    expect_saved(page)
    look()
    page.goto(game)
    winner = page.locator("#winner span")
    expect(winner).not_to_have_text(winner.get_attribute("data-provisional"))
    look()
    save_a_year(year := server.folder.with_name("2026"), seed=1, games=3)
    save_game(year, "x", "2025-06-01T20:00:00", Anne=99)
    year.rename(server.folder / year.name)  # at once, or the server might list half of it
    page.goto(page.wifi.address(server.url) + "players")
    expect(page.locator("#season")).to_contain_text("Anne", timeout=15_000)
    english -= {"evening", "club", "night", "round", "table"}  # in the names of that year's games
    for place in ("players", f"players/{player_id('Ann')}", "", "help", "pad", "maps", "events/new", "hand-in"):
        page.goto(page.wifi.address(server.url) + place)
        look()
    assert sorted(set(faults)) == []


def test_each_phone_at_a_table_has_its_own_language_and_keeps_its_choice(server, phone):
    german = phone(server.start().url, locale="de")
    german.locator("#start button").tap()
    expect(german.locator("body.ready #standings")).to_be_visible()
    other = phone(server.url + german.url.split("/", 3)[3], locale="de")
    other.locator("#language select").select_option("en")
    expect(other.locator("#state")).to_have_text("✓ Saved")
    other.reload()
    expect(other.get_by_label("Take a photo")).to_be_attached()
    expect(german.locator("#state")).to_have_text(languages.translations_for("de").gettext("✓ Saved"))


def test_the_switch_keeps_what_was_typed_and_does_nothing_offline(server, phone):
    page = phone(server.start().url + "events/new")
    page.locator("textarea").fill("Ann\nBob")
    page.wifi.is_down = True
    page.locator("#language select").select_option("fr")
    expect(page.locator("#language select")).to_have_value("en")
    page.wifi.is_down = False
    page.locator("#language select").select_option("fr")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    expect(page.locator("textarea")).to_have_value("Ann\nBob")


def test_tiles_add_up_and_a_black_cube_has_routes(server, phone):
    page = phone(server.start().url)
    button(page, "Start a game").tap()
    choose(page.get_by_label("Take a photo"), photo("ann"))
    page.get_by_role("link", name="Correct this sheet").tap()
    expect(page.locator("body.ready")).to_be_attached()
    before = int(bonus(page).inner_text())
    for points in (3, 5, 2):
        button(page, f"Bonus: {points} more").tap()
    expect_saved(page)
    expect(bonus(page)).to_have_text(str(before + 10))
    pick(page, "mode", "routes")
    page.get_by_role("button", name="From city 1").tap()
    pick(page, "cube", "black")
    expect(page.locator("#routes-found")).to_contain_text("from city 1")
