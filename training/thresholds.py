"""Fit the thresholds for doubts on held-out sheets, each to the least cost of missed and needless doubts."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import Evidence, Thresholds, Weights, as_chances, mean_log_odds
from training.dataset import Games

# In needless doubts: a wrong reading with no doubt, and a mishap that gets no doubt of its own.
# They are low, since the simulator draws mishaps far more often than they happen at a table.
USUAL_COST = 3
OTHER_COSTS = {
    "wrong_side": 5,  # no other check shows a barrier
    "wrong_mark": 8,  # nor a stain or the tail of a tick in an engine box
    "scribbled": 9,  # a piece that was struck out lightly is otherwise read with certainty
    "suspect_piece": 35,  # such places are few, and seldom the only cause of a review
    "odd_piece": 28,
    "odd_mark": 18,
    "doubled": 4,  # no other check shows a second piece
    "taken_back": 2,  # most such marks are heavier than the rest, and so fall under `odd_mark`
    "numbers": 2,  # the number network checks them too
    "writing": 1.2,  # several tiles see each piece of it, and marks that spill over resemble it
}
CANDIDATES = np.geomspace(0.01, 0.8, 60)
SMOOTHING = 0.25  # of the logarithm of a risk, or a few places would set each threshold
OUTSIDE_THE_RANGE = 0.08  # the share of wrong readings whose truth may be less likely than `possible`


class Check(NamedTuple):
    risks: Array
    is_due: Array  # whether a doubt is
    cost: float


def checks(members: Weights, held_out: Iterable[Games]) -> tuple[dict[str, Check], Array]:
    """Also the chance that each wrongly read piece or mark was given of being what it is."""
    parts = []
    for games in held_out:
        seen = Evidence(*(part.astype(np.float32) for part in games.seen))
        chances = as_chances(*mean_log_odds(members, seen, games.relations.astype(np.float32)))
        labels = _forgiving(games.hex_labels), _forgiving(games.box_labels)
        parts.append(
            [
                part.reshape(-1, part.shape[-1])
                for part in (chances.hexes, chances.boxes, games.hex_labels, games.box_labels, *labels)
            ]
        )
    hexes, boxes, true_hexes, true_boxes, hex_flags, box_flags = (
        np.concatenate(each).astype(float) for each in zip(*parts, strict=True)
    )

    def either(chance: Array) -> Array:
        return np.stack([1 - chance, chance], -1).reshape(-1, 2)

    is_sketch = true_hexes[:, columns.SKETCHED] == 1
    true_pieces = np.where(is_sketch[:, None], np.eye(columns.PIECE.stop)[0], true_hexes[:, columns.PIECE])
    true_pieces[true_hexes[:, columns.DOUBLED] == 1] = np.nan
    readings = {
        "wrong_piece": (columns.counting_pieces(hexes), true_pieces),
        "wrong_side": (either(hexes[:, columns.INKED_SIDES]), either(true_hexes[:, columns.INKED_SIDES])),
        "wrong_mark": (either(columns.counting_marks(boxes)), either(columns.counting_marks(true_boxes))),
    }
    found, of_the_truth = {}, []
    for name, (chance, truth) in readings.items():
        is_known = ~np.isnan(truth[:, 0])
        chance, truth = chance[is_known], truth[is_known]
        is_wrong = chance.argmax(1) != truth.argmax(1)
        found[name] = Check(1 - chance.max(1), is_wrong, OTHER_COSTS.get(name, USUAL_COST))
        of_the_truth.append((chance * truth).sum(1)[is_wrong])
    for name in ("suspect_piece", "odd_piece"):
        found[name] = found["wrong_piece"]._replace(cost=OTHER_COSTS[name])
    of_hexes = {"scribbled": columns.SCRIBBLED, "doubled": columns.DOUBLED, "stray": columns.STRAY}
    of_boxes = dict.fromkeys(("taken_back", "odd_mark"), columns.TAKEN_BACK)
    of_boxes |= {"numbers": columns.NUMBER, "writing": columns.WRITING}
    for flags, chance, truth in (
        (of_hexes | {"hex_hidden": columns.HEX_HIDDEN}, hexes, hex_flags),
        (of_boxes | {"box_hidden": columns.BOX_HIDDEN}, boxes, box_flags),
    ):
        for name, column in flags.items():
            is_known = ~np.isnan(truth[:, column])
            cost = OTHER_COSTS.get(name, USUAL_COST)
            found[name] = Check(chance[is_known, column], truth[is_known, column] == 1, cost)
    return found, np.concatenate(of_the_truth)


def _forgiving(labels: Array) -> Array:
    """Where a sheet is due a doubt of some kind, others of that kind are free: most have the same cause."""
    return np.where((labels == 0) & (labels == 1).any(0), np.nan, labels)


def fit(found: Mapping[str, Check], of_the_truth: Array) -> Thresholds:
    def cheapest(check: Check) -> float:
        risks = check.risks.clip(1e-9)
        costs = []
        for threshold in CANDIDATES:
            doubted = 1 / (1 + (threshold / risks) ** (1 / SMOOTHING))
            costs.append(doubted[~check.is_due].sum() + check.cost * (1 - doubted[check.is_due]).sum())
        return round(float(CANDIDATES[np.argmin(costs)]), 3)

    possible = round(float(np.quantile(of_the_truth, OUTSIDE_THE_RANGE)), 4)
    return Thresholds(**{name: cheapest(check) for name, check in found.items()}, possible=possible)
