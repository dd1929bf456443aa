"""Patches on disk, a file for each seed."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from steamrollers.scanner.canvas import Array
from training.samples import make_shard


class Examples(NamedTuple):
    patches: Array
    answers: Array
    pens: Array

    def only(self, rows: Array | slice) -> "Examples":
        return Examples(self.patches[rows], self.answers[rows], self.pens[rows])


def write_shard(folder: Path, seed: int) -> None:
    """Unless an earlier run has."""
    path, draft = folder / f"{seed}.npz", folder / f"{seed}.draft.npz"
    if not path.exists():
        np.savez(draft, allow_pickle=False, **make_shard(seed))
        draft.replace(path)


def load_examples(folder: Path, seeds: Iterable[int], name: str) -> Examples:
    shards = [np.load(folder / f"{seed}.npz") for seed in seeds]
    answers, pens = (
        np.concatenate([shard[f"{name}_{part}"] for shard in shards]) for part in ("answers", "pens")
    )
    patches, start = np.empty(0, np.uint8), 0
    for shard in shards:  # one at a time, or they would be in memory twice
        part = shard[f"{name}_patches"]
        if not start:
            patches = np.empty((len(answers), *part.shape[1:]), np.uint8)
        patches[start : start + len(part)] = part
        start += len(part)
    return Examples(patches, answers, pens)
