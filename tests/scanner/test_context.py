"""The sheet network, and what it is shown."""

from dataclasses import replace
from math import dist

import numpy as np
import pytest

from simulator.hand import Hand
from simulator.paper import PENS, Paper
from simulator.scenes import save, snap
from simulator.strokes import normals, resample
from steamrollers.scanner.read import context
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import TILE_UNITS, box_places
from steamrollers.scorer.score import find_links
from steamrollers.scorer.sheet import load_sheet
from steamrollers.templates.board import Blank
from steamrollers.templates.formats import PRINTED_FORMAT, READ_FORMATS
from steamrollers.templates.hexes import Hex, Piece, Side
from tests.helpers import CLASSIC, RULES_22, SMALL_PHOTO, marks
from tests.scanner.desk import SHEET, Desk
from tests.scanner.judging import MOST_DOUBTS, assert_not_silently_wrong, doubted_places

HEXES = list(CLASSIC.region_of)
STRAIGHT = columns.PIECE_CHOICES.index(Piece.parse("N-S"))


@pytest.mark.parametrize(("pen", "counts"), [("faint-pencil", True), ("blue", False)])
def test_a_pale_line_counts_among_its_like_but_is_never_sure_among_ink(tmp_path, read_file, pen, counts):
    rng, sheet, at = np.random.default_rng(0), load_sheet(RULES_22), Hex.parse("A6")
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng)
    pale = PENS["faint-pencil"]._replace(opacity=0.33)
    paper.write(hand.track(at, Piece.parse("N-S")), pale)
    paper.write(hand.fill_in(sheet), pale if counts else PENS[pen])
    (read,) = read_file(save(paper.image, tmp_path / "scan.jpg"))
    assert read.tracks.items() - {(at, Piece.parse("N-S"))} == sheet.tracks.items()
    assert at in read.tracks if counts else at not in read.tracks or at in doubted_places(read)


@pytest.mark.parametrize("seed", range(3))
def test_a_rubbed_out_link_that_still_shows_is_no_track(tmp_path, read_file, seed):
    rng, sheet, pencil = np.random.default_rng(seed), load_sheet(RULES_22), PENS["pencil"]
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng)
    link = next(link for link in find_links(sheet) if len(link.hexes) > 1)
    rubbed_out = [stroke for at in link.hexes for stroke in hand.track(at, sheet.tracks[at])]
    paper.write(rubbed_out, pencil._replace(opacity=0.17 * pencil.opacity))
    left = replace(sheet, tracks={at: piece for at, piece in sheet.tracks.items() if at not in link.hexes})
    paper.write(hand.fill_in(left), pencil)
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO))
    assert read.tracks == left.tracks
    assert doubted_places(read) <= set(link.hexes)  # it would score, so it may be asked about


@pytest.mark.parametrize("seed", range(7))
def test_a_lone_piece_that_was_hastily_rubbed_out_is_no_track(tmp_path, read_file, seed):
    rng, sheet, pencil = np.random.default_rng(seed), load_sheet(RULES_22), PENS["pencil"]
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng, "plain")
    at = [at for at in HEXES if at not in sheet.tracks and at not in CLASSIC.cities][3 * seed]
    paper.write(hand.track(at, Piece.parse("N-S")), pencil._replace(opacity=0.26 * pencil.opacity))
    paper.write(hand.fill_in(sheet), pencil)
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO))
    assert read.tracks == sheet.tracks


@pytest.mark.parametrize("seed", range(3))
def test_a_zigzag_that_reaches_no_further_than_the_sleepers_is_a_doubt(tmp_path, read_file, seed):
    rng, sheet = np.random.default_rng(seed), load_sheet(RULES_22)
    paper, hand = Paper(Blank(CLASSIC), rng), Hand(CLASSIC, rng, "ties")
    at = next(at for at, piece in sheet.tracks.items() if piece.span == 3 and at not in CLASSIC.towns)
    line = hand.centre_line(at, sheet.tracks[at])
    spine = resample(line[2:-2], 12)
    zigzag = spine + 0.17 * hand.layout.radius * normals(spine) * (-1) ** np.arange(len(spine))[:, None]
    paper.write([*hand.fill_in(sheet.with_track(at, None)), *hand.track_along(line), zigzag], PENS["blue"])
    (read,) = read_file(snap([paper], tmp_path / "photo.jpg", rng, size=SMALL_PHOTO))
    assert doubted_places(read) == {at}


@pytest.mark.parametrize("seed", [60_004, 60_034, 60_043, 62_052, 62_069])
def test_a_strike_among_sleepers_that_only_the_strike_network_sees_is_a_doubt(read_simulated, seed):
    read, drawn = read_simulated(seed, "struck-among-sleepers")
    assert_not_silently_wrong(read, drawn)
    assert len(read.doubts) <= MOST_DOUBTS


@pytest.mark.parametrize("seed", range(6))
def test_the_tail_of_a_tick_in_the_next_box_is_no_mark_or_a_doubt(tmp_path, read_file, seed):
    desk, drawn = Desk(tmp_path, read_file, seed=seed), replace(SHEET, engine=frozenset({1, 3, 5}))
    desk.hand.mark, desk.hand.engine_mark, desk.hand.flourish = "tick", "tick", 1
    assert_not_silently_wrong(desk.write(drawn).read(), drawn)


@pytest.mark.parametrize("seed", range(3))
def test_a_blot_among_crosses_is_never_sure_to_be_a_mark(tmp_path, read_file, seed):
    desk, drawn = Desk(tmp_path, read_file, seed=seed), replace(SHEET, engine=frozenset({1, 2, 3}))
    desk.write(drawn).paper.blot(np.array(desk.hand.frame.boxes["engine"][4].centre), PENS["blue"])
    assert_not_silently_wrong(desk.read(), drawn)


@pytest.mark.parametrize("seed", range(3))
def test_a_pencilled_piece_that_joins_inked_ones_counts(tmp_path, read_file, seed):
    desk, at = Desk(tmp_path, read_file, seed=seed), Hex.parse("B3")
    desk.paper.write([desk.hand.centre_line(at, SHEET.tracks[at])], PENS["faint-pencil"]._replace(opacity=0.35))
    read = desk.write(SHEET.with_track(at, None)).read()
    assert marks(read) == SHEET
    assert at in doubted_places(read) or not read.doubts  # one unclear piece makes others suspect
    assert len(read.doubts) <= MOST_DOUBTS


def test_no_place_is_compared_with_itself_and_a_box_knows_its_row():
    related = context.relations(PRINTED_FORMAT(Blank(CLASSIC)))
    third_delivery = len(HEXES) + 6 + 2
    *_, earlier, later, before, after = (
        np.flatnonzero(row) - third_delivery for row in related[:, third_delivery]
    )
    assert not related.diagonal(axis1=1, axis2=2).any()
    assert [list(each) for each in (earlier, later, before, after)] == [[-2, -1], [*range(1, 58)], [-1], [1]]


@pytest.mark.parametrize("page_format", READ_FORMATS)
def test_tiles_keep_out_of_the_fields_that_are_for_writing(page_format):
    frame, tiles = page_format.FRAME, box_places(page_format(Blank(CLASSIC)))["tiles"]
    assert {tile.width for tile in tiles} == {TILE_UNITS}
    hexes = page_format(Blank(CLASSIC)).layout
    assert min(dist(tile.centre, at) for tile in tiles for at in hexes.centres.values()) > hexes.radius
    assert not [tile for tile in tiles for field in (frame.name, frame.notes) if field.overlaps(tile)]


def test_a_turn_moves_pieces_and_sides_alike():
    row = np.zeros((1, columns.HEX_OUTPUTS))
    row[0, [STRAIGHT, columns.INKED_SIDES.start + Side.NE]] = 1
    (turned,) = columns.move_sides(row, [side + 1 for side in range(6)])
    assert columns.PIECE_CHOICES[turned[columns.PIECE].argmax()] == Piece.parse("SE-NW")
    assert turned[columns.INKED_SIDES].argmax() == Side.N
