"""How well a piece of paper is known again in simulated photos, and told from a copy of its marks."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import steamrollers
from simulator.camera import photograph
from simulator.hand import Hand
from simulator.paper import PENS, Paper
from simulator.scenes import HARDSHIPS, any_blank, play_on_paper, save, shot_for
from steamrollers.model.duplicates import SAME_INK, SIMILAR_INK
from steamrollers.scanner.compare import ink_likeness
from steamrollers.templates.formats import PRINTED_FORMAT

SIZE = (1512, 2016)
PAIRS = ("a second photo", "a blurred one", "one in glare", "a copy of its marks")


def measure(folder: Path) -> None:
    found: dict[str, list[float]] = {pair: [] for pair in PAIRS}
    for seed, hardship in enumerate(HARDSHIPS * 2):
        rng = np.random.default_rng(seed)
        blank = any_blank(rng)
        paper, sheet = play_on_paper(blank, [hardship], rng)
        copy = Paper(blank, rng)
        copy.write(Hand(blank.map, rng).fill_in(sheet), PENS["blue"])
        shots = [shot_for([hardship], rng, SIZE) for _ in range(5)]
        shots[2:4] = replace(shots[2], blur_px=7), replace(shots[3], glare=3)
        paths = [
            save(photograph([shown], shot, rng), folder / f"{n}.jpg")
            for n, (shown, shot) in enumerate(zip([paper] * 4 + [copy], shots, strict=True))
        ]
        pictures = (steamrollers.score(path)[0].jpeg for path in paths)
        first, *others = (jpeg.read_bytes() if jpeg else b"" for jpeg in pictures)
        for pair, other in zip(PAIRS, others, strict=True):
            found[pair].append(ink_likeness(first, other, PRINTED_FORMAT(blank)) or 0)

    print(f"{'A sheet, against':<22}{'same':>6}{'maybe':>7}{'unlike':>8}   ink likeness")
    for pair, values in found.items():
        same, unlike = sum(v >= SAME_INK for v in values), sum(v < SIMILAR_INK for v in values)
        span = f"{min(values):.2f} to {max(values):.2f}"
        print(f"{pair:<22}{same:>6}{len(values) - same - unlike:>7}{unlike:>8}   {span}")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        measure(Path(name))
