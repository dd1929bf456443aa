"""Training fits the thresholds, and the reader obeys the ones in the model's config."""

import numpy as np
import pytest

from steamrollers.scanner.read import context
from steamrollers.scanner.read.networks import config
from tests.scanner.judging import doubted_places
from training.thresholds import Check, fit


@pytest.mark.parametrize("cost", [2, 10])
def test_true_chances_are_doubted_from_where_a_doubt_is_the_cheaper(cost):
    rng = np.random.default_rng(0)
    risks = rng.random(20_000) ** 3
    check = Check(risks, rng.random(len(risks)) < risks, cost)
    fitted = fit(dict.fromkeys(context.Thresholds._fields[:-1], check), risks)
    assert fitted.wrong_piece == pytest.approx(1 / (1 + cost), rel=0.3)


def test_the_reader_takes_its_thresholds_from_the_config(monkeypatch, desk):
    for name in ("wrong_piece", "suspect_piece", "odd_piece"):
        monkeypatch.setitem(config("sheet")["thresholds"], name, 0)
    sheet = desk.write().read()
    assert set(sheet.tracks) <= doubted_places(sheet)
