"""Reading sheets of pads that we did not print."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from simulator import games
from simulator.hand import Hand
from simulator.invented_pads import ASSORTED, STYLES, InventedPad, PadPaper, invent, played_on
from simulator.paper import PENS, PX_PER_UNIT
from simulator.scenes import make_photo, play_on_paper, snap
from steamrollers.scanner.learn.layout_file import draft_from_layout
from steamrollers.scorer.sheet import Failure
from steamrollers.templates.board import Blank
from steamrollers.templates.hexes import Edge, Hex
from tests.helpers import CLASSIC, SMALL_PHOTO, marks
from tests.other_pads import invented, learnt, photo_of_a_game, walled
from tests.scanner.judging import MOST_DOUBTS

HEAVY_BORDERS, PALE_BARRIERS = 20_006, 308  # the seeds of assorted looks
# A faint, broken ring; slashes that pass for ones; traces of the print that pass for writing.
NEEDLESS_DOUBTS = {style: ["engine", "deliveries"] for style in ("atlas", "engraved", "tiles")}
NEEDLESS_DOUBTS["wash"] = ["sheet"]  # one side of its rim seems to differ


@pytest.mark.parametrize(("game", "style"), list(enumerate(STYLES)))
def test_a_sheet_is_read_exactly(game, style, read_file, tmp_path):
    drawn = photo_of_a_game(tmp_path / "photo.jpg", style, game=game, pen=None)
    (read,) = read_file(tmp_path / "photo.jpg", pads=[learnt(style)])
    assert marks(read) == drawn
    assert [doubt.where for doubt in read.doubts if doubt.where not in NEEDLESS_DOUBTS.get(style, ())] == []


def test_a_shadow_on_the_blank_makes_no_barriers(read_file, tmp_path):
    pad = invented("atlas", 1)
    shade = np.interp(np.linspace(0, 1, pad.image.shape[1]), (0.3, 0.45), (0.3, 1))[:, None]
    hazy = 30 + 0.85 * pad.image * shade  # a lens's flare lifts the shadows
    drawn = photo_of_a_game(tmp_path / "photo.jpg", "atlas")
    shaded = draft_from_layout(hazy.astype(np.uint8), pad.layout_data, "Invented").pad
    (read,) = read_file(tmp_path / "photo.jpg", pads=[shaded])
    assert marks(read) == drawn
    assert len(read.doubts) <= MOST_DOUBTS  # its edge leaves a faint line


def test_rings_that_follow_round_boxes_are_marks(read_file, tmp_path):
    pad, rng = invented("wash", 1), np.random.default_rng(1)
    paper, hand = PadPaper(pad, rng), Hand(pad.design.blank.map, rng, page_format=lambda _: pad.design)
    hand.mark, hand.engine_mark, hand.neatness = "cross", "circle", 1
    drawn = replace(played_on(pad, rng)[1], engine=frozenset({1, 3, 4, 6}))
    paper.write(hand.fill_in(drawn), PENS["blue"])
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[learnt("wash")])
    assert read.engine == drawn.engine


def test_inked_barriers_are_read(read_file, tmp_path):
    drawn = photo_of_a_game(tmp_path / "photo.jpg", "wash", game=2, barriers=10)
    assert [*map(marks, read_file(tmp_path / "photo.jpg", pads=[learnt("wash")]))] == [drawn]


def test_five_sheets_of_two_pads_and_of_ours_share_a_photo(read_file, tmp_path):
    rng, styles = np.random.default_rng(1), ["atlas", "atlas", "engraved", "atlas"]
    played = [played_on(invented(style, 1), rng) for style in styles] + [play_on_paper(Blank(CLASSIC), (), rng)]
    papers, drawn = zip(*played, strict=True)
    read = read_file(snap(papers, tmp_path / "table.jpg", rng), pads=[learnt("engraved"), learnt("atlas")])
    assert [*map(marks, read)] == list(drawn)


def test_our_own_sheet_is_read_as_before_beside_a_pad(read_file, tmp_path):
    drawn = make_photo(tmp_path / "photo.jpg", 1, size=SMALL_PHOTO)
    assert read_file(tmp_path / "photo.jpg", pads=[learnt("atlas")]) == list(drawn)


def test_a_sheet_of_ours_with_no_marker_in_view_is_not_lost_beside_a_large_pad(read_file, tmp_path):
    rng = np.random.default_rng(1)
    theirs, (ours, drawn) = played_on(invented("atlas", 1), rng)[0], play_on_paper(Blank(CLASSIC), (), rng)
    for marker in ours.design.frame.markers:
        (left, top), _, (right, bottom), _ = ours.pixels(np.array(marker.rect.grown(0.5).corners))
        ours.image[top:bottom, left:right] = 255
    read = read_file(snap([theirs, ours], tmp_path / "two.jpg", rng), pads=[learnt("atlas")])
    assert len(read) == 2 and marks(read[1]) == drawn


@pytest.mark.parametrize(("style", "seed"), [("wash", 1), ("engraved", 1), ("atlas", 2), ("atlas", 3)])
def test_another_pad_is_refused_though_it_has_the_same_map_or_the_same_artwork(
    style, seed, read_file, tmp_path
):
    photo_of_a_game(tmp_path / "photo.jpg", style, seed)
    (refusal,) = read_file(tmp_path / "photo.jpg", pads=[learnt("atlas")])
    assert isinstance(refusal, Failure) and "teach" in str(refusal.message)


def test_so_is_one_whose_cities_have_other_numbers(read_file, tmp_path):
    pad, rng = invented("plain", 1), np.random.default_rng(1)
    paper, _ = played_on(pad, rng)
    centres = (
        paper.pixels(np.array(pad.design.layout.centre(pad.design.blank.map.regions[n].city))) for n in (3, 4)
    )
    four, five = (paper.image[y - 36 : y + 36, x - 36 : x + 36] for x, y in centres)
    four[:], five[:] = five.copy(), four.copy()
    (refusal,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[learnt("plain")])
    assert isinstance(refusal, Failure) and "teach" in str(refusal.message)


def with_one_change(board, change):
    """The map of another pad, and the hex that gives it away."""
    regions = list(board.regions)
    if change == "town":
        plain = min(at for at in regions[0].hexes if board.kind(at) == "plain")
        changed, regions[0] = regions[0].town, replace(regions[0], town=plain)
    else:
        changed, new = next(
            (at, board.region_of[there] - 1)
            for at in sorted(regions[0].hexes)
            for there in board.neighbours[at]
            if board.kind(at) == "plain" and there not in regions[0].hexes
        )
        for n in (0, new):
            regions[n] = replace(regions[n], hexes=regions[n].hexes ^ {changed})
    return replace(board, regions=tuple(regions)), changed


@pytest.mark.parametrize(
    ("style", "change"), [("wash", "town"), ("wash", "region"), ("plain", "region"), ("engraved", "region")]
)
def test_a_pad_that_differs_by_one_hex_is_doubted(style, change, read_file, tmp_path):
    board, changed = with_one_change(learnt(style).map, change)
    other, rng = invent(style, 1, blank=Blank(board)), np.random.default_rng(1)
    paper = PadPaper(other, rng)
    # Track through the place of a missing town looks much like that town.
    track = np.add(other.design.layout.centre(changed), np.linspace((0, -7), (0, 7), 20))
    paper.write([track], PENS["felt-tip"])
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[learnt(style)])
    (doubt,) = (doubt for doubt in read.doubts if "differs from the pad" in doubt.why)
    assert str(changed) in doubt.why
    assert not any(doubt.kind == "hidden" and changed in doubt.places for doubt in read.doubts)


def test_a_pad_with_one_hex_more_in_the_tint_of_its_ground_is_doubted(read_file, tmp_path):
    rng = np.random.default_rng(1)
    larger = invented("plain", 1)
    smaller = invent("plain", 1, blank=games.with_one_change(larger.design.blank, "outline", rng))
    taught = draft_from_layout(smaller.image, smaller.layout_data, "Invented").pad
    photo = snap([PadPaper(larger, rng)], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO)
    assert any("differs from the pad" in doubt.why for doubt in read_file(photo, pads=[taught])[0].doubts)


def test_a_barrier_that_is_printed_on_a_heavy_border_and_was_not_learnt_is_read_or_doubted(read_file, tmp_path):
    board, rng = learnt("plain").map, np.random.default_rng(1)
    edge = next(edge for edge in board.edges if board.region_of[edge.one] != board.region_of[edge.other])
    paper = PadPaper(invent("plain", 1, blank=Blank(board, frozenset([edge]))), rng)
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[learnt("plain")])
    whys = [doubt.why for doubt in read.doubts if "differs from the pad" in doubt.why]
    assert edge in read.barriers or (whys and all(str(at) in whys[0] for at in edge))


@pytest.mark.parametrize("look", [HEAVY_BORDERS, PALE_BARRIERS])
def test_barriers_in_the_colour_of_the_borders_under_them_are_read_or_doubted(look, read_file, tmp_path):
    board, rng = learnt(ASSORTED, look).map, np.random.default_rng(1)
    borders = [edge for edge in board.edges if board.region_of[edge.one] != board.region_of[edge.other]]
    other = invent(ASSORTED, look, blank=Blank(board, frozenset(borders[::3])))
    photo = snap([PadPaper(other, rng)], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO)
    (read,) = read_file(photo, pads=[learnt(ASSORTED, look)])
    whys = " ".join(doubt.why for doubt in read.doubts if "differs from the pad" in doubt.why)
    assert [edge for edge in borders[::3] if edge not in read.barriers and str(edge) not in whys] == []


def test_each_barrier_that_is_gone_from_a_heavy_border_is_doubted(read_file, tmp_path):
    pad, rng = walled(ASSORTED, HEAVY_BORDERS), np.random.default_rng(1)
    taught = draft_from_layout(pad.image, pad.layout_data, "Invented").pad
    photo = snap([PadPaper(invented(ASSORTED, HEAVY_BORDERS), rng)], tmp_path / "a.jpg", rng, size=SMALL_PHOTO)
    whys = " ".join(doubt.why for doubt in read_file(photo, pads=[taught])[0].doubts)
    assert [edge for edge in pad.design.blank.barriers if str(edge) not in whys] == []


@pytest.mark.parametrize("is_on_the_blank", [True, False])
def test_one_white_barrier_more_or_fewer_among_white_lines_is_doubted(is_on_the_blank, read_file, tmp_path):
    pad = invent("wash", 1, STYLES["wash"]._replace(ink="#ffffff", line=0.7, artwork=0))
    edge, barred, rng = pad.design.blank.map.edges[20], pad.image.copy(), np.random.default_rng(1)
    ends = np.round(PX_PER_UNIT * np.array(pad.design.layout.edge(edge))).astype(int).tolist()
    cv2.line(barred, *ends, (255, 255, 255), 2 * PX_PER_UNIT)
    blank, played = (barred, pad.image) if is_on_the_blank else (pad.image, barred)
    design = replace(pad.design, blank=Blank(pad.design.blank.map, frozenset([edge] * is_on_the_blank)))
    taught = draft_from_layout(blank, InventedPad(design, blank).layout_data, "Invented").pad
    photo = snap([PadPaper(InventedPad(design, played), rng)], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO)
    assert any(f"At {edge} it differs" in doubt.why for doubt in read_file(photo, pads=[taught])[0].doubts)


def test_a_grey_copy_of_a_coloured_pad_does_not_differ_from_it(read_file, tmp_path):
    rng = np.random.default_rng(1)
    (paper := PadPaper(invented("wash", 1), rng)).drain_colour()
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[learnt("wash")])
    assert not any("differs from the pad" in doubt.why for doubt in read.doubts)


@pytest.mark.parametrize("change", ["a hex beyond the map", "a white barrier", "a faint tint"])
def test_print_that_is_no_darker_than_the_blanks_is_doubted(change, read_file, tmp_path):
    pad, rng = invented("atlas", 1), np.random.default_rng(1)
    layout, image, at = pad.design.layout, pad.image.copy(), Hex.parse("A3")
    if change == "a white barrier":
        ends = np.round(PX_PER_UNIT * np.array(layout.edge(Edge.parse("A3-B3")))).astype(int).tolist()
        cv2.line(image, *ends, (255, 255, 255), round(1.6 * PX_PER_UNIT))
    else:
        place, at = (at, at) if change == "a faint tint" else (Hex.parse("I6"), Hex.parse("I5"))
        corners = np.round(PX_PER_UNIT * np.array(layout.corners(place))).astype(np.int32)
        inside = cv2.fillConvexPoly(np.zeros(image.shape[:2], np.uint8), corners, 1) > 0
        image[inside] = image[inside] * (1, 1, 0.92)
    paper = PadPaper(InventedPad(pad.design, image), rng)
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[learnt("atlas")])
    (doubt,) = (doubt for doubt in read.doubts if "differs from the pad" in doubt.why)
    assert str(at) in doubt.why


def test_barriers_that_hardly_stand_out_from_a_heavy_border_are_each_named(read_file, tmp_path):
    pad, rng = invent(ASSORTED, 324), np.random.default_rng(1)  # small peaks, in the colour of its borders
    board = pad.design.blank.map
    walls = [edge for edge in board.edges if board.region_of[edge.one] != board.region_of[edge.other]][::9]
    paper = PadPaper(invent(ASSORTED, 324, blank=Blank(board, frozenset(walls))), rng)
    taught = draft_from_layout(pad.image, pad.layout_data, "Invented").pad
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[taught])
    named = " ".join(str(doubt.why) for doubt in read.doubts)
    assert [edge for edge in walls if str(edge) not in named and edge not in read.barriers] == []


def test_of_two_pads_that_differ_in_a_region_the_right_one_is_used(read_file, tmp_path):
    other = invent("wash", 1, blank=Blank(with_one_change(learnt("wash").map, "region")[0]))
    pads = [draft_from_layout(other.image, other.layout_data, "Other").pad, learnt("wash")]
    drawn = photo_of_a_game(tmp_path / "photo.jpg", "wash")
    for order in (pads, pads[::-1]):
        assert [*map(marks, read_file(tmp_path / "photo.jpg", pads=order))] == [drawn]


def test_printed_barriers_count_on_every_sheet(read_file, tmp_path):
    pad, rng = walled("atlas"), np.random.default_rng(1)
    taught = draft_from_layout(pad.image, pad.layout_data, "Invented").pad
    paper, drawn = played_on(pad, rng, pen="blue")
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[taught])
    assert marks(read) == drawn and drawn.barriers


def test_with_no_pad_the_refusal_says_how_to_teach_one(read_file, tmp_path):
    photo_of_a_game(tmp_path / "photo.jpg", "atlas")
    (refusal,) = read_file(tmp_path / "photo.jpg")
    assert "no sheet" in str(refusal.message) and "steamrollers learn" in str(refusal.message)


@pytest.mark.parametrize("thing", ["die", "coin", "thumb"])
def test_a_covered_hex_is_doubted(thing, read_file, tmp_path):
    pad, rng = invented("engraved", 1), np.random.default_rng(3)
    paper, drawn = played_on(pad, rng)
    paper.place(thing, np.array(pad.design.layout.centre(covered := sorted(drawn.tracks)[2])))
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO), pads=[learnt("engraved")])
    assert any(covered in doubt.places for doubt in read.doubts)


def test_a_pad_that_nobody_has_confirmed_is_a_doubt(read_file, tmp_path):
    photo_of_a_game(tmp_path / "photo.jpg", "atlas")
    (read,) = read_file(tmp_path / "photo.jpg", pads=[replace(learnt("atlas"), unsure=("Is A1 there?",))])
    assert [doubt.where for doubt in read.doubts if "Is A1 there?" in doubt.why] == ["sheet"]


def test_boxes_that_were_learnt_in_the_wrong_order_still_count_one_each(read_file, tmp_path):
    drawn, pad = photo_of_a_game(tmp_path / "photo.jpg", "atlas", game=1), learnt("atlas")
    in_columns = pad.plan.boxes._replace(deliveries=tuple(sorted(pad.plan.boxes.deliveries)))
    (read,) = read_file(tmp_path / "photo.jpg", pads=[replace(pad, plan=pad.plan._replace(boxes=in_columns))])
    assert read.deliveries == drawn.deliveries > 0
    assert [doubt.kind for doubt in read.doubts] == ["gap"]


def test_boxes_that_were_not_learnt_are_a_doubt_and_not_a_silent_nought(read_file, tmp_path):
    photo_of_a_game(tmp_path / "photo.jpg", "atlas")
    pad = learnt("atlas")
    pad = replace(pad, plan=pad.plan._replace(boxes=pad.plan.boxes._replace(engine=())))
    (read,) = read_file(tmp_path / "photo.jpg", pads=[pad])
    assert [(doubt.where, doubt.kind) for doubt in read.doubts] == [("engine", "unknown")]
