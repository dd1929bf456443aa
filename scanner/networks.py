"""The two small networks that say what is in a hex and in a box. OpenCV runs them."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from scanner.canvas import Array
from scanner.patches import network_input


@cache
def _network(kind: str) -> cv2.dnn.Net:
    # From bytes, since OpenCV cannot open an accented path on Windows.
    return cv2.dnn.readNetFromONNX(np.fromfile(Path(__file__).with_name("models") / f"{kind}.onnx", np.uint8))


def logits(kind: str, patches: Array, pen: int) -> Array:
    """(patches, outputs) log-odds, as `scanner.outputs` names them."""
    network = _network(kind)
    network.setInput(network_input(patches, pen))
    return np.array(network.forward(), np.float64)


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def chance(log_odds: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(-40, 40))))
