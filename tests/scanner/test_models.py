"""Each shipped network is the one that its config, its card and its reference outputs describe."""

import json
import re
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read import patches
from steamrollers.scanner.read.networks import MODELS, logits
from steamrollers.scanner.read.pen import Pen
from tests.helpers import ROOT
from training.recipe import RECIPES, TRAINING_SEEDS

each_network = pytest.mark.parametrize("name", RECIPES)


def config_of(name):
    return json.loads((MODELS / name / "config.json").read_text())


@each_network
def test_opencv_gives_the_outputs_that_training_did(name):
    reference = np.load(Path(__file__).with_name("reference") / f"{name}.npz")
    rows = [
        logits(name, patch[None], Pen(*pen))
        for patch, pen in zip(reference["patches"], reference["pens"], strict=True)
    ]
    assert np.concatenate(rows) == pytest.approx(reference["logits"], abs=0.01)


@each_network
def test_the_config_matches_the_weights_and_the_reader(name):
    config, recipe = config_of(name), RECIPES[name]
    assert config["sha256"] == sha256((MODELS / name / "weights.onnx").read_bytes()).hexdigest()
    assert (config["patch_px"], tuple(config["planes"])) == (recipe.patch_px, patches.PLANE_NAMES)
    assert config["plane_usuals"] == pytest.approx(patches.PLANE_MEANS, abs=1e-5)
    assert config["plane_gains"] == pytest.approx(patches.PLANE_GAINS, abs=1e-5)
    assert (*config["choices"], *config["flags"]) == recipe.choices + recipe.flags
    assert len(recipe.choices + recipe.flags) == {"hex": columns.HEX_OUTPUTS, "box": columns.BOX_OUTPUTS}[name]


@each_network
def test_it_was_trained_by_the_whole_recipe_with_the_pinned_versions(name):
    training = config_of(name)["training"]
    pins = dict(re.findall(r"^([\w-]+)==(.*)$", (ROOT / "training/requirements.txt").read_text(), re.MULTILINE))
    assert {library: version.split("+")[0] for library, version in training["versions"].items()} == pins
    assert (training["steps"], training["seeds"]) == (
        RECIPES[name].steps,
        [TRAINING_SEEDS[0], TRAINING_SEEDS[-1]],
    )


@each_network
def test_its_card_shows_chances_that_come_true(name):
    card = (MODELS / name / "card.md").read_text("utf-8")
    counts = np.array(re.findall(r"(\d+) \((\d+)\) of", re.search(r"\| choice .*", card)[0]), int)
    wrong, expected = counts.sum(0)
    assert wrong == pytest.approx(expected, rel=0.2)
