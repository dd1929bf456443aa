"""Calibrate a trained network, and write its folder: weights, config, and the card's measured table."""

import json
import re
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read import patches
from training import calibration
from training.recipe import BATCH, HELD_OUT_SEEDS, TRAINING_SEEDS, Recipe
from training.shards import Examples
from training.train import HAS_BFLOAT16, logits_of

PINS = Path(__file__).with_name("requirements.txt")
REFERENCE_PATCHES = 12
_MEASURED = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- end -->)", re.DOTALL)


def publish(model: nn.Sequential, recipe: Recipe, held_out: Examples, folder: Path, references: Path) -> None:
    """One half of the held-out patches sets the temperatures, and the other is measured."""
    logits, half = _as_the_reader_asks(model, recipe, held_out), len(held_out.answers) // 2
    temperatures = calibration.temperatures_of(logits[:half], held_out.answers[:half], recipe)
    with torch.no_grad():
        model[-1].weight /= torch.from_numpy(temperatures)[:, None]
        model[-1].bias /= torch.from_numpy(temperatures)
    table = calibration.measured(logits[half:] / temperatures, held_out.answers[half:], recipe)

    weights, card = folder / "weights.onnx", folder / "card.md"
    _export(model, recipe, weights)
    config = _config(recipe, temperatures) | {"sha256": sha256(weights.read_bytes()).hexdigest()}
    (folder / "config.json").write_text(json.dumps(config, indent=1) + "\n")
    card.write_text(_MEASURED.sub(_as_markdown(table), card.read_text(encoding="utf-8")), encoding="utf-8")

    _, one_of_each = np.unique(held_out.answers[:, 0], return_index=True)
    some = held_out.only(one_of_each[:REFERENCE_PATCHES])
    np.savez_compressed(references, patches=some.patches, pens=some.pens, logits=logits_of(model, some))


def _as_the_reader_asks(model: nn.Module, recipe: Recipe, examples: Examples) -> Array:
    """A patch that is not plain is judged in all four mirror images, and only those bear on calibration."""
    views = [logits_of(model, examples)]
    for mirror in columns.MIRRORS:
        mirrored = examples._replace(patches=columns.mirror_images(examples.patches, *mirror))
        scores = logits_of(model, mirrored)
        views.append(columns.unmirrored(scores, *mirror) if recipe.name == "hex" else scores)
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
        "plane_usuals": [round(value, 6) for value in patches.PLANE_USUALS.tolist()],
        "plane_gains": [round(value, 6) for value in patches.PLANE_GAINS.tolist()],
        "choices": recipe.choices,
        "flags": recipe.flags,
        "temperatures": {
            question: round(float(temperatures[first]), 3)
            for question, (first, *_) in calibration.questions_of(recipe).items()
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
    bands = [
        f"{low:.1%} to {high:.1%}".replace(".0%", "%")
        for low, high in (row["sureness"] for row in table["choice"])
    ]
    lines = [["Question", *bands], ["---"] * (len(bands) + 1)]
    for question, rows in table.items():
        lines.append(
            [question, *(f"{row['wrong']} ({row['expected_wrong']}) of {row['answers']:,}" for row in rows)]
        )
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
