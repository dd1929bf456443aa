"""The small networks that say what is in a hex, a box or a field, or on a learnt pad. OpenCV runs them."""

import json
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.measure import Pen
from steamrollers.scanner.read.network_columns import CONTENT, EMPTY, PIECE, SCRIBBLED
from steamrollers.scanner.read.patches import Patches, markable_centres, network_input

NetworkName = Literal["hex", "box", "strike", "number", "map", "difference"]
MODELS = Path(__file__).parents[1] / "models"
BATCH_SIZE = 32  # patches; more are no quicker, and every layer takes memory for them all
AUGMENT_BELOW = 0.99  # confidence
SECOND_LOOK_ABOVE = 0.002  # the hex network's chance of a strike, at which the strike network has its say

_network_lock = threading.Lock()  # a network holds its input, and a program may score from several threads


@cache
def config(name: NetworkName | Literal["sheet"]) -> dict[str, Any]:
    return dict(json.loads((MODELS / name / "config.json").read_bytes()))


@cache
def _network(name: NetworkName) -> cv2.dnn.Net:
    # From bytes, since OpenCV cannot open an accented path on Windows.
    return cv2.dnn.readNetFromONNX(np.fromfile(MODELS / name / "weights.onnx", np.uint8))


def hex_scores(sheet: Patches) -> Array:
    """A row for each hex, as `network_columns` names them."""
    return _with_flips("hex", sheet.hexes, sheet.pen, lambda odds: softmax(odds[:, PIECE]).max(1))


def strike_scores(sheet: Patches, hexes: Array) -> Array:
    """A second opinion on whether each piece is struck out. Where there is no need of one, the first."""
    struck = hexes[:, SCRIBBLED].copy()
    rows = (hexes[:, PIECE].argmax(1) != EMPTY) & (sigmoid(struck) > SECOND_LOOK_ABOVE)
    seen = _with_flips("strike", sheet.hexes[rows], sheet.pen, lambda odds: sigmoid(odds[:, SCRIBBLED]))
    struck[rows] = seen[:, SCRIBBLED]
    return struck


def box_scores(sheet: Patches) -> Array:
    """A row for each of `box_places`. Tiles get only one look."""
    count = len(markable_centres(sheet.design.frame))
    return _with_flips("box", sheet.boxes, sheet.pen, lambda odds: softmax(odds[:count, CONTENT])[:, EMPTY])


def logits(name: NetworkName, patches: Array, pen: Pen) -> Array:
    parts = (patches[start : start + BATCH_SIZE] for start in range(0, len(patches), BATCH_SIZE))
    rows = [forward(name, network_input(part, pen)) for part in parts]
    return np.concatenate(rows) if rows else np.empty((0, config(name)["outputs"]))


def _with_flips(name: NetworkName, patches: Array, pen: Pen, answer: Callable[[Array], Array]) -> Array:
    """Test-time augmentation: where the chance of the `answer` is open, average with the patch's flips."""
    chance = answer(scores := logits(name, patches, pen))
    unsure = np.flatnonzero(np.maximum(chance, 1 - chance) < AUGMENT_BELOW)
    views = np.concatenate([columns.flip_patches(patches[unsure], *flip) for flip in columns.FLIPS])
    seen = zip(np.split(logits(name, views, pen), len(columns.FLIPS)), columns.FLIPS, strict=True)
    scores[unsure] = np.nanmean([scores[unsure], *(columns.flip_columns(v, *flip) for v, flip in seen)], 0)
    return scores


def forward(name: NetworkName, batch: Array) -> Array:
    with _network_lock:
        network = _network(name)
        network.setInput(batch)
        return np.array(network.forward(), np.float64)


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def sigmoid(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-40, 40))))
