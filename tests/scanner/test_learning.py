"""Guessing a pad from its blank, and mending the guess by taps."""

from dataclasses import replace
from hashlib import sha256

import cv2
import numpy as np
import pytest
from PIL import Image

from simulator.camera import Shot, photograph
from simulator.games import random_barriers
from simulator.invented_pads import ASSORTED, STYLES, PadPaper
from simulator.paper import PX_PER_UNIT
from steamrollers.exceptions import SteamrollersError
from steamrollers.messages import PadMsg
from steamrollers.render.png import learnt_pad_png
from steamrollers.scanner.core.warp import Pyramid
from steamrollers.scanner.learn.boxes import Block, assign_roles, in_reading_order
from steamrollers.scanner.learn.corrections import turned_round, with_row
from steamrollers.scanner.learn.grid import Grid, grid_from_taps
from steamrollers.scanner.learn.guess import guess_draft
from steamrollers.scanner.learn.jobs import BlankJob, learnt_from
from steamrollers.scanner.read.networks import MODELS, config
from steamrollers.templates.draft import Draft
from steamrollers.templates.geometry import MapLayout
from steamrollers.templates.hexes import SIDES, Edge, Hex
from tests.helpers import SMALL_PHOTO
from tests.other_pads import blank_png, invented, learnt, photo_of_a_game, walled

ENGRAVED_SEED = 4


def boxes_from_a1(plan):
    return np.array([box.centre for row in plan.boxes for box in row]) - plan.origin


def assert_is(draft, pad, within_units):
    assert draft.map.regions == pad.design.blank.map.regions
    assert [*map(len, draft.plan.boxes)] == [*map(len, pad.design.plan.boxes)]
    assert np.abs(boxes_from_a1(draft.plan) - boxes_from_a1(pad.design.plan)).max() < within_units
    assert draft.plan.is_turned == pad.design.plan.is_turned


def draft_of(style):
    pad = learnt(style)
    return Draft.of(pad.map, "", pad.plan, pad.picture)


@pytest.mark.parametrize("style", STYLES)
def test_a_scan_gives_the_map_and_the_boxes_in_order(style):
    draft, _ = learnt_from(BlankJob(blank_png(style), "Pad"))
    assert_is(draft, invented(style, 1), 0.5)
    assert PadMsg.PLAYED not in draft.unsure


def test_so_does_one_with_translucent_hexes_over_an_engraving():
    draft, _ = learnt_from(BlankJob(blank_png(ASSORTED, ENGRAVED_SEED), "Pad"))
    assert_is(draft, invented(ASSORTED, ENGRAVED_SEED), 0.5)


def test_printed_barriers_are_read_and_left_for_the_owner_to_confirm():
    pad = walled("atlas")
    draft, _ = learnt_from(BlankJob(Image.fromarray(pad.image), "Pad"))
    assert draft.pad.design.blank.barriers == pad.design.blank.barriers
    without = replace(draft, plan=draft.plan._replace(barriers=()))
    assert learnt_pad_png(draft.pad) != learnt_pad_png(without.pad)
    for each in (draft, turned_round(draft)):
        (found,) = (line for line in each.unsure if line.code == PadMsg.BARRIERS_FOUND.code)
        assert set(map(Edge.parse, found.params["sides"])) == each.pad.design.blank.barriers


@pytest.mark.parametrize("colour", [(255, 255, 255), (175, 215, 245)])
def test_each_pale_barrier_is_read_or_named(colour):
    pad = invented("atlas", 1)
    walls, image = random_barriers(pad.design.blank.map, 3, np.random.default_rng(1)), pad.image.copy()
    for edge in walls:
        cv2.line(
            image,
            *np.round(PX_PER_UNIT * np.array(pad.design.layout.edge(edge))).astype(int).tolist(),
            colour,
            12,
        )
    draft, _ = learnt_from(BlankJob(Image.fromarray(image), "Pad"))
    assert {Edge.parse(side) for line in draft.unsure for side in line.params.get("sides", ())} == walls


@pytest.mark.parametrize("name", ["map", "difference"])
def test_a_networks_config_names_its_weights(name):
    assert config(name)["sha256"] == sha256((MODELS / name / "weights.onnx").read_bytes()).hexdigest()


def test_a_played_sheet_is_not_taken_for_a_blank_in_silence(tmp_path):
    photo_of_a_game(photo := tmp_path / "played.jpg", "engraved", game=1)
    draft, _ = learnt_from(BlankJob(photo, "Pad"))
    assert draft.unsure[0] == PadMsg.PLAYED


@pytest.mark.parametrize(("style", "degrees"), [("atlas", 160), ("tiles", 50)])
def test_so_does_a_slanting_photo_at_any_turn(style, degrees):
    pad, rng = invented(style, 1), np.random.default_rng(1)
    shot = Shot(SMALL_PHOTO, tilt_deg=22, turn_deg=degrees, shadow="phone")
    draft, _ = learnt_from(BlankJob(Image.fromarray(photograph([PadPaper(pad, rng)], shot, rng)), "Pad"))
    assert_is(draft, pad, 1.5)


def test_lettering_against_the_map_is_no_hex():
    pad = invented("atlas", 1)
    layout, image = pad.design.layout, pad.image.copy()
    beside = {at.neighbour(side) for at in layout.centres for side in SIDES} - layout.centres.keys()
    notch = max(sorted(beside), key=lambda cell: sum(cell.neighbour(side) in layout.centres for side in SIDES))
    for side in (side for side in SIDES if notch.neighbour(side) not in layout.centres):
        x, y = np.add(layout.centre(notch), 0.87 * layout.radius * np.array(side.direction)) * PX_PER_UNIT
        cv2.putText(
            image, "SRo", (int(x - 5 * PX_PER_UNIT), int(y + 2 * PX_PER_UNIT)), 0, PX_PER_UNIT / 5, 0, 4
        )
    draft, _ = learnt_from(BlankJob(Image.fromarray(image), "Pad"))
    assert draft.region_of.keys() == layout.centres.keys()


def test_a_picture_without_hexes_is_kept_for_placing_the_grid():
    draft, photo = learnt_from(BlankJob(Image.new("RGB", (300, 200), "tan"), "Pad"))
    assert (draft.plan, draft.picture, draft.problems) == (None, photo, [PadMsg.GRID_NOT_PLACED])


def test_numbers_that_run_down_the_columns_give_the_order():
    centres = np.array([(6.0 * (n // 4), 6.0 * (n % 4)) for n in range(40)])
    block = Block(centres, 5, np.array([0.03] * 9 + [0.06] * 31))
    assert in_reading_order(block, 0).centres.tolist() == centres.tolist()
    assert in_reading_order(block._replace(inks=np.zeros(40)), 0).centres[1].tolist() == [6, 0]


def test_wheels_below_the_engines_boxes_are_left_out():
    windows, wheels = [(9 * n, 0) for n in range(6)], [(9 * n + 1, 12) for n in range(3)]
    roles = assign_roles([Block(np.array(windows + wheels, float), 7, np.zeros(9))], 0)
    assert roles.engine.centres.tolist() == [list(window) for window in windows]


@pytest.mark.parametrize("follows_lines", [True, False])
def test_taps_place_the_grid(follows_lines, monkeypatch):
    pad, rng = invented("atlas", 1), np.random.default_rng(1)
    names = ["D3", "D4", "E4"]
    if not follows_lines:
        monkeypatch.setattr(
            "steamrollers.scanner.learn.grid.grow_grid", lambda _, homography: Grid(homography, {})
        )
        names += ["F2", "B5", "B2", "F5", "A1", "G1", "G6", "A6"]
    taps = [PX_PER_UNIT * rng.normal(pad.design.layout.centre(Hex.parse(name)), 0.3) for name in names]
    picture = Pyramid(pad.image)
    assert_is(guess_draft(picture, grid_from_taps(picture, taps), "Pad"), pad, 1.5)


def test_three_taps_in_a_line_place_no_grid():
    with pytest.raises(SteamrollersError, match="do not all touch"):
        grid_from_taps(Pyramid(invented("atlas", 1).image), [(100, 100), (200, 100), (300, 100)])


def test_two_careless_taps_give_a_row_of_boxes():
    draft = draft_of("engraved")
    row = draft.plan.boxes.deliveries[:15]
    first, last = np.add(row[0].centre, (1.5, -1)), np.add(row[-1].centre, (-1, 1.5))
    tapped = with_row(draft, "bonus", first, last, 15).plan.boxes.bonus
    assert np.abs(np.array(tapped) - row).max() < 0.5


def test_turning_round_keeps_every_mark_on_its_place_in_the_picture():
    wall = frozenset([Edge.parse("C3-D3")])
    draft = replace(
        draft_of("plain"), tables={"hard": (wall,) * 6}, unsure=(PadMsg.REGION_UNCLEAR(hexes=["C3"]),)
    )
    turned, size = turned_round(draft), np.array(draft.plan[:2])

    def places(draft):
        layout = MapLayout(draft.map, draft.plan.radius, draft.plan.origin)
        (edge,), doubted = draft.tables["hard"][0], Hex.parse(draft.unsure[0].params["hexes"][0])
        hexes = [*draft.map.cities, *draft.map.towns, doubted]
        return np.array([*map(layout.centre, hexes), np.mean(layout.edge(edge), 0)])

    assert np.allclose(places(turned), size - places(draft))
    assert np.allclose(turned.plan.boxes.engine[0].centre, size - draft.plan.boxes.engine[-1].centre)
    assert turned_round(turned).region_of == draft.region_of
