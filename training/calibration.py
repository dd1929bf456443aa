"""Scale a network's log-odds so that its chances come true on patches that it never saw, and measure that."""

from itertools import pairwise
from typing import Any

import numpy as np

from steamrollers.scanner.canvas import Array
from steamrollers.scanner.read.networks import chance, softmax
from training.answers import UNKNOWN
from training.recipe import Recipe

TEMPERATURES = np.exp(np.linspace(np.log(0.5), np.log(3), 91))
BANDS = (0, 0.7, 0.9, 0.97, 0.995, 1)  # of the chance that an answer is right
_TINY = 1e-12


def questions_of(recipe: Recipe) -> dict[str, list[int]]:
    """Each question's output columns. The six sides are one question, asked six times."""
    questions = {"choice": list(range(len(recipe.choices)))}
    for column, flag in enumerate(recipe.flags, len(recipe.choices)):
        questions.setdefault(flag.split()[0], []).append(column)
    return questions


def temperatures_of(logits: Array, answers: Array, recipe: Recipe) -> Array:
    """For each output, what to divide it by (temperature scaling: Guo et al., 2017)."""
    temperatures = np.ones(logits.shape[1])
    for question, columns in questions_of(recipe).items():
        losses = []
        for temperature in TEMPERATURES:
            chances, wanted = _chances(logits / temperature, answers, question, recipe)
            losses.append(-np.log(chances[np.arange(len(wanted)), wanted] + _TINY).mean())
        temperatures[columns] = TEMPERATURES[np.argmin(losses)]
    return temperatures


def measured(logits: Array, answers: Array, recipe: Recipe) -> dict[str, list[dict[str, Any]]]:
    """For each question and band of sureness: how many answers should be wrong, and how many were."""
    table = {}
    for question in questions_of(recipe):
        chances, wanted = _chances(logits, answers, question, recipe)
        sureness, is_wrong = chances.max(1), chances.argmax(1) != wanted
        table[question] = [
            {
                "sureness": [low, high],
                "answers": int((within := (low < sureness) & (sureness <= high)).sum()),
                "expected_wrong": round(float((1 - sureness[within]).sum())),
                "wrong": int(is_wrong[within].sum()),
            }
            for low, high in pairwise(BANDS)
        ]
    return table


def _chances(logits: Array, answers: Array, question: str, recipe: Recipe) -> tuple[Array, Array]:
    """(n, options) chances and the n right options, wherever those are known."""
    columns = np.array(questions_of(recipe)[question])
    if question == "choice":
        chances, wanted = softmax(logits[:, columns]), answers[:, 0]
    else:
        yes, wanted = chance(logits[:, columns]).ravel(), answers[:, columns - len(recipe.choices) + 1].ravel()
        chances = np.stack([1 - yes, yes], 1)
    return chances[wanted != UNKNOWN], wanted[wanted != UNKNOWN]
