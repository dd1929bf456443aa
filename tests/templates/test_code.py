import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import segno
from hypothesis import given
from hypothesis import strategies as st

from simulator.games import random_barriers, random_map
from steamrollers.exceptions import MalformedError
from steamrollers.templates.board import Blank
from steamrollers.templates.code import NewerCodeError, seal, seal_as_text
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2 import Format2
from steamrollers.templates.map_file import built_in_map
from steamrollers.templates.ticket import Ticket
from tests.helpers import CLASSIC, damaged

HARD = Blank(CLASSIC, CLASSIC.tables["hard"][0])


def encode(blank):
    return Format1(blank).to_code()


def decode(code):
    return Format1.from_code(code).blank


@given(st.integers(5, 12), st.integers(5, 12), st.integers(0, 400))
def test_any_map_and_barriers_come_back_whole(columns, rows, walls):
    rng = np.random.default_rng([columns, rows, walls])
    board = random_map(columns, rows, rng, "Κοιλάδα")
    blank = Blank(board, random_barriers(board, walls, rng))
    assert decode(encode(blank)) == blank


def test_a_long_name_is_cut_between_characters():
    board = replace(random_map(6, 6, np.random.default_rng(0)), name="x" + "ж" * 20)
    assert decode(encode(Blank(board))).map.name == "x" + "ж" * 11


@given(damaged(encode(HARD)).filter(lambda data: data != encode(HARD)))
def test_damage_is_always_noticed(data):
    with pytest.raises(MalformedError):
        decode(data)


def test_a_changed_body_with_a_sound_checksum_gives_a_legal_blank_or_an_error():
    own = Blank(random_map(6, 6, np.random.default_rng(0)))
    bodies = [encode(blank)[1:-4] for blank in (HARD, own)]
    outcomes = Counter()

    @given(st.sampled_from(bodies), st.integers(0, 100), st.integers(1, 255))
    def check(body, place, flipped_bits):
        changed = bytearray(body)
        changed[place % len(body)] ^= flipped_bits
        try:
            blank = decode(seal(1, bytes(changed)))
        except MalformedError:
            outcomes["refused"] += 1
            return
        outcomes["read"] += 1
        assert len(blank.map.cities) == 6
        assert blank.barriers <= set(blank.map.edges)

    check()
    assert min(outcomes["read"], outcomes["refused"]) >= 5


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(NewerCodeError, match="Upgrade"):
        decode(seal(2, b"\1"))


texts = st.text(max_size=12) | st.text(st.characters(codec="ascii"), max_size=40)


@st.composite
def tickets(draw):
    """With the holder's name."""
    rounds, tables = draw(st.integers(1, 99)), draw(st.integers(1, 999))
    seated = tuple(draw(st.lists(st.integers(1, 999), min_size=1, max_size=9)))
    place = [draw(st.integers(1, most)) for most in (rounds, tables, len(seated))]
    event_id = draw(st.text("abcxyz0189", min_size=4, max_size=4))
    return Ticket(draw(texts), event_id, *place, rounds, tables, seated), draw(texts)


@given(st.integers(4, 12), st.integers(0, 200), st.just(()) | tickets())
def test_format_2_is_plain_text_that_brings_any_map_barriers_and_ticket_back(size, walls, ticket):
    rng = np.random.default_rng([size, walls])
    board = CLASSIC if size == 4 else random_map(size, size, rng, "Κοιλάδα")
    design = Format2(Blank(board, random_barriers(board, walls, rng)), *ticket)
    assert re.fullmatch(rb"SR2-[0-9A-Z]+", design.to_code())
    assert Format2.from_code(design.to_code()) == design


@pytest.mark.parametrize("name", ["classic", "lakeside"])
def test_a_set_from_a_table_fits_the_coarsest_code_with_a_quarter_to_spare(name):
    board = built_in_map(name)
    for barriers in (frozenset(), *board.tables["medium"], *board.tables["hard"]):
        code = Format2(Blank(board, barriers)).to_code()
        assert segno.make_qr(code, error="Q").version == 1
        assert Format2.from_code(code).blank == Blank(board, barriers)


def test_the_codes_of_format_2_never_change():
    ticket = Ticket("Club night", "k3x9", 2, 3, 1, 3, 5, (17, 2, 9, 20))
    assert Format2.from_code(b"SR2-E95QODHHH") == Format2(HARD)
    assert Format2.from_code(
        b"SR2-68KZLCCWDBI0FKDT2LG5PCK1KHH40E7V3E13V1D6VR3JJE1YSAG86I3X9RWH2G06ED8"
    ) == Format2(Blank(CLASSIC, frozenset(CLASSIC.edges[:3])), ticket, "Zoë Ångström")


def test_a_long_name_on_a_ticket_is_cut_between_characters():
    code = Format2(HARD, Ticket("Cup", "0000", 1, 1, 1, 1, 1, (1, 2)), "x" + "ж" * 60).to_code()
    assert Format2.from_code(code).player == "x" + "ж" * 47


@given(damaged(Format2(HARD).to_code()).filter(lambda data: data != Format2(HARD).to_code()))
def test_damage_to_format_2_is_always_noticed(data):
    with pytest.raises(MalformedError):
        Format2.from_code(data)


@given(st.integers(0, 10**60))
def test_any_sound_code_of_format_2_gives_a_legal_blank_or_an_error(payload):
    with suppress(MalformedError):
        blank = Format2.from_code(seal_as_text(2, payload)).blank
        assert blank.barriers <= set(blank.map.edges)


@pytest.mark.parametrize("code", [seal_as_text(3, 12345), b"SR12-ANOTHERCHECKSUM"])
def test_a_format_after_2_asks_for_an_upgrade(code):
    with pytest.raises(NewerCodeError):
        Format2.from_code(code)


def test_a_reader_of_format_1_alone_finds_format_2_sound_and_newer():
    code = Format2(HARD).to_code()
    assert code[0] > 1
    assert seal(code[0], code[1:-4]) == code
