"""The two small networks that say what is in a hex and in a box. OpenCV runs them."""

import threading
from functools import cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read.patches import network_input
from steamrollers.scanner.read.pen import Pen

NetworkName = Literal["hex", "box"]
MODELS = Path(__file__).parents[1] / "models"

_one_at_a_time = threading.Lock()  # a network holds its input, and a program may score from several threads


@cache
def _network(name: NetworkName) -> cv2.dnn.Net:
    # From bytes, since OpenCV cannot open an accented path on Windows.
    return cv2.dnn.readNetFromONNX(np.fromfile(MODELS / name / "weights.onnx", np.uint8))


def logits(name: NetworkName, patches: Array, pen: Pen) -> Array:
    """A row of log-odds for each patch, as `network_columns` names them."""
    batch = network_input(patches, (pen.strength, pen.sharpness))
    with _one_at_a_time:
        network = _network(name)
        network.setInput(batch.reshape(len(batch), 1, -1, batch.shape[-1]))  # the planes as one tall image
        return np.array(network.forward(), np.float64)


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def chance(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-40, 40))))
