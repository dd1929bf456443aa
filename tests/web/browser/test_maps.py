"""Teaching a pad and drawing a map, by tapping."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import steamrollers
from simulator.paper import PX_PER_UNIT
from steamrollers.scorer.score import score
from steamrollers.store.custom_maps import CustomMaps
from steamrollers.templates.hexes import Edge, Hex
from steamrollers.templates.map_file import load_map
from tests.other_pads import invented, photo_of_a_game
from tests.web.browser.screen import button, choose, expect_saved, fits_the_phone, pick, tap_hex, totals

_ON_SCREEN = """([x, y]) => {
    const at = () => new DOMPoint(x, y).matrixTransform(document.getElementById("drawing").getScreenCTM());
    scrollBy(0, at().y - innerHeight / 2);
    return [at().x, at().y];
}"""


def tap_picture(page, point):
    expect(page.locator("#hint")).not_to_have_text("Working…")
    page.touchscreen.tap(*page.evaluate(_ON_SCREEN, [float(value) for value in point]))


def teach(page, image):
    page.get_by_role("link", name="Pads and maps").tap()
    Image.fromarray(image).save(png := io.BytesIO(), "PNG", compress_level=1)
    choose(page.get_by_label("Choose a file"), png.getvalue(), "blank.png")
    expect(page.locator("#drawing image")).to_be_attached()


def kept(server):
    (own,) = CustomMaps(server.folder).all()
    return own.draft


def test_a_pad_is_learnt_a_wrong_town_corrected_and_a_photo_of_it_scored(server, phone, tmp_path):
    pad, page = invented("atlas", 1), phone(server.start("--lan").url)
    board, blank = pad.design.blank.map, pad.image.copy()
    decoy = next(at for at in sorted(board.regions[0].hexes) if board.kind(at) == "plain")
    x, y = np.round(PX_PER_UNIT * np.array(pad.design.layout.centre(decoy))).astype(int)
    blank[y - 15 : y + 15, x - 15 : x + 15] = 20  # a blot, which is much like a town
    teach(page, blank)
    expect(page.locator("#unsure")).to_contain_text("town")
    assert fits_the_phone(page)
    pick(page, "tool", "town")
    tap_hex(page, decoy)
    expect_saved(page)
    assert decoy in kept(server).towns
    pick(page, "tool", "region")

    for at, region in board.region_of.items() - kept(server).region_of.items():
        pick(page, "region", region)
        tap_hex(page, at)
    expect_saved(page)
    pick(page, "tool", "town")
    for at in {*board.towns} - kept(server).towns | {board.regions[0].town}:
        tap_hex(page, at)
    pick(page, "tool", "box")
    engine = kept(server).plan.boxes.engine
    button(page, "Clear these").tap()
    expect(page.locator("#summary")).to_contain_text("0 engine boxes")
    tap_picture(page, engine[0].centre)
    tap_picture(page, engine[-1].centre)
    expect(page.locator("#summary")).to_contain_text("6 engine boxes")
    button(page, "I have checked them").tap()
    expect_saved(page)
    assert (kept(server).map.regions, kept(server).unsure) == (board.regions, ())

    drawn = photo_of_a_game(tmp_path / "ann.jpg", "atlas")
    page.get_by_role("link", name="Score a game").tap()
    button(page, "Start a game").tap()
    page.get_by_label("Choose photos").set_input_files(tmp_path / "ann.jpg")
    expect(totals(page)).to_have_text([str(score(drawn).total)])
    (result,) = steamrollers.score(server.folder)
    assert result.sheet.tracks == drawn.tracks


def test_a_touch_on_a_box_removes_it_only_when_that_is_chosen_and_says_so(server, phone):
    page = phone(server.start("--lan").url)
    teach(page, invented("plain", 1).image)
    pick(page, "tool", "box")
    page.get_by_label("Kind").select_option(label="Deliveries")
    boxes = kept(server).plan.boxes.deliveries
    tap_picture(page, boxes[0].centre)
    expect(page.locator("#hint")).to_have_text("Now tap the row’s last box.")
    expect(page.locator(".box.deliveries")).to_have_count(len(boxes))
    pick(page, "action", "remove")
    tap_picture(page, boxes[2].centre)
    expect(page.locator("#hint")).to_contain_text("Box 3 was removed")
    expect_saved(page)
    assert len(kept(server).plan.boxes.deliveries) == len(boxes) - 1


def test_an_own_map_cannot_pass_for_a_built_in_one(server, phone):
    page = phone(server.start("--lan").url)
    page.get_by_role("link", name="Pads and maps").tap()
    page.get_by_label("Begin with").select_option("lakeside")
    button(page, "Open the editor").tap()
    page.get_by_label("Name of the map").fill("Classic")
    expect_saved(page)
    page.get_by_role("link", name="Print this map").tap()
    expect(page.get_by_label("Map").locator("option:checked")).to_have_text("My Classic")


def test_a_field_for_a_sum_is_tapped_in_and_cleared(server, phone):
    page = phone(server.start("--lan").url)
    teach(page, invented("plain", 1).image)
    pick(page, "tool", "box")
    page.get_by_label("Kind").select_option(label="Sum: cards")
    for corner in ((36, 18), (20, 10)):
        tap_picture(page, corner)
    expect(page.locator(".box.sum")).to_have_text("cards")
    expect_saved(page)
    ((name, field),) = kept(server).plan.sums
    assert (name, np.round(field).tolist()) == ("cards", [20, 10, 16, 8])
    button(page, "Clear these").tap()
    expect(page.locator(".box.sum")).to_have_count(0)
    expect_saved(page)
    assert kept(server).plan.sums == ()


def test_a_printed_barrier_is_tapped_in_stays_in_view_and_is_taken_off(server, phone):
    page = phone(server.start("--lan").url)
    teach(page, invented("plain", 1).image)
    pick(page, "tool", "barrier")
    side = page.locator("[data-edge]").nth(30)
    edge = Edge.parse(side.get_attribute("data-edge"))
    side.tap()
    expect_saved(page)
    assert kept(server).pad.design.blank.barriers == {edge}
    pick(page, "tool", "region")
    expect(page.locator(".side")).to_have_count(1)
    pick(page, "tool", "barrier")
    side.tap()
    expect_saved(page)
    assert kept(server).plan.barriers == ()


def test_where_nothing_is_found_taps_place_the_grid(server, phone):
    pad, page = invented("plain", 1), phone(server.start("--lan").url)
    lost = np.pad(
        pad.image[::2, ::2], ((0, 0), (0, 3400), (0, 0)), constant_values=255
    )  # too small to be sought
    teach(page, lost)
    expect(page.locator("#summary")).to_contain_text("No map of hexes was found")
    expect(page.locator("#drawing")).not_to_have_attribute("viewBox", "0 0 1 1")
    zoom = page.evaluate("document.getElementById('drawing').viewBox.baseVal.width") / lost.shape[1]
    page.set_viewport_size({"width": 2400, "height": 900})
    for name in ("D3", "D4", "E4"):
        tap_picture(page, zoom * PX_PER_UNIT / 2 * np.array(pad.design.layout.centre(Hex.parse(name))))
    button(page, "Use this grid").tap()
    expect(page.locator("#summary")).to_contain_text(f"{len(pad.design.blank.map.region_of)} hexes")


def test_a_second_screen_follows_and_cannot_undo_the_firsts_work(server, phone):
    first = phone(server.start("--lan").url)
    first.get_by_role("link", name="Pads and maps").tap()
    first.get_by_label("Begin with").select_option("classic")
    button(first, "Open the editor").tap()
    expect_saved(first)
    second = phone(f"{server.url}maps/{first.url.rpartition('/')[2]}")
    second.get_by_label("Name of the map").fill("Valley")
    expect(first.get_by_label("Name of the map")).to_have_value("Valley")
    before = kept(server).map.regions
    pick(first, "tool", "number")
    tap_hex(first, before[1].city)
    expect_saved(first)
    expect(button(second, "↶ Undo")).to_be_disabled()
    assert kept(server).map.regions == (before[1], before[0], *before[2:])


def test_a_map_is_edited_with_its_problems_in_view_and_downloaded(server, phone):
    page = phone(server.start("--lan").url)
    page.get_by_role("link", name="Pads and maps").tap()
    page.get_by_label("Begin with").select_option("classic")
    button(page, "Open the editor").tap()
    expect_saved(page)
    classic, town = kept(server).map, kept(server).map.regions[0].town
    pick(page, "region", 0)
    tap_hex(page, town)
    expect(page.locator("#problems")).to_have_text("Region 1 has no town; place one.")
    expect(page.get_by_role("link", name="Print this map")).to_be_hidden()
    button(page, "↶ Undo").tap()

    pick(page, "region", classic.region_of[Hex(0, 0)])
    page.locator('[data-cell="0,-2"]').tap()  # above A1, so every hex moves down a row
    pick(page, "tool", "barrier")
    page.wifi.is_down = True
    button(page, "Barrier A1-A2").tap()
    expect(page.locator("#state")).to_contain_text("Not saved yet")
    page.wifi.is_down = False
    expect_saved(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download its TOML").tap()
    board = load_map(download.value.path())

    def lower(at):
        return at._replace(row=at.row + 1)

    assert [*board.cities] == [*map(lower, classic.cities)]
    moved = {Edge.between(*map(lower, edge)) for edge in classic.tables["medium"][0]}
    assert board.tables["medium"][0] == moved | {Edge.parse("A1-A2")}
    page.get_by_role("link", name="Print this map").tap()
    expect(page.get_by_label("Map").locator("option:checked")).to_have_text("My classic")
    expect(page.locator("#advice")).to_contain_text("4 sheets")
