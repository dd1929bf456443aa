"""The reader's uncertainties, and how they are grouped into doubts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product, starmap
from math import dist

import numpy as np

from steamrollers.i18n import Message
from steamrollers.messages import DoubtMsg
from steamrollers.scanner.core.components import connected_components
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
    hidden, by_cause = [question for question in questions if question.spots], dict[object, list[Question]]()
    gaps = [min(starmap(dist, product(one.spots, other.spots))) for one in hidden for other in hidden]
    patches = connected_components(np.reshape(gaps, (len(hidden), len(hidden))) < ONE_PATCH_RADII * hex_radius)
    for patch, question in zip(patches, hidden, strict=True):
        by_cause.setdefault((DoubtKind.HIDDEN, patch), []).append(question)
    for n, question in enumerate(questions):
        if not question.spots:
            by_cause.setdefault(question.why_together or n, []).append(question)
    for alike in by_cause.values():
        first, places = alike[0], [question.place for question in alike]
        together = DoubtMsg.PATCH_HIDDEN if first.spots else first.why_together
        rivals = {place: marks for question in alike for place, marks in question.rivals.items()}
        yield Doubt.covering(places, first.kind, together if together and len(alike) > 1 else first.why, rivals)
