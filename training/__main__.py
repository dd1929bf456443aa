"""Train both networks from nothing, and put them in scanner/models.

Patches and checkpoints wait in FOLDER, so a run that was stopped goes on. Delete it after changing the recipe,
the simulator or the planes.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
import cv2
from reportlab import rl_config

from steamrollers.batch.process_settings import keep_freed_memory
from training.dataset import load_examples, write_shard
from training.recipe import HELD_OUT_SEEDS, RECIPES, TRAINING_SEEDS, Recipe

ROOT = Path(__file__).parents[1]


def prepare_process() -> None:
    cv2.setNumThreads(1)
    keep_freed_memory()
    rl_config.useA85 = 0  # the blanks' PDFs need not be text, which is slow to make


def make_network(folder: Path, recipe: Recipe) -> None:
    import torch

    from training.publish import publish
    from training.train import train

    torch.set_num_threads(1)  # so that the weights do not depend on the number of cores
    torch.set_flush_denormal(True)
    examples = load_examples(folder, TRAINING_SEEDS, recipe.name)
    held_out = load_examples(folder, HELD_OUT_SEEDS, recipe.name)
    model = train(recipe, examples, held_out, folder / f"{recipe.name}.pt")
    references = ROOT / "tests" / "scanner" / "reference" / f"{recipe.name}.npz"
    publish(model, recipe, held_out, ROOT / "scanner" / "models" / recipe.name, references)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    seeds = [*HELD_OUT_SEEDS, *TRAINING_SEEDS]
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=prepare_process) as pool:
        for done, _ in enumerate(pool.map(partial(write_shard, folder), seeds), 1):
            click.echo(f"shard {done} of {len(seeds)}")
        list(pool.map(partial(make_network, folder), RECIPES.values()))


if __name__ == "__main__":
    from training.__main__ import main as importable_main  # workers find functions by their module's name

    importable_main()
