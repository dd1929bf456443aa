"""ArUco markers."""

from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.canvas import Array

from .mats import cv, deleting, to_array, to_mat

DetectorParameters = SimpleNamespace
_REFINE_DEFAULTS = (10, 3, True)  # the binding wants these, though only boards use them


class Dictionary(NamedTuple):
    words: Array
    cells: int
    correctable: int

    @staticmethod
    def getByteListFromBits(bits: Array) -> Array:
        with deleting(cv.aruco_Dictionary.new(), to_mat(bits)) as arguments:  # the binding wants any dictionary
            return to_array(cv.aruco_Dictionary.getByteListFromBits(*arguments))


class ArucoDetector:
    """The product keeps its few detectors for good, so none is deleted."""

    def __init__(self, known: Dictionary, settings: SimpleNamespace) -> None:
        parameters = cv.aruco_DetectorParameters.new()
        for name, setting in vars(settings).items():
            getattr(parameters, name)  # a name that it lacks must not pass in silence
            setattr(parameters, name, setting)
        dictionary = cv.aruco_Dictionary.new(to_mat(known.words), known.cells, known.correctable)
        refining = cv.aruco_RefineParameters.new(*_REFINE_DEFAULTS)
        self._detector = cv.aruco_ArucoDetector.new(dictionary, parameters, refining)

    def detectMarkers(self, grey: Array) -> tuple[list[Array], Array, None]:
        with deleting(to_mat(grey), cv.MatVector.new()) as (image, quads):
            numbers = cv.Mat.new()
            self._detector.detectMarkers(image, quads, numbers)
            return [to_array(quads.get(n)) for n in range(quads.size())], np.ravel(to_array(numbers)), None
