"""Read one handwritten number, in a field or a box: the chance of each value, from its ink alone."""

import re
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from heapq import nlargest

import cv2
import numpy as np

from steamrollers.scanner.core.canvas import PX_PER_UNIT, Array, Canvas
from steamrollers.scanner.read.ink import BARE_INK
from steamrollers.scanner.read.networks import config, forward, softmax
from steamrollers.scanner.read.separate import DARKEST, PRINTED, Separated
from steamrollers.templates.design import Frame
from steamrollers.templates.geometry import Rect

STRUCK, OTHER_INK = "#", "?"
SYMBOLS = ("", *"0123456789+-", STRUCK, OTHER_INK)  # the first is CTC's blank
NUMBER_PLANES, INPUT_MEANS, INPUT_SPREADS = (DARKEST, PRINTED), (BARE_INK, 0), (48, 96)
NUMBER_WIDTH_PX, NUMBER_HEIGHT_PX = 80, 40
# Writing overflows its field. Each margin is a share of the field's height, up to so many units.
SIDE_MARGIN, MAX_SIDE_MARGIN, TOP_MARGIN, MAX_TOP_MARGIN = 0.35, 2.4, 0.22, 1.5
BEAM, MIN_CHANCE, MIN_PATH_CHANCE = 24, 1e-5, 1e-7  # the readings that are followed up

_NUMBER = re.compile(rf"{STRUCK}*([+-]?\d{{1,3}}|\d{{0,3}}-){STRUCK}*")


class NoNumber(Enum):
    EMPTY = "empty"
    UNREADABLE = "unreadable"


Value = int | NoNumber
Readings = dict[Value, float]


def read_numbers(sheet: Separated, places: Sequence[Rect]) -> list[Readings]:
    if not places:
        return []
    patches = number_patches([sheet.planes[n] for n in NUMBER_PLANES], sheet.design.frame, places)
    scores = forward("number", number_input(patches)).reshape(len(patches), len(SYMBOLS), -1)
    return [decode(each, config("number")["temperature"]) for each in scores]


def number_patches(planes: Sequence[Array], frame: Frame, places: Sequence[Rect]) -> Array:
    """(places, planes, height, width): each as large as fits, the right way up, and on bare paper."""
    canvas = Canvas(frame.picture_area)
    patches = np.zeros((len(places), len(planes), NUMBER_HEIGHT_PX, NUMBER_WIDTH_PX), np.uint8)
    patches[:, 0] = BARE_INK
    for patch, place in zip(patches, places, strict=True):
        way = -1 if frame.is_turned else 1
        width, height = place[2:][::way]
        margins = min(SIDE_MARGIN * height, MAX_SIDE_MARGIN), min(TOP_MARGIN * height, MAX_TOP_MARGIN)
        seen = np.ceil((np.array([width, height]) + 2 * np.array(margins)) * PX_PER_UNIT).astype(int)
        zoom = min(NUMBER_WIDTH_PX / seen[0], NUMBER_HEIGHT_PX / seen[1])
        across, down = (seen * zoom).round().astype(int).clip(1).tolist()
        left, top = (NUMBER_WIDTH_PX - across) // 2, (NUMBER_HEIGHT_PX - down) // 2
        for own, plane in zip(patch, planes, strict=True):
            cut = cv2.getRectSubPix(plane, seen[::way].tolist(), canvas.to_pixels(place.centre).tolist())
            upright = np.ascontiguousarray(np.rot90(cut, int(frame.is_turned)))
            own[top : top + down, left : left + across] = cv2.resize(upright, (across, down))
    return patches


def number_input(patches: Array) -> Array:
    means, spreads = np.array([INPUT_MEANS, INPUT_SPREADS], np.float32)[..., None, None]
    return np.asarray((patches - means) / spreads)


def decode(scores: Array, temperature: float) -> Readings:
    """A CTC beam search over (symbols, steps from left to right). A higher temperature is less sure."""
    paths: dict[tuple[str, str], float] = {("", ""): 1}  # by the text so far, and the latest symbol
    for step in softmax(scores.T / temperature).tolist():
        likely = sorted(zip(step, SYMBOLS, strict=True), reverse=True)
        longer = defaultdict[tuple[str, str], float](float)
        for (text, latest), chance in nlargest(BEAM, paths.items(), key=lambda path: path[1]):
            for own, symbol in likely:
                if own < MIN_CHANCE or chance * own < MIN_PATH_CHANCE:
                    break
                longer[text if symbol == latest else text + symbol, symbol] += chance * own
        paths = longer
    readings, whole = defaultdict[Value, float](float), sum(paths.values())
    for (text, _), chance in paths.items():
        readings[value_of(text)] += chance / whole
    return {value: chance for value, chance in readings.items() if chance > MIN_CHANCE}


def value_of(text: str) -> Value:
    """What is struck out beside a number does not count. A minus may follow it, and a lone one is nought."""
    if number := _NUMBER.fullmatch(text):
        return -int(number[1][:-1] or 0) if number[1].endswith("-") else int(number[1])
    return NoNumber.UNREADABLE if text else NoNumber.EMPTY


def likeliest(readings: Readings) -> Value:
    return max(readings, key=readings.__getitem__)
