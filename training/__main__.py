"""Train the hex, box, strike, number and sheet networks, and put them in scanner/models.

Shards and checkpoints wait in FOLDER, so a run that was stopped goes on. A run that ends deletes them.
"""

import shutil
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
import cv2
from reportlab import rl_config

from steamrollers.batch.process_settings import keep_freed_memory
from steamrollers.scanner.core.canvas import Array
from steamrollers.scanner.read import networks
from training.dataset import (
    crowded_examples,
    draw_games,
    load_games,
    load_numbers,
    load_patches,
    read_games,
    strike_examples,
    write_examples,
    write_numbers,
)
from training.recipe import FINE_TUNE, RECIPES, SHEET_NETWORKS, SHIPPED, WHOLE, Plan, Recipe

ROOT = Path(__file__).parents[1]


def prepare_process(models: Path) -> None:
    """`models` is where the reader finds its hex, box and strike networks."""
    cv2.setNumThreads(1)
    keep_freed_memory()
    rl_config.useA85 = 0  # the blanks' PDFs need not be text, which is slow to make
    networks.MODELS = models


def prepare_torch() -> None:
    import torch

    torch.set_num_threads(1)  # so that the weights do not depend on the number of cores
    torch.set_flush_denormal(True)


def make_patch_network(folder: Path, plan: Plan, recipe: Recipe) -> None:
    from training.patch_networks import train
    from training.publish import publish_patch_network

    prepare_torch()
    examples = load_patches(folder, plan.seeds_of(recipe.name), recipe.name)
    model = train(recipe, plan, examples, folder / f"{recipe.name}.pt")
    publish_patch_network(model, recipe, plan, examples, folder)


def make_number_network(folder: Path, plan: Plan) -> None:
    from training.number_network import train
    from training.publish import publish_number_network

    prepare_torch()
    *seeds, held_out = plan.number_seeds
    model = train(plan, load_numbers(folder, seeds), folder / "number.pt")
    publish_number_network(model, plan, load_numbers(folder, [held_out]), folder)


def make_sheet_network(folder: Path, plan: Plan, member: int) -> dict[str, Array]:
    from training.sheet_network import train

    prepare_torch()
    games, held_out = (list(load_games(folder, seeds)) for seeds in (plan.game_seeds, plan.held_out_seeds))
    return train(plan, games, held_out, member)


def run(folder: Path, plan: Plan) -> None:
    from training.publish import publish_sheet_network

    def workers(models: Path) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(None, get_context("spawn"), prepare_process, (models,))

    def report(what: str, results: Iterable[None], count: int) -> None:
        for done, _ in enumerate(results, 1):
            click.echo(f"{what}, shard {done} of {count}")

    folder.mkdir(parents=True, exist_ok=True)
    games = [*plan.game_seeds, *plan.held_out_seeds]
    with workers(SHIPPED) as pool:
        for what, examples, seeds in (
            ("patches", crowded_examples, plan.patch_seeds),
            ("strikes", strike_examples, plan.strike_seeds),
        ):
            report(what, pool.map(partial(write_examples, folder, examples), seeds), len(seeds))
        # The hex network takes longest, so all that can goes on beside it.
        trained = [pool.submit(make_patch_network, folder, plan, recipe) for recipe in RECIPES.values()]
        is_held_out = [seed == plan.number_seeds[-1] for seed in plan.number_seeds]
        pages = pool.map(partial(write_numbers, folder), is_held_out, plan.number_seeds)
        report("numbers", pages, len(plan.number_seeds))
        trained.append(pool.submit(make_number_network, folder, plan))
        report("games drawn", pool.map(partial(draw_games, folder), games), len(games))
        for network in trained:
            network.result()
    with workers(folder / "models") as pool:
        report("games read", pool.map(partial(read_games, folder), games), len(games))
        members = list(pool.map(partial(make_sheet_network, folder, plan), range(SHEET_NETWORKS)))
    publish_sheet_network(members, plan, list(load_games(folder, plan.held_out_seeds)), folder)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--fine-tune", is_flag=True, help="Go on from the shipped weights, with a short run on new sheets."
)
@click.option("--keep", is_flag=True, help="Keep the shards and checkpoints.")
def main(folder: Path, fine_tune: bool, keep: bool) -> None:
    folder /= "fine-tune" if fine_tune else "whole"
    run(folder, FINE_TUNE if fine_tune else WHOLE)
    shutil.copytree(folder / "models", SHIPPED, dirs_exist_ok=True)
    shutil.copytree(folder / "reference", ROOT / "tests" / "scanner" / "reference", dirs_exist_ok=True)
    if not keep:
        shutil.rmtree(folder)


if __name__ == "__main__":
    from training.__main__ import main as importable_main  # workers find functions by their module's name

    importable_main()
