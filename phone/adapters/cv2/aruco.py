"""ArUco markers."""

from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.canvas import Array

from .mats import cv, deleting, mat_of, taken

DetectorParameters = SimpleNamespace
_USUAL_REFINING = (10, 3, True)  # the binding wants these, though only boards use them


class Dictionary(NamedTuple):
    words: Array
    cells: int
    correctable: int

    @staticmethod
    def getByteListFromBits(bits: Array) -> Array:
        with deleting(cv.aruco_Dictionary.new(), mat_of(bits)) as arguments:  # the binding wants any dictionary
            return taken(cv.aruco_Dictionary.getByteListFromBits(*arguments))


class ArucoDetector:
    """The product keeps its few detectors for good, so none is deleted."""

    def __init__(self, known: Dictionary, settings: SimpleNamespace) -> None:
        parameters = cv.aruco_DetectorParameters.new()
        for name, setting in vars(settings).items():
            getattr(parameters, name)  # a name that it lacks must not pass in silence
            setattr(parameters, name, setting)
        dictionary = cv.aruco_Dictionary.new(mat_of(known.words), known.cells, known.correctable)
        refining = cv.aruco_RefineParameters.new(*_USUAL_REFINING)
        self._detector = cv.aruco_ArucoDetector.new(dictionary, parameters, refining)

    def detectMarkers(self, grey: Array) -> tuple[list[Array], Array, None]:
        with deleting(mat_of(grey), cv.MatVector.new()) as (image, quads):
            numbers = cv.Mat.new()
            self._detector.detectMarkers(image, quads, numbers)
            return [taken(quads.get(n)) for n in range(quads.size())], np.ravel(taken(numbers)), None
