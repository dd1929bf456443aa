"""Training data, in one shard for each seed: patches of crowded sheets and of numbers, and whole games."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import network_columns as columns
from steamrollers.scanner.read.context import Evidence, evidence, relations
from steamrollers.scanner.read.measure import Pen
from steamrollers.scanner.read.patches import Patches, box_groups
from training.drawing import Drawn
from training.labels import without_ghostly_pieces
from training.number_pages import pages_of_a_blank
from training.sheets import sheets_of_a_blank

BLANKS_PER_SHARD = 20
UNTIDY_BLANKS = 4  # of a shard of strikes, or litter and plans would pass for them
TIDY_GAMES = 5  # blanks of a shard of games
MAX_PATCHES = {"hex": 38, "box": 70}  # of a sheet
# In choosing those: bare paper is soon learnt, and the engine's boxes are few and have pips under the ink.
BARE_WEIGHT, ENGINE_WEIGHT = 0.2, 12


class Examples(NamedTuple):
    patches: Array
    labels: Array
    pens: Array

    @classmethod
    def of(cls, patches: Array, labels: Array, pen: Pen) -> "Examples":
        return cls(patches, labels, np.tile(np.array(pen, np.uint8), (len(labels), 1)))

    def only(self, rows: Array | slice) -> "Examples":
        return Examples(self.patches[rows], self.labels[rows], self.pens[rows])


Named = tuple[str, Examples]  # for that network


class NumberExamples(NamedTuple):
    patches: Array
    labels: Array


class Games(NamedTuple):
    """The sheets of one blank. Axes are place, sheet and column."""

    seen: Evidence
    relations: Array
    hex_labels: Array
    box_labels: Array


def write_examples(folder: Path, examples_of: Callable[[Generator], Iterator[Named]], seed: int) -> None:
    """Skips a shard that an earlier run wrote."""
    if (folder / f"{seed}.npz").exists():
        return
    rows = defaultdict(list)
    for name, examples in examples_of(np.random.default_rng(seed)):
        for part, values in examples._asdict().items():
            rows[f"{name} {part}"].append(values)
    _save(folder, seed, {name: np.concatenate(parts) for name, parts in rows.items()})


def _crowded_sheets(rng: Generator, untidy_blanks: int = BLANKS_PER_SHARD) -> Iterator[tuple[Patches, Drawn]]:
    for blank in range(BLANKS_PER_SHARD):
        yield from sheets_of_a_blank(rng, is_crowded=True, is_tidy=blank >= untidy_blanks)


def crowded_examples(rng: Generator) -> Iterator[Named]:
    for sheet, drawn in _crowded_sheets(rng):
        hexes, boxes = drawn.hexes[:, : columns.HEX_LOOK.start], drawn.boxes[:, : columns.BOX_LOOK.start]
        of_boxes = _interest(boxes)
        of_boxes[box_groups(sheet.design) == "engine"] = ENGINE_WEIGHT
        for name, patches, labels, weights in (
            ("hex", sheet.hexes, drawn.hexes, _interest(hexes)),
            ("box", sheet.boxes, drawn.boxes, of_boxes),
        ):
            count = min(MAX_PATCHES[name], len(labels))
            kept = rng.choice(len(labels), count, replace=False, p=weights / weights.sum())
            yield name, Examples.of(patches, labels, sheet.pen).only(kept)


def strike_examples(rng: Generator) -> Iterator[Named]:
    """Only hexes with a piece, be it struck out or not, since the strike network is shown no others."""
    for sheet, drawn in _crowded_sheets(rng, UNTIDY_BLANKS):
        is_struck, is_empty = drawn.hexes[:, [columns.SCRIBBLED, columns.EMPTY]].T
        kept = rng.permutation(np.flatnonzero((is_struck == 1) | ((is_struck == 0) & (is_empty == 0))))
        yield "strike", Examples.of(sheet.hexes, drawn.hexes, sheet.pen).only(kept[: MAX_PATCHES["hex"]])


def _interest(answers: Array) -> Array:
    has_something = (answers[:, columns.EMPTY + 1 :] > 0).any(1)
    return np.where(has_something | np.roll(has_something, 1), 1, BARE_WEIGHT)


def load_patches(folder: Path, seeds: Iterable[int], name: str) -> Examples:
    shards = [np.load(folder / f"{seed}.npz") for seed in seeds]
    labels, pens = (np.concatenate([s[f"{name} {part}"] for s in shards]) for part in ("labels", "pens"))
    patches, start = np.empty(0, np.uint8), 0
    for shard in shards:  # one at a time, or they would be in memory twice
        part = shard[f"{name} patches"]
        if not start:
            patches = np.empty((len(labels), *part.shape[1:]), np.uint8)
        patches[start : start + len(part)] = part
        start += len(part)
    return Examples(patches, labels, pens)


def write_numbers(folder: Path, is_held_out: bool, seed: int) -> None:
    if not (folder / f"{seed}.npz").exists():
        rng = np.random.default_rng(seed)
        pages = [page for _ in range(BLANKS_PER_SHARD) for page in pages_of_a_blank(rng, is_held_out)]
        patches, labels = (np.concatenate(parts) for parts in zip(*pages, strict=True))
        _save(folder, seed, {"patches": patches, "labels": labels})


def load_numbers(folder: Path, seeds: Iterable[int]) -> NumberExamples:
    shards = [np.load(folder / f"{seed}.npz") for seed in seeds]
    return NumberExamples(
        *(np.concatenate([shard[part] for shard in shards]) for part in NumberExamples._fields)
    )


def draw_games(folder: Path, seed: int) -> None:
    """This needs no network, so it can keep a core busy while they train."""
    drawn, draft = folder / f"{seed}.pickle", folder / f"{seed}.draft"
    if not (drawn.exists() or (folder / f"{seed}.npz").exists()):
        rng = np.random.default_rng(seed)
        with draft.open("wb") as file:
            for blank in range(BLANKS_PER_SHARD):
                pickle.dump(list(sheets_of_a_blank(rng, is_crowded=False, is_tidy=blank < TIDY_GAMES)), file)
        draft.replace(drawn)


def read_games(folder: Path, seed: int) -> None:
    """With the new hex, box and strike networks, which were not trained on these sheets."""
    if (folder / f"{seed}.npz").exists():
        return
    arrays: dict[str, Array] = {}
    with (folder / f"{seed}.pickle").open("rb") as file:
        for blank in range(BLANKS_PER_SHARD):
            each = []
            for sheet, drawn in pickle.load(file):
                hexes = without_ghostly_pieces(drawn.hexes)
                labels = hexes[:, : columns.HEX_LOOK.start], drawn.boxes[:, : columns.BOX_LOOK.start]
                each.append((*evidence(sheet), *labels))
            parts = [*(np.stack(part, 1) for part in zip(*each, strict=True)), relations(sheet.design)]
            arrays |= {f"{blank} {n}": part.astype(np.float16) for n, part in enumerate(parts)}
    _save(folder, seed, arrays)


def load_games(folder: Path, seeds: Iterable[int]) -> Iterator[Games]:
    for shard in (np.load(folder / f"{seed}.npz") for seed in seeds):
        for blank in range(BLANKS_PER_SHARD):
            *seen, hexes, boxes, related = (shard[name] for name in shard if name.startswith(f"{blank} "))
            yield Games(Evidence(*seen), related, hexes, boxes)


def _save(folder: Path, seed: int, arrays: dict[str, Array]) -> None:
    np.savez(draft := folder / f"{seed}.draft.npz", allow_pickle=False, **arrays)
    draft.replace(folder / f"{seed}.npz")
