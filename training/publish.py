"""Calibrate a trained network by temperature scaling, and write its weights, config and model card."""

import json
import re
from hashlib import sha256
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read import patches
from steamrollers.scanner.read.networks import sigmoid, softmax
from training.dataset import Examples
from training.recipe import BATCH, HELD_OUT_SEEDS, TRAINING_SEEDS, UNKNOWN, Recipe
from training.train import HAS_BFLOAT16, logits_of

PINS = Path(__file__).with_name("requirements.txt")
REFERENCE_PATCHES = 12
_MEASURED = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- end -->)", re.DOTALL)
TEMPERATURES = np.exp(np.linspace(np.log(0.5), np.log(3), 91))
CONFIDENCE_BINS = (0, 0.7, 0.9, 0.97, 0.995, 1)  # of the predicted probability
_EPSILON = 1e-12


def publish(model: nn.Sequential, recipe: Recipe, held_out: Examples, folder: Path, references: Path) -> None:
    """One half of the held-out patches sets the temperatures, and the other is measured."""
    logits, half = _flip_averaged_logits(model, recipe, held_out), len(held_out.labels) // 2
    temperatures = fit_temperatures(logits[:half], held_out.labels[:half], recipe)
    with torch.no_grad():
        model[-1].weight /= torch.from_numpy(temperatures)[:, None]
        model[-1].bias /= torch.from_numpy(temperatures)
    table = reliability_table(logits[half:] / temperatures, held_out.labels[half:], recipe)

    weights, card = folder / "weights.onnx", folder / "card.md"
    _export(model, recipe, weights)
    config = _config(recipe, temperatures) | {"sha256": sha256(weights.read_bytes()).hexdigest()}
    (folder / "config.json").write_text(json.dumps(config, indent=1) + "\n")
    card.write_text(_MEASURED.sub(_as_markdown(table), card.read_text(encoding="utf-8")), encoding="utf-8")

    _, one_of_each = np.unique(held_out.labels[:, 0], return_index=True)
    some = held_out.only(one_of_each[:REFERENCE_PATCHES])
    np.savez_compressed(references, patches=some.patches, pens=some.pens, logits=logits_of(model, some))


def _flip_averaged_logits(model: nn.Module, recipe: Recipe, examples: Examples) -> Array:
    """The reader averages uncertain patches over four flips, and only those matter for calibration."""
    views = [logits_of(model, examples)]
    for mirror in columns.FLIPS:
        mirrored = examples._replace(patches=columns.flip_patches(examples.patches, *mirror))
        scores = logits_of(model, mirrored)
        views.append(columns.unflip_scores(scores, *mirror) if recipe.name == "hex" else scores)
    return np.asarray(np.mean(views, axis=0, dtype=np.float64))


class _FromStackedPlanes(nn.Module):  # type: ignore[misc]
    """Takes each patch's planes as one tall image, since OpenCV.js makes no blob of eight channels."""

    def __init__(self, model: nn.Module, size: int) -> None:
        super().__init__()
        self.model, self.size = model, size

    def forward(self, stacked: torch.Tensor) -> torch.Tensor:
        return self.model(stacked.reshape(-1, len(patches.PLANE_NAMES), self.size, self.size))


def _export(model: nn.Module, recipe: Recipe, path: Path) -> None:
    example = torch.zeros(2, 1, len(patches.PLANE_NAMES) * recipe.patch_px, recipe.patch_px)
    whole, axes = _FromStackedPlanes(model, recipe.patch_px).eval(), {"patches": {0: "n"}}
    torch.onnx.export(
        whole, example, path, input_names=["patches"], dynamic_axes=axes, opset_version=13, dynamo=False
    )


def _config(recipe: Recipe, temperatures: Array) -> dict[str, Any]:
    pinned = re.findall(r"^([\w-]+)==", PINS.read_text(), re.MULTILINE)
    return {
        "patch_px": recipe.patch_px,
        "planes": patches.PLANE_NAMES,
        "plane_usuals": [round(value, 6) for value in patches.PLANE_MEANS.tolist()],
        "plane_gains": [round(value, 6) for value in patches.PLANE_GAINS.tolist()],
        "choices": recipe.choices,
        "flags": recipe.flags,
        "temperatures": {
            head: round(float(temperatures[first]), 3) for head, (first, *_) in output_heads(recipe).items()
        },
        "training": {
            "stages": [stage._asdict() for stage in recipe.stages],
            "steps": recipe.steps,
            "batch": BATCH,
            "precision": "bfloat16" if HAS_BFLOAT16 else "float32",
            "seeds": [TRAINING_SEEDS[0], TRAINING_SEEDS[-1]],
            "held_out_seeds": [HELD_OUT_SEEDS[0], HELD_OUT_SEEDS[-1]],
            "versions": {name: version(name) for name in pinned},
        },
    }


def _as_markdown(table: dict[str, list[dict[str, Any]]]) -> str:
    bins = [f"{low:.1%} to {high:.1%}".replace(".0%", "%") for low, high in pairwise(CONFIDENCE_BINS)]
    lines = [["Question", *bins], ["---"] * (len(bins) + 1)]
    for head, rows in table.items():
        cells = [f"{row['wrong']} ({row['expected_wrong']}) of {row['answers']:,}" for row in rows]
        lines.append([head, *cells])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def output_heads(recipe: Recipe) -> dict[str, list[int]]:
    """Each head's output columns. The six sides count as one head."""
    heads = {"choice": list(range(len(recipe.choices)))}
    for column, flag in enumerate(recipe.flags, len(recipe.choices)):
        heads.setdefault(flag.split()[0], []).append(column)
    return heads


def fit_temperatures(logits: Array, labels: Array, recipe: Recipe) -> Array:
    """For each output, what to divide it by (temperature scaling: Guo et al., 2017)."""
    temperatures = np.ones(logits.shape[1])
    for head, outputs in output_heads(recipe).items():
        losses = []
        for temperature in TEMPERATURES:
            probabilities, targets = _probabilities(logits / temperature, labels, head, recipe)
            losses.append(-np.log(probabilities[np.arange(len(targets)), targets] + _EPSILON).mean())
        temperatures[outputs] = TEMPERATURES[np.argmin(losses)]
    return temperatures


def reliability_table(logits: Array, labels: Array, recipe: Recipe) -> dict[str, list[dict[str, Any]]]:
    """For each head and confidence bin: the expected and the actual number of errors."""
    table = {}
    for head in output_heads(recipe):
        probabilities, targets = _probabilities(logits, labels, head, recipe)
        confidence, is_wrong = probabilities.max(1), probabilities.argmax(1) != targets
        table[head] = [
            {
                "answers": int((within := (low < confidence) & (confidence <= high)).sum()),
                "expected_wrong": round(float((1 - confidence[within]).sum())),
                "wrong": int(is_wrong[within].sum()),
            }
            for low, high in pairwise(CONFIDENCE_BINS)
        ]
    return table


def _probabilities(logits: Array, labels: Array, head: str, recipe: Recipe) -> tuple[Array, Array]:
    """(n, classes) probabilities and the n targets, where those are known."""
    outputs = np.array(output_heads(recipe)[head])
    if head == "choice":
        probabilities, targets = softmax(logits[:, outputs]), labels[:, 0]
    else:
        yes = sigmoid(logits[:, outputs]).ravel()
        targets = labels[:, outputs - len(recipe.choices) + 1].ravel()
        probabilities = np.stack([1 - yes, yes], 1)
    return probabilities[targets != UNKNOWN], targets[targets != UNKNOWN]
