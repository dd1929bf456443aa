"""Networks."""

from typing import Any

import browser
import numpy as np

from steamrollers.scanner.canvas import Array

from .mats import cv, deleting, mat_of, taken


class Net:
    def __init__(self, net: Any) -> None:
        self._net, self._batch = net, np.empty(0)

    def setInput(self, batch: Array) -> None:
        """(count, 1, height, width)."""
        self._batch = batch

    def forward(self) -> Array:
        """One at a time, since the binding cannot make a blob of several."""
        return np.concatenate([self._answer(picture[0]) for picture in self._batch])

    def _answer(self, picture: Array) -> Array:
        with deleting(mat_of(picture)) as (mat,), deleting(cv.blobFromImage(mat)) as (blob,):
            self._net.setInput(blob)
            return taken(self._net.forward())


def readNetFromONNX(content: Array) -> Net:
    return Net(browser.readNet(content))
