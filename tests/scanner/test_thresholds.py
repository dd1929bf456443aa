"""Training fits the thresholds, and the reader obeys the ones in the model's config."""

import json
import shutil

import numpy as np
import pytest

from steamrollers.scanner.read import context
from steamrollers.scanner.read.networks import MODELS
from tests.helpers import PHOTO_22
from tests.scanner.judging import doubted_places
from training.thresholds import Check, fit


@pytest.mark.parametrize("cost", [2, 10])
def test_true_chances_are_doubted_from_where_a_doubt_is_the_cheaper(cost):
    rng = np.random.default_rng(0)
    risks = rng.random(20_000) ** 3
    check = Check(risks, rng.random(len(risks)) < risks, cost)
    fitted = fit(dict.fromkeys(context.Thresholds._fields[:-1], check), risks)
    assert fitted.wrong_piece == pytest.approx(1 / (1 + cost), rel=0.3)


def test_the_reader_takes_its_thresholds_from_the_config(tmp_path, monkeypatch, read_file):
    config = shutil.copytree(MODELS / "sheet", tmp_path / "sheet") / "config.json"
    strict = json.loads(config.read_text())
    strict["thresholds"]["wrong_piece"] = 0
    config.write_text(json.dumps(strict))
    monkeypatch.setattr(context, "MODELS", tmp_path)
    context.config.cache_clear()
    (sheet,) = read_file(PHOTO_22)
    context.config.cache_clear()
    assert set(sheet.tracks) <= doubted_places(sheet)
