"""Networks. The site holds their exports for TensorFlow.js, which `networks.js` runs."""

from typing import Any

import browser
import numpy as np

from steamrollers.scanner.core.canvas import Array

BATCH_SIZE = 8  # more are no quicker, and every layer's output is held until the end


class Net:
    def __init__(self, network: Any) -> None:
        self._network, self._batch = network, np.empty(0, np.float32)

    def setInput(self, batch: Array) -> None:
        self._batch = np.ascontiguousarray(batch, np.float32)

    def forward(self) -> Array:
        lots = (self._batch[start : start + BATCH_SIZE] for start in range(0, len(self._batch), BATCH_SIZE))
        scores = b"".join(self._network(lot).to_bytes() for lot in lots)
        return np.frombuffer(scores, np.float32).reshape(len(self._batch), -1)


def readNetFromONNX(content: Array) -> Net:
    return Net(browser.readNet(content))
