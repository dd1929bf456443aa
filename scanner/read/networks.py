"""The small networks that say what is in a hex, a box or a field, or on a learnt pad. OpenCV runs them."""

import json
import threading
from functools import cache
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.measure import Pen
from steamrollers.scanner.read.patches import Patches, markable_centres, network_input

NetworkName = Literal["hex", "box", "number", "map", "difference"]
MODELS = Path(__file__).parents[1] / "models"
BATCH_SIZE = 64  # patches; more are no quicker, and every layer takes memory for them all
AUGMENT_BELOW = 0.99  # confidence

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
    scores = logits("hex", sheet.hexes, sheet.pen)
    return _with_flips("hex", sheet.hexes, sheet.pen, scores, softmax(scores[:, columns.PIECE]).max(1))


def box_scores(sheet: Patches) -> Array:
    """A row for each of `box_places`."""
    if not len(sheet.boxes):
        return np.empty((0, columns.BOX_OUTPUTS))
    scores = logits("box", sheet.boxes, sheet.pen)
    empty = softmax(scores[:, columns.CONTENT])[: len(markable_centres(sheet.design.frame)), columns.EMPTY]
    return _with_flips("box", sheet.boxes, sheet.pen, scores, np.maximum(empty, 1 - empty))


def logits(name: NetworkName, patches: Array, pen: Pen) -> Array:
    parts = (patches[start : start + BATCH_SIZE] for start in range(0, len(patches), BATCH_SIZE))
    return np.concatenate([forward(name, network_input(part, pen)) for part in parts])


def _with_flips(name: NetworkName, patches: Array, pen: Pen, scores: Array, confidence: Array) -> Array:
    """Test-time augmentation: average uncertain `scores` with those of the patch's three flips."""
    if len(unsure := np.flatnonzero(confidence < AUGMENT_BELOW)):
        views = np.concatenate([columns.flip_patches(patches[unsure], *flip) for flip in columns.FLIPS])
        seen = zip(np.split(logits(name, views, pen), len(columns.FLIPS)), columns.FLIPS, strict=True)
        scores[unsure] = np.mean([scores[unsure], *(columns.flip_columns(v, *flip) for v, flip in seen)], 0)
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
