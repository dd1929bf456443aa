import shutil

from PIL import Image
from playwright.sync_api import expect

import steamrollers
from tests.helpers import PHOTO_22, ROOT, write_sheet
from tests.web.browser.screen import button, fits_the_phone, totals


def test_from_upload_through_a_correction_to_the_standings_and_a_restart(server, phone, tmp_path):
    page = phone(server.start("--lan").url)
    button(page, "Start a game").tap()
    Image.new("RGB", (300, 200), "tan").save(tmp_path / "table.jpg")
    page.get_by_label("Choose photos").set_input_files([PHOTO_22, tmp_path / "table.jpg"])
    expect(totals(page)).to_have_text(["22"])
    expect(page.locator("#uploads .error")).to_contain_text("table.jpg was not added")
    expect(page.locator("#failures")).to_contain_text("no sheet")
    assert fits_the_phone(page)

    page.get_by_role("link", name="Correct this sheet").tap()
    total = page.locator("#total")
    button(page, "B3: N-S").tap()
    button(page, "Empty").tap()
    expect(total).to_have_text("20")
    button(page, "↶ Undo").tap()
    expect(total).to_have_text("22")
    page.get_by_text("Barriers", exact=True).tap()
    page.get_by_role("switch", name="Barrier D5-D6").tap()
    expect(total).to_have_text("19")
    button(page, "Engine box 2").tap()
    for _ in range(3):
        button(page, "Deliveries: one more").tap()
    expect(total).to_have_text("23")
    page.get_by_label("Player’s name").fill("<b>Zoë</b>")
    assert fits_the_phone(page)
    page.get_by_role("link", name="Back to the standings").tap()
    expect(page.locator("#standings tbody .who")).to_have_text("<b>Zoë</b>")

    server.kill()
    (result,) = steamrollers.score(server.folder)
    assert (result.player, result.score.total) == ("<b>Zoë</b>", 23)
    server.start("--lan")
    page.reload()
    expect(totals(page)).to_have_text(["23"])
    with page.expect_download() as download:
        page.get_by_role("link", name="Download report").tap()
    assert "data:image/jpeg" in download.value.path().read_text("utf-8")


def test_two_phones_enter_sheets_by_keyboard_and_tap_and_see_each_other(server, phone):
    first = phone(server.start().url)
    first.get_by_text("2", exact=True).tap()
    button(first, "Start a game").tap()
    expect(button(first, "Enter a sheet by tapping")).to_be_visible()
    second = phone(first.url)
    button(first, "Enter a sheet by tapping").tap()
    first.wait_for_selector(".ready #map")
    button(first, "B2, town: empty").focus()
    for piece, keys in (("NE-S", ["Enter"]), ("N-S", ["ArrowDown", " "])):
        for key in keys:
            first.keyboard.press(key)
        button(first, piece).press("Enter")
    expect(first.locator("#total")).to_have_text("2")

    button(second, "Enter a sheet by tapping").tap()
    for name in ("Deliveries: one more", "Deliveries: one more", "Engine box 1"):
        button(second, name).tap()
    second.get_by_role("link", name="Back to the standings").tap()
    expect(second.locator("#standings")).to_contain_text("Sheet 2 has the stronger engine")
    expect(second.get_by_text("Does anyone hold cards?")).to_be_visible()
    button(first, "Bonus: one more").tap()
    button(first, "It is finished").tap()
    expect(second.locator(".doubt")).to_have_count(1)
    expect(second.locator(".winner")).to_contain_text("Sheet 1 leads")
    button(second, "It is finished").tap()
    expect(second.locator(".winner")).to_contain_text("Sheet 1 wins")
    expect(second.get_by_text("Does anyone hold cards?")).to_be_hidden()

    button(first, "Remove").tap()
    expect(totals(first)).to_have_text(["2"])
    button(first, "↶ Undo").tap()
    expect(totals(first)).to_have_text(["3", "2"])


def test_a_saved_batch_opens_with_its_pictures_doubts_and_failures(server, phone, tmp_path):
    write_sheet(tmp_path / "club/a.json", player="Ann", doubts=[{"where": "A1", "why": "Smudged."}])
    shutil.copy(PHOTO_22, tmp_path / "club/b.jpg")
    (tmp_path / "club/c.jpg").touch()
    steamrollers.score(tmp_path / "club", save=server.folder)
    page = phone(server.start().url)
    page.get_by_role("link", name="club").tap()
    assert (
        page.request.get(server.url[:-1] + page.locator("image").get_attribute("href")).body()[:2]
        == b"\xff\xd8"
    )
    page.get_by_label("Photograph again").set_input_files(ROOT / "examples/photos/pencil.jpg")
    expect(page.locator(".status.failed")).to_have_count(0)
    page.get_by_role("link", name="Correct it").tap()
    button(page, "N-SE").tap()
    expect(page.locator(".doubt")).to_have_count(0)
    assert [result.status for result in steamrollers.score(server.folder)] == ["ok"] * 3


def test_a_pad_is_previewed_and_downloaded(server, phone):
    page = phone(server.start().url + "pad")
    for choice in ("A5", "Hard"):
        page.get_by_text(choice, exact=True).tap()
    sheets = page.get_by_role("group", name="Sheets on a page")
    sheets.get_by_text("4").tap()
    expect(page.locator("#refusal")).to_contain_text("too small")
    preview = page.locator("#pad").get_attribute("data-preview")
    page.route(lambda url: preview in url, lambda route: route.abort(), times=1)
    sheets.get_by_text("1").tap()
    expect(page.locator("#refusal")).to_contain_text("The preview did not arrive")
    expect(page.locator("#preview")).to_have_js_property("naturalHeight", 1200)
    assert fits_the_phone(page)
    with page.expect_download() as download:
        button(page, "Download the PDF").tap()
    assert download.value.path().read_bytes().startswith(b"%PDF")
