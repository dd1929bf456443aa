"""The sheet network: it weighs each hex and box against the player's other marks, and gives the final chances.

It sees no pixels, only what the other networks say of each place, and its ink as measured. So it is what
tells a failing pen from a plan, a mark taken back from a heavy hand, and a hair from a slash.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from steamrollers.scanner.core.cache_limits import MAX_DESIGNS
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read import networks
from steamrollers.scanner.read.measure import NOISE, Ink, Pen, unlikeness
from steamrollers.scanner.read.network_columns import EMPTY, HEX_LOOK, INKED_SIDES, PIECE, PIECE_CHOICES
from steamrollers.scanner.read.networks import MODELS, config, sigmoid, softmax
from steamrollers.scanner.read.patches import Patches, box_groups, box_places, pen_planes
from steamrollers.templates.board import COUNTS
from steamrollers.templates.design import Design
from steamrollers.templates.hexes import SIDES, Edge

MAX_LOG_ODDS = 12  # so that the sheet can overrule any one place
ROUNDS, RELATIONS, POOLS = 3, 6, 8
MUCH_INK_PX, COLOUR_GAIN = 40, 8  # of the measured ink
EMBEDDING_SPREAD = 4  # about the distance between two unlike marks
TOUCHING_UNITS = 10.0  # between the centres of boxes and tiles

_CITY, _RIM, _BARRIER = -1, -2, -3  # what lies beyond a side, if no hex that takes track does
_HAS_END = np.array([[piece is not None and side in piece for side in SIDES] for piece in PIECE_CHOICES], float)
_SPANS = np.array([[piece is not None and piece.span == span for span in (1, 2, 3)] for piece in PIECE_CHOICES])
_LENGTHS = 2 * np.log1p([np.pi / 3, np.pi / 2, 3**0.5])  # of a piece of each span, as `_looks` has them
_HEX_FLAGS = slice(PIECE.stop, INKED_SIDES.start)
_BOX_FLAGS = slice(columns.CONTENT.stop, columns.BOX_LOOK.start)
_NOT_OF_TILES = np.r_[: columns.WRITING, columns.BOX_LOOK, columns.SHAPE]  # they are not trained there

Tensor = Any  # numpy's arrays, or PyTorch's in training
Weights = Mapping[str, Tensor]


class Thresholds(NamedTuple):
    """Probabilities above which something is a doubt. Training fits them on held-out sheets."""

    wrong_piece: float
    suspect_piece: float  # on a sheet with an unclear piece
    odd_piece: float  # for one that is unlike the others, or under debris
    wrong_side: float
    wrong_mark: float
    scribbled: float
    doubled: float
    stray: float
    hex_hidden: float
    taken_back: float
    odd_mark: float  # in place of that and `wrong_mark`, for one that is unlike the others
    numbers: float
    writing: float
    box_hidden: float
    possible: float  # no doubt, but a likelier reading counts towards the total's range


class Evidence(NamedTuple):
    """The network's input: all hexes, and then all of `box_places`."""

    features: Tensor
    hexes: Tensor  # log-odds so far
    moves: Tensor  # (hexes, moves, columns): the ways to change them, alike however a piece is turned
    boxes: Tensor


class Chances(NamedTuple):
    """Probabilities, in `network_columns` without the looks."""

    hexes: Array
    boxes: Array


def thresholds() -> Thresholds:
    return Thresholds(**config("sheet")["thresholds"])


@cache
def _members() -> Weights:
    return ensemble(dict(np.load(MODELS / "sheet" / "weights.npz")))


def ensemble(stacks: Weights) -> Weights:
    """The file holds several networks, trained alike, to run at once. Their mean has fewer quirks than one."""
    return {name: w.astype(np.float32).reshape(len(w), 1, -1, w.shape[-1]) for name, w in stacks.items()}


def chances(sheet: Patches) -> Chances:
    seen = Evidence(*(part[:, None] for part in evidence(sheet)))
    hexes, boxes = (odds[:, 0] for odds in mean_log_odds(_members(), seen, relations(sheet.design)))
    shifts = config("sheet")["prior_shifts"]  # training has far more mishaps than games do
    boxes[..., [columns.TAKEN_BACK, columns.WRITING]] += shifts["taken_back"], shifts["writing"]
    hexes[..., columns.SKETCHED] += shifts["sketched"]
    if sheet.design.is_learnt:  # without its print, bare paper looks covered; `pad_view` measures what is
        hexes[..., columns.HEX_HIDDEN] += shifts["hex_hidden_on_a_pad"]
        boxes[..., columns.BOX_HIDDEN] += shifts["box_hidden_on_a_pad"]
        boxes[..., columns.WRITING] += shifts["writing_on_a_pad"]  # dividing out the print leaves traces
    return as_chances(hexes, boxes)


def mean_log_odds(members: Weights, seen: Evidence, related: Array) -> list[Array]:
    return [odds.mean(0) for odds in revised(members, seen, related)]


def as_chances(hexes: Array, boxes: Array) -> Chances:
    each = ((hexes.astype(float), PIECE.stop), (boxes.astype(float), columns.CONTENT.stop))
    return Chances(*(np.concatenate([softmax(x[..., :n]), sigmoid(x[..., n:])], -1) for x, n in each))


def revised(weights: Weights, seen: Evidence, related: Tensor) -> tuple[Tensor, Tensor]:
    """The hexes' and boxes' final log-odds, by any member, place, sheet and column. Training runs this too."""
    state, hexes = seen.features.swapaxes(0, 1) @ weights["in"], len(seen.hexes)
    for n in range(ROUNDS):
        gates = _by_relation((state @ weights[f"gates {n}"]).clip(min=0) ** 2)
        values = _by_relation(state @ weights[f"values {n}"])
        means = related @ (gates * values) / (related @ gates + 1)  # weighted, over the related places
        others = means.reshape(*means.shape[:2], -1, POOLS).swapaxes(0, 2).reshape(*state.shape[:-1], -1)
        hidden = state @ weights[f"own {n}"] + others @ weights[f"others {n}"] + weights[f"bias {n}"]
        state = state + hidden.clip(min=0) @ weights[f"back {n}"]
    amounts = (state[..., :hexes, :] @ weights["hexes"]).swapaxes(-3, -2)
    changes = (state[..., hexes:, :] @ weights["boxes"]).swapaxes(-3, -2)
    return seen.hexes + (amounts[..., None] * seen.moves).sum(-2), seen.boxes + changes


def _by_relation(pools: Tensor) -> Tensor:
    places = pools.shape[-2]
    return pools.reshape(-1, places, RELATIONS, POOLS).swapaxes(0, 2).reshape(RELATIONS, places, -1)


def evidence(sheet: Patches) -> Evidence:
    scores = networks.hex_scores(sheet)
    of_hexes, hexes, moves = _hex_evidence(scores, networks.strike_scores(sheet, scores), sheet)
    of_boxes, boxes = _box_evidence(networks.box_scores(sheet), sheet.in_boxes.shown, sheet.design)
    has_piece, has_mark = hexes[:, EMPTY] < 0, boxes[:, EMPTY] < 0
    of_hexes = np.hstack([of_hexes, _measured(sheet.in_hexes, sheet.pen, has_piece)])
    of_boxes = np.hstack([of_boxes, _measured(sheet.in_boxes, sheet.pen, has_mark)])
    colours = COLOUR_GAIN * np.vstack([sheet.in_hexes.colour, sheet.in_boxes.colour])
    of_the_sheet = np.tile([sheet.design.is_learnt, *pen_planes(sheet.pen)], (len(colours), 1))
    by_kind = np.pad(of_hexes, ((0, len(boxes)), (0, of_boxes.shape[1])))
    by_kind[len(hexes) :, of_hexes.shape[1] :] = of_boxes
    features = np.hstack([by_kind, of_the_sheet, colours, unlikeness(colours, np.append(has_piece, has_mark))])
    return Evidence(*(part.astype(np.float32) for part in (features, hexes, moves, boxes)))


def _hex_evidence(scores: Array, struck: Array, sheet: Patches) -> tuple[Array, Array, Array]:
    beyond, board = _beyond(sheet.design), sheet.design.blank.map
    odds, struck = _bounded(scores[:, : HEX_LOOK.start], PIECE), struck.clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)
    odds[:, columns.SCRIBBLED] = (odds[:, columns.SCRIBBLED] + struck) / 2
    odds[:, INKED_SIDES][beyond == _BARRIER] = -MAX_LOG_ODDS  # the hex network is not trained on those sides
    pieces, sides = softmax(odds[:, PIECE]), odds[:, INKED_SIDES]
    ends = pieces @ _HAS_END
    meets = np.where(beyond >= 0, ends[beyond.clip(0), [side.opposite for side in SIDES]], 0)
    leads_to = np.stack([meets, beyond == _CITY, beyond == _RIM, beyond == _BARRIER], 1)
    second, best = np.sort(odds[:, 1 : PIECE.stop])[:, -2:].T
    inner, outer = (
        np.where((beyond == _RIM) == is_rim, sides, -MAX_LOG_ODDS).max(1) for is_rim in (False, True)
    )

    moves = np.zeros((len(odds), 4 + len(columns.HEX_FLAGS) + leads_to.shape[1], odds.shape[1]))
    moves[:, 0, EMPTY] = moves[:, 1, INKED_SIDES] = 1
    moves[:, 2, 1 : PIECE.stop] = (odds[:, 1 : PIECE.stop] - best[:, None]) / MAX_LOG_ODDS
    moves[:, 3, INKED_SIDES] = sides / MAX_LOG_ODDS
    moves[:, 4 : -leads_to.shape[1], _HEX_FLAGS] = np.eye(len(columns.HEX_FLAGS))
    moves[:, -leads_to.shape[1] :, PIECE] = leads_to @ _HAS_END.T
    looks, fringes = _looks(scores[:, HEX_LOOK]), 2 * scores[:, columns.FRINGE]
    inks = np.column_stack([looks[:, 1:], np.log(sheet.in_hexes.stroke + NOISE)])
    as_if_straight = looks.copy()
    as_if_straight[:, 0] += pieces @ _SPANS @ (_LENGTHS[-1] - _LENGTHS)
    features = [
        _both_ways(np.column_stack([best - odds[:, EMPTY], best - second, inner, outer, odds[:, _HEX_FLAGS]])),
        _both_ways(struck),
        looks,
        pieces @ _SPANS,
        (leads_to * ends[:, None]).sum(2),
        meets.sum(1),
        (ends * (beyond >= 0) * sigmoid(odds[beyond.clip(0), columns.HEX_DEBRIS])).sum(1),  # a hair goes on
        ((ends * meets)[..., None] * (inks[beyond.clip(0)] - inks[:, None])).sum(1),  # against those it joins
        [(at in board.towns, at in board.cities, True) for at in board.region_of],
        *(_against_the_marks(each, best > odds[:, EMPTY], looks) for each in (as_if_straight, fringes)),
        fringes,
    ]
    return np.column_stack(features), odds, moves


def _box_evidence(scores: Array, shown: Array, design: Design) -> tuple[Array, Array]:
    groups = box_groups(design)
    is_tile, is_count = groups == "tiles", np.isin(groups, COUNTS)
    scores[np.ix_(is_tile, _NOT_OF_TILES)] = 0
    odds = _bounded(scores[:, : columns.BOX_LOOK.start], columns.CONTENT)
    is_marked = odds[:, 1 : columns.CONTENT.stop].max(1) - odds[:, EMPTY]
    looks = np.column_stack([_looks(scores[:, columns.BOX_LOOK]), 2 * scores[:, columns.SHAPE]])
    embedding = scores[:, columns.EMBEDDING]
    # Many players mark the engine in one way and their counts in another.
    counts, engine = (_against_the_marks(looks, (is_marked > 0) & own, looks) for own in (is_count, ~is_count))
    features = [
        _both_ways(np.column_stack([is_marked, odds[:, _BOX_FLAGS]])),
        looks,
        softmax(odds[:, columns.CONTENT]),
        odds[:, columns.NUMBER] / MAX_LOG_ODDS,
        shown,
        unlikeness(shown[:, None], is_marked > 0)[:, 0],
        groups[:, None] == list(box_places(design)),
        np.where(is_count[:, None], np.hstack([counts, engine]), np.hstack([engine, counts])),
        embedding,
        _against_the_marks(embedding / EMBEDDING_SPREAD, is_marked > 0, looks)[:, embedding.shape[1] :],
    ]
    return np.column_stack(features), odds


def _bounded(scores: Array, choices: slice) -> Array:
    odds = scores.copy()
    odds[:, choices] -= odds[:, choices].max(1, keepdims=True)
    return odds.clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)


def _both_ways(log_odds: Array) -> Array:
    return np.column_stack([log_odds / MAX_LOG_ODDS, sigmoid(log_odds)])


def _looks(looks: Array) -> Array:
    """Where there is next to no ink, its darkness, width and colour mean nothing."""
    length = looks[:, :1]
    return np.asarray(2 * np.column_stack([length, looks[:, 1:] * (4 * length).clip(0, 1)]))


def _measured(ink: Ink, pen: Pen, is_mark: Array) -> Array:
    """In logarithms: how pale its ink is against the marks' and the pen, and how much of it there is."""
    levels = np.column_stack([ink.stroke, ink.middle[:, -MUCH_INK_PX], ink.anywhere])
    darkness = np.log((levels + NOISE) / (pen.strength + NOISE))
    compared = (unlikeness(each[:, None], is_mark) for each in (darkness[:, 0] - ink.faded, ink.area))
    return np.column_stack([*compared, ink.faded, darkness / 2])


def _against_the_marks(traits: Array, is_mark: Array, looks: Array) -> Array:
    """Bare paper is not compared."""
    return np.asarray(unlikeness(traits, is_mark) * (2 * looks[:, :1]).clip(0, 1))


@lru_cache(maxsize=MAX_DESIGNS)
def _beyond(design: Design) -> Array:
    """(hexes, 6) the number of the hex beyond each side."""
    board, barriers = design.blank.map, design.blank.barriers
    numbers = {at: _CITY if at in board.cities else n for n, at in enumerate(board.region_of)}
    pairs = [(at, at.neighbour(side)) for at in board.region_of for side in SIDES]
    found = [_BARRIER if Edge.between(*pair) in barriers else numbers.get(pair[1], _RIM) for pair in pairs]
    return np.reshape(found, (-1, len(SIDES)))


@lru_cache(maxsize=2)
def relations(design: Design) -> Array:
    """(relations, places, places), 1 where the second place bears on the first. None bears on itself."""
    rows = [list(design.layout.centres.values())]
    rows += ([box.centre for box in row] for row in box_places(design).values())
    group = np.repeat(range(len(rows)), [len(row) for row in rows])
    centres = np.array([centre for row in rows for centre in row]) @ [1, 1j]
    order, is_hex = np.arange(len(group)), group == 0
    is_same, ahead = group[:, None] == group, order - order[:, None]
    in_a_row = is_same & ~is_hex
    touching = np.abs(centres[:, None] - centres) < np.where(is_hex, 2 * design.layout.radius, TOUCHING_UNITS)
    earlier = is_same & ((ahead < 0) | is_hex)  # hexes have no order
    related = [ahead != 0, touching, earlier, *(in_a_row & way for way in (ahead > 0, ahead == -1, ahead == 1))]
    return np.asarray(np.array(related) & (ahead != 0), np.float32)
