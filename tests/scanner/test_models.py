"""Each shipped network is the one that its config and its reference outputs describe."""

import json
import re
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read import patches
from steamrollers.scanner.read.measure import Pen
from steamrollers.scanner.read.networks import MODELS, forward, logits
from steamrollers.scanner.read.numbers import NUMBER_HEIGHT_PX, NUMBER_WIDTH_PX, SYMBOLS, number_input
from tests.helpers import ROOT
from training.recipe import RECIPES, WHOLE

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


def test_the_number_network_gives_the_outputs_that_training_did_and_its_config_matches_the_reader():
    reference, config = np.load(Path(__file__).with_name("reference") / "number.npz"), config_of("number")
    assert forward("number", number_input(reference["patches"])) == pytest.approx(reference["logits"], abs=0.01)
    assert (config["patch_px"], tuple(config["symbols"])) == ([NUMBER_WIDTH_PX, NUMBER_HEIGHT_PX], SYMBOLS)


@each_network
def test_the_config_matches_the_reader(name):
    config, recipe = config_of(name), RECIPES[name]
    assert (config["patch_px"], tuple(config["planes"])) == (recipe.patch_px, patches.PLANE_NAMES)
    assert config["plane_means"] == pytest.approx(patches.PLANE_MEANS, abs=1e-5)
    assert config["plane_gains"] == pytest.approx(patches.PLANE_GAINS, abs=1e-5)
    assert config["outputs"] == (columns.EMBEDDING.stop if name == "box" else columns.HEX_OUTPUTS)


@pytest.mark.parametrize("name", WHOLE.steps)
def test_its_config_names_its_weights_and_the_pinned_versions(name):
    config = config_of(name)
    (weights,), training = (MODELS / name).glob("weights.*"), config["training"]
    pins = dict(re.findall(r"^([\w-]+)==(.*)$", (ROOT / "training/requirements.txt").read_text(), re.MULTILINE))
    assert config["sha256"] == sha256(weights.read_bytes()).hexdigest()
    assert {library: version.split("+")[0] for library, version in training["versions"].items()} == pins


@pytest.mark.parametrize("name", WHOLE.steps)
def test_it_comes_from_one_whole_run(name):
    training, seeds = config_of(name)["training"], WHOLE.seeds_of(name)
    assert (training["steps"], training["seeds"]) == (WHOLE.steps[name], [seeds[0], seeds[-1]])
