"""The reader's uncertainties, and how they are grouped into doubts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from steamrollers.i18n import Message
from steamrollers.messages import DoubtMsg
from steamrollers.scorer.doubts import Doubt, DoubtKind
from steamrollers.scorer.places import Mark, Place
from steamrollers.templates.hexes import Point

Rivals = Mapping[Place, Sequence[Mark]]  # the other marks that each place may bear

ONE_PATCH_RADII = 2.1  # hidden places as near as this have one cause; neighbouring hexes are 1.73 apart


@dataclass(frozen=True)
class Question:
    place: Place
    kind: DoubtKind
    why: Message
    rivals: Rivals = field(default_factory=dict)  # without any, the place may bear anything
    spots: Sequence[Point] = ()  # where on the sheet something hides it
    why_together: Message | None = None  # questions that share this merge into one doubt with this message


def as_doubts(questions: Sequence[Question], hex_radius: float) -> Iterator[Doubt]:
    """One cause is one doubt: a patch of glare, and not each hex under it."""
    for patch in _patches([question for question in questions if question.spots], ONE_PATCH_RADII * hex_radius):
        yield _doubt(patch, DoubtMsg.PATCH_HIDDEN if len(patch) > 1 else patch[0].why)
    by_cause: dict[Message | int, list[Question]] = {}
    for n, question in enumerate(questions):
        if not question.spots:
            by_cause.setdefault(question.why_together or n, []).append(question)
    for alike in by_cause.values():
        yield _doubt(alike, (len(alike) > 1 and alike[0].why_together) or alike[0].why)


def _doubt(questions: Sequence[Question], why: Message) -> Doubt:
    rivals = {place: marks for question in questions for place, marks in question.rivals.items()}
    return Doubt.covering([question.place for question in questions], questions[0].kind, why, rivals)


def _patches(hidden: Sequence[Question], reach: float) -> Iterable[list[Question]]:
    def touch(one: Question, other: Question) -> bool:
        gaps = np.array(one.spots)[:, None] - np.array(other.spots)
        return bool(np.linalg.norm(gaps, axis=2).min() < reach)

    left = list(hidden)
    while left:
        patch = [left.pop(0)]
        for member in patch:
            near = [other for other in left if touch(member, other)]
            left = [other for other in left if other not in near]
            patch += near
        yield sorted(patch, key=hidden.index)
