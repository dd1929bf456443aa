"""OpenCV's Python binding, over OpenCV.js."""

from functools import cache
from typing import Any

from . import aruco as aruco
from . import dnn as dnn
from .geometry import *  # noqa: F403
from .mats import cv
from .pixels import *  # noqa: F403


@cache
def __getattr__(name: str) -> Any:
    """The constants. A function that has no stand-in is an error, since it would not take arrays."""
    if name.split("_")[0].isupper():
        return getattr(cv, name)
    raise AttributeError(f"cv2.{name} has no stand-in in the browser")
