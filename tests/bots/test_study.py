from random import Random

import numpy as np
import pytest

import steamrollers
from simulator.games import random_map
from steamrollers.bots import study
from steamrollers.bots.fresh import TOLERANCE, hardness, invent, target_hardness
from steamrollers.bots.plans import backbone
from steamrollers.scorer.routes import routes
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import DIE_FACES
from steamrollers.templates.map_file import BUILT_IN_MAPS, built_in_map
from tests.helpers import CLASSIC


def test_a_seed_gives_the_same_study_on_any_number_of_cores():
    one, two = (steamrollers.playtest(games=20, seed=3, jobs=jobs).to_data() for jobs in (1, 2))
    assert one == two
    assert sum(one["wins_by_seat"]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("name", BUILT_IN_MAPS)
def test_built_in_maps_make_a_game_that_barriers_slow(name):
    easy, hard = (
        steamrollers.playtest(map=name, difficulty=level, games=40, jobs=1) for level in ("easy", "hard")
    )
    assert easy.unfinished == hard.unfinished == 0
    assert 17 <= easy.mean_total <= 30
    assert hard.points_a_round < easy.points_a_round
    assert min(easy.to_data()["town_use"].values()) > 0.15


def test_unfinished_games_stay_out_of_the_means(monkeypatch):
    monkeypatch.setattr(study, "MAX_ROUNDS", 3)
    result = steamrollers.playtest(games=4, jobs=1)
    assert (result.games, result.unfinished, result.mean_total) == (4, 4, None)


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
@pytest.mark.parametrize("size", [None, (5, 5), (12, 4), (12, 12)], ids=str)
def test_fresh_sets_are_as_hard_as_wanted_and_leave_cities_linkable(size, difficulty):
    board = random_map(*size, np.random.default_rng(2)) if size else CLASSIC
    rng = Random(1)
    sets = {invent(board, difficulty, rng) for _ in range(4)}
    assert len(sets) == 4
    for barriers in sets:
        assert not board.cut_off_cities(barriers)
        assert hardness(board, barriers) == pytest.approx(target_hardness(board, difficulty), abs=TOLERANCE)


@pytest.mark.parametrize("name", BUILT_IN_MAPS)
def test_every_hard_set_measures_harder_than_every_medium_one(name):
    board = built_in_map(name)
    medium, hard = ([hardness(board, barriers) for barriers in sets] for sets in board.tables.values())
    assert 0 < min(medium) <= max(medium) < min(hard)


def test_the_planner_keeps_a_network_that_a_full_engine_can_cross():
    """On this set, the cheapest links make one long chain, and a table of such chains never ends."""
    barriers = CLASSIC.tables["hard"][1]
    tracks = {at: piece for plan in backbone(CLASSIC, barriers) for at, piece in plan.pieces}
    sheet = Sheet(CLASSIC, barriers, tracks, frozenset(DIE_FACES))
    assert all(routes(sheet, 1, colour) for colour in ("red", "grey", "blue", "purple"))
