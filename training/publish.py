"""Write each trained network's weights and config, the sheet network's measured table, and test references."""

import json
import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import patches
from steamrollers.scanner.read.context import Thresholds, ensemble
from steamrollers.scanner.read.numbers import SYMBOLS
from training import number_network, thresholds
from training.dataset import Examples, Games, NumberExamples
from training.hardware import DEVICE, HAS_BFLOAT16
from training.patch_networks import as_tensor
from training.recipe import PRIOR_SHIFTS, SHIPPED, Plan, Recipe

PINS = Path(__file__).with_name("requirements.txt")
REFERENCE_PATCHES = 12
_MEASURED = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- end -->)", re.DOTALL)


def publish_patch_network(
    model: nn.Module, recipe: Recipe, plan: Plan, examples: Examples, folder: Path
) -> None:
    shape = len(patches.PLANE_NAMES), recipe.patch_px, recipe.patch_px
    weights = export(model, shape, folder / "models" / recipe.name)
    config = {
        "patch_px": recipe.patch_px,
        "planes": patches.PLANE_NAMES,
        "plane_means": [round(value, 6) for value in patches.PLANE_MEANS.tolist()],
        "plane_gains": [round(value, 6) for value in patches.PLANE_GAINS.tolist()],
        "outputs": recipe.outputs,
        "stages": [stage._asdict() for stage in recipe.stages],
    }
    _write_config(weights, config, plan)

    _, one_of_each = np.unique(examples.labels[:, recipe.choices].argmax(1), return_index=True)
    some = examples.only(one_of_each[:REFERENCE_PATCHES])
    logits = model(as_tensor(some.patches, some.pens)).detach().numpy()
    (folder / "reference").mkdir(exist_ok=True)
    np.savez_compressed(folder / "reference" / recipe.name, patches=some.patches, pens=some.pens, logits=logits)


def publish_number_network(model: nn.Module, plan: Plan, held_out: NumberExamples, folder: Path) -> None:
    weights = export(model, held_out.patches.shape[1:], folder / "models" / "number")
    config = {"patch_px": held_out.patches.shape[:1:-1], "symbols": SYMBOLS}
    _write_config(weights, config | number_network.calibrate(model, held_out), plan)
    some = held_out.patches[:: len(held_out.patches) // REFERENCE_PATCHES]
    logits = model(number_network.as_tensor(some)).detach().numpy()
    (folder / "reference").mkdir(exist_ok=True)
    np.savez_compressed(folder / "reference" / "number", patches=some, logits=logits)


def export(model: nn.Module, shape: Sequence[int], folder: Path, is_any_size: bool = False) -> Path:
    """Layers are not folded together, so that a fine-tune can start from the file."""
    folder.mkdir(parents=True, exist_ok=True)
    torch.onnx.export(
        model.to(memory_format=torch.contiguous_format).eval(),
        torch.zeros(2, *shape),
        folder / "weights.onnx",
        input_names=["patches"],
        dynamic_axes={"patches": {0: "n", 2: "height", 3: "width"} if is_any_size else {0: "n"}},
        opset_version=13,
        do_constant_folding=False,
        dynamo=False,
    )
    return folder / "weights.onnx"


def publish_sheet_network(
    members: Sequence[Mapping[str, Array]], plan: Plan, held_out: Sequence[Games], folder: Path
) -> None:
    """Two thirds of the held-out sheets set the thresholds, and the rest are measured."""
    path, split = folder / "models" / "sheet" / "weights.npz", len(held_out) * 2 // 3
    path.parent.mkdir(parents=True, exist_ok=True)
    stacked = {name: np.array([each[name] for each in members], np.float16) for name in members[0]}
    np.savez(path, allow_pickle=False, **stacked)
    fitted = thresholds.fit(*thresholds.checks(ensemble(stacked), held_out[:split]))
    _write_config(path, {"thresholds": fitted._asdict(), "prior_shifts": PRIOR_SHIFTS}, plan)
    table = _table(thresholds.checks(ensemble(stacked), held_out[split:])[0], fitted)
    card = (SHIPPED / "sheet" / "card.md").read_text(encoding="utf-8")
    path.with_name("card.md").write_text(_MEASURED.sub(table, card), encoding="utf-8")


def _write_config(weights: Path, config: dict[str, Any], plan: Plan) -> None:
    seeds = plan.seeds_of(weights.parent.name)
    pinned = re.findall(r"^([\w-]+)==", PINS.read_text(), re.MULTILINE)
    training = {
        "is_fine_tuned": plan.from_shipped,
        "steps": plan.steps[weights.parent.name],
        "device": DEVICE,
        "precision": "bfloat16" if HAS_BFLOAT16 else "float32",
        "seeds": [seeds[0], seeds[-1]],
        "versions": {name: version(name) for name in pinned},
    }
    whole = config | {"training": training, "sha256": sha256(weights.read_bytes()).hexdigest()}
    weights.with_name("config.json").write_text(json.dumps(whole, indent=1) + "\n")


def _table(checks: Mapping[str, thresholds.Check], fitted: Thresholds) -> str:
    lines = [["Check", "Places", "A doubt is due", "Missed", "Needless"], ["---"] * 5]
    for name, (risks, is_due, _) in checks.items():
        is_doubted = risks > getattr(fitted, name)
        counts = (len(risks), is_due.sum(), (is_due & ~is_doubted).sum(), (is_doubted & ~is_due).sum())
        lines.append([f"`{name}`", *(f"{count:,}" for count in counts)])
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
