from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.games import random_barriers, random_map
from steamrollers.templates.board import Blank
from steamrollers.templates.code import NewerCodeError, seal
from steamrollers.templates.errors import MalformedError
from steamrollers.templates.format1 import Format1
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
