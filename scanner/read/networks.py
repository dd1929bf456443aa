"""The two small networks that say what is in a hex and in a box. OpenCV runs them."""

import threading
from functools import cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.patches import network_input
from steamrollers.scanner.read.pen import Pen

NetworkName = Literal["hex", "box"]
MODELS = Path(__file__).parents[1] / "models"
MOST_AT_ONCE = 64  # patches; more are no quicker, and every layer takes memory for them all
PLAIN_AT_FIRST_SIGHT = 0.99  # a chance

_one_at_a_time = threading.Lock()  # a network holds its input, and a program may score from several threads


@cache
def _network(name: NetworkName) -> cv2.dnn.Net:
    # From bytes, since OpenCV cannot open an accented path on Windows.
    return cv2.dnn.readNetFromONNX(np.fromfile(MODELS / name / "weights.onnx", np.uint8))


def logits(name: NetworkName, patches: Array, pen: Pen) -> Array:
    """A row of log-odds for each patch, as `network_columns` names them."""
    lots = (patches[start : start + MOST_AT_ONCE] for start in range(0, len(patches), MOST_AT_ONCE))
    return np.concatenate([_answers(name, network_input(lot, (pen.strength, pen.sharpness))) for lot in lots])


def looked_at_again(name: NetworkName, patches: Array, pen: Pen, scores: Array, sureness: Array) -> Array:
    """Where the first `scores` are not plain, their mean with those of the patch's three mirror images."""
    unsure = np.flatnonzero(sureness < PLAIN_AT_FIRST_SIGHT)
    if not len(unsure):
        return scores
    views = np.concatenate([columns.mirror_images(patches[unsure], *mirror) for mirror in columns.MIRRORS])
    seen = np.split(logits(name, views, pen), len(columns.MIRRORS))
    if name == "hex":
        seen = [columns.unmirrored(view, *mirror) for view, mirror in zip(seen, columns.MIRRORS, strict=True)]
    scores = scores.copy()
    scores[unsure] = np.mean([scores[unsure], *seen], axis=0)
    return scores


def _answers(name: NetworkName, batch: Array) -> Array:
    with _one_at_a_time:
        network = _network(name)
        network.setInput(batch.reshape(len(batch), 1, -1, batch.shape[-1]))  # the planes as one tall image
        return np.array(network.forward(), np.float64)


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def chance(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-40, 40))))
