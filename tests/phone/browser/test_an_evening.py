"""From one visit to the standings, and all else that the pages do."""

import csv
import io

import numpy as np
import pypdfium2
import zxingcpp
from PIL import ExifTags, Image
from playwright.sync_api import expect

import steamrollers
from simulator.scenes import make_photo
from steamrollers.scorer.score import score
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.geometry import Rect
from steamrollers.templates.learnt_pad import load_pad, pad_data, parse_pad
from tests import papers
from tests.helpers import PHOTO_22, ROOT, RULES_22
from tests.scanner.desk import Desk
from tests.tournaments import ELEVEN, by_table, designs_in, photo_of, played, workbook
from tests.web.browser.screen import button, choose, expect_saved, pick, tap_hex, totals


def encoded(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def test_after_one_visit_a_game_is_scored_corrected_and_kept_offline(host, phone):
    app = phone()
    app.expect_offline()
    expect(app.page.locator("#persistence")).to_contain_text("may clear your games")
    assert set(host.asked) <= set(host.files)
    host.is_reachable = False
    app.tab.context.set_offline(True)
    app.reload()

    app.start_a_game()
    choose(app.page.get_by_label("Choose photos"), PHOTO_22.read_bytes())
    expect(app.page.locator("#uploads")).to_contain_text("Reading")
    app.tap("1 player")
    expect(app.page.locator("#players .waiting")).to_have_count(0)
    assert not totals(app.page).count(), "a tap is stored while the photo is still being read"
    expect(totals(app.page)).to_have_text(["22"])
    expect(app.page.locator(".own-sum")).to_have_text("✓ matches your own sum")
    app.follow("Correct this sheet")
    for total in ("23", "24"):
        app.tap("Bonus: one more")
        expect(app.page.locator("#total")).to_have_text(total)
    app.reload()
    app.tap("↶ Undo")
    expect(app.page.locator("#total")).to_have_text("23")
    app.follow("Back to the standings")
    expect(totals(app.page)).to_have_text(["23"])
    app.reload()
    expect(totals(app.page)).to_have_text(["23"])
    app.tab.evaluate("history.back()")
    expect(app.page.locator("#total")).to_have_text("23")
    app.tab.evaluate("history.forward()")
    expect(totals(app.page)).to_have_text(["23"])
    picture = "fetch(document.querySelector('iframe').contentDocument.querySelector('image').href.baseVal)"
    assert (
        app.tab.evaluate(f"{picture}.then((r) => r.blob()).then(createImageBitmap).then((b) => b.width)") > 700
    )

    report = app.download_link("Download report")
    assert report.suggested_filename == "Friday.html" and b"data:image/jpeg" in report.path().read_bytes()
    app.follow("All games")
    app.follow("Export or import")
    (result,) = steamrollers.score(app.download_link("Export").path())
    assert (result.score.total, result.sheet.tracks) == (23, load_sheet(RULES_22).tracks)


def test_a_table_of_five_outlasts_a_reload_and_its_doubt_is_settled(phone, tmp_path):
    drawn = make_photo(tmp_path / "table.jpg", 1, sheets=5)
    covered = papers.photo("ann?")
    app = phone()
    app.start_a_game()
    choose(app.page.get_by_label("Choose photos"), (tmp_path / "table.jpg").read_bytes())
    expect(app.page.locator("#uploads")).to_contain_text("Reading")
    app.reload()
    expect(totals(app.page)).to_have_count(5)
    table = app.download_link("Download CSV").path().read_text(encoding="utf-8-sig").splitlines()
    assert sorted(int(row["total"]) for row in csv.DictReader(table)) == sorted(score(s).total for s in drawn)

    app.follow("All games")
    app.start_a_game("Saturday")
    app.add(covered, "die.jpg")
    expect(app.page.locator(".doubt")).to_contain_text("covered")
    app.follow("Correct it")
    app.tap(str(papers.drawn("ann").tracks[papers.UNDER_THE_DIE]))
    expect(app.page.locator(".doubt")).to_have_count(0)
    expect(app.page.locator("#total")).to_have_text(str(score(papers.drawn("ann")).total))


def test_writing_in_the_margin_gets_the_command_lines_doubt(phone, tmp_path):
    desk = Desk(tmp_path, None)
    photo = desk.write(more=desk.hand.tally(4, Rect(-12, 70, 5, 5))).photograph()
    (doubt,) = steamrollers.read_sheet(photo).doubts
    app = phone()
    app.start_a_game()
    app.add(photo.read_bytes(), "photo.jpg")
    expect(app.page.locator(".doubt")).to_contain_text(str(doubt.message))


def test_the_browser_decodes_what_it_can_and_the_rest_gets_advice(phone):
    app, photo = phone(), Image.open(PHOTO_22)
    app.start_a_game()
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    huge = photo.resize((6048, 8064)).transpose(Image.Transpose.ROTATE_90)
    assert "Sheet 1 added" in app.add(encoded(huge, "JPEG", exif=exif), "48 megapixels.jpg")
    expect(totals(app.page)).to_have_text(["22"])
    small = photo.resize((1500, 2000))
    assert "here already" in app.add(encoded(small, "PNG", compress_level=1), "photo.png")
    assert "here already" in app.add(encoded(small, "PDF"), "scan.pdf")

    assert "here already" in app.add(encoded(small.convert("CMYK"), "JPEG"), "for a printer.jpg")
    assert "here already" in app.add(encoded(photo.convert("L"), "JPEG", progressive=True), "grey.jpg")

    whole = PHOTO_22.read_bytes()
    app.expect_refused(whole[: len(whole) * 9 // 10], "cut.jpg", "damaged or cut off")
    app.expect_refused(b"\0\0\0\x18ftypheic" + bytes(200), "galaxy.heic", "On a Samsung phone")
    app.expect_refused(encoded(small, "TIFF"), "scan.tif", "Save it as a PDF or a JPEG")

    table = Image.new("RGB", (4032, 3024), "brown")
    table.paste("blue", (0, 0, 1000, 3024))  # which the camera had at the top
    app.expect_refused(encoded(table, "JPEG", exif=exif), "table.jpg", "no sheet")
    snapshot = app.page.locator(".refusal img").last
    shown = np.asarray(Image.open(io.BytesIO(snapshot.screenshot())).convert("RGB"))
    top, bottom = shown[len(shown) // 6, shown.shape[1] // 2], shown[-len(shown) // 6, shown.shape[1] // 2]
    assert top[2] > 200 > bottom[2]
    expect(totals(app.page)).to_have_text(["22"])


def test_pads_carry_the_sites_address_and_a_table_in_one_photo_finds_its_tournament(host, phone):
    app = phone()
    app.follow("Print a pad")
    expect(app.page.locator("#advice")).to_contain_text("4 sheets")
    expect(app.page.locator("#preview")).to_have_js_property("naturalWidth", 1200)
    pdf = app.download(button(app.page, "Download the PDF")).path().read_bytes()
    page = pypdfium2.PdfDocument(pdf)[0].render(scale=6, grayscale=True).to_numpy()
    assert host.url in [code.text for code in zxingcpp.read_barcodes(page, zxingcpp.QRCode)]

    app.follow("SteamRollers")
    app.follow("Run a tournament")
    app.page.get_by_label("Players: one to a line").fill("Ann")
    app.tap("Seat the players")
    expect(app.page.get_by_role("alert")).to_be_visible()
    app.reload()
    app.page.get_by_label("Players: one to a line").fill("\n".join(ELEVEN[-2:]))
    app.tap("Seat the players")
    pdf = app.download_link("Download the PDF").path().read_bytes()
    seats = by_table(designs_in(pdf, site=host.url))[1, 1]
    assert "Zoë Ångström added" in app.add(photo_of(*seats), "table.jpg")
    rows = app.page.locator("#standings tbody tr")
    for seat in seats:
        total = rows.filter(has_text=seat.player).locator(".sum").last
        expect(total).to_have_text(str(score(played(seat)).total))


def test_a_roster_comes_from_a_workbook_offline_and_the_plan_changes(host, phone):
    app = phone()
    app.expect_offline()
    host.is_reachable = False
    app.follow("Run a tournament")
    app.page.get_by_label("Rounds").fill("2")
    rows = [["Nr", "Wer"], *enumerate(["Ann", "Bob", "Cy", "Dee", "Ayşe", "Zoë"], 1)]
    choose(app.page.get_by_label("Or choose an .xlsx or CSV file"), workbook(players=rows), "players.xlsx")
    app.page.get_by_label("Wer").tap()
    expect(app.page.locator("#names")).to_contain_text("Ann · Bob · Cy · Dee · Ayşe · Zoë")
    app.tap("Seat the players")
    designs = designs_in(app.download_link("Download the PDF").path().read_bytes(), site=host.url)
    mover = by_table(designs)[1, 1][0]

    app.page.locator("#table-1-2 button").tap()
    expect(app.page.locator("body.ready h1")).to_contain_text("table 2")
    app.add(photo_of(mover), "moved.jpg")
    app.tap("Here, at table 2")
    expect(totals(app.page)).to_have_text([str(score(played(mover)).total)])
    app.page.locator("a[href*='/events/']").first.tap()
    app.page.get_by_text("Someone comes late, or leaves").tap()
    app.page.get_by_label("Latecomer").fill("Zed")
    app.tap("Add the player")
    expect(app.page.locator('[id^="table-2-"]', has_text="Zed")).to_have_count(1)
    app.reload()
    expect(app.page.locator("#game-1-2")).to_contain_text(mover.player)
    app.page.get_by_text("Spares and seating for round 2").tap()
    spares = app.download(app.page.locator("details[open]").get_by_role("button", name="Print", exact=True))
    assert len(pypdfium2.PdfDocument(spares.path().read_bytes())) >= 1


def test_a_pad_is_learnt_and_corrected_and_its_sheet_read(phone):
    app, pad = phone(), ROOT / "examples/pad"
    app.follow("Pads and maps")
    choose(app.page.get_by_label("Choose a file"), (pad / "blank.jpg").read_bytes())
    expect(app.page.locator("#drawing image")).to_be_attached()
    expect_saved(app.page)
    learnt = app.download_link("Download the pad file").path()
    here = parse_pad(pad_data(steamrollers.learn(pad / "blank.jpg").content))
    expected = steamrollers.read_sheet(pad / "played.jpg", learnt)
    assert expected.map.regions == here.map.regions
    plain = min(at for at in here.map.regions[0].hexes if here.map.kind(at) == "plain")
    pick(app.page, "tool", "town")
    tap_hex(app.page, plain)
    expect_saved(app.page)
    app.reload()
    assert plain in load_pad(app.download_link("Download the pad file").path()).map.towns
    pick(app.page, "tool", "town")
    tap_hex(app.page, here.map.regions[0].town)
    expect_saved(app.page)
    app.follow("Score a game")
    app.start_a_game()
    app.add((pad / "played.jpg").read_bytes(), "played.jpg")
    expect(totals(app.page)).to_have_text([str(score(expected).total)])
