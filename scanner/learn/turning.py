"""Turn round a pad that was learnt upside down, and keep its corrections."""

import re

import numpy as np

from steamrollers.scanner.learn.blank_picture import blank_jpeg, rgb_of
from steamrollers.scanner.learn.lattice import cell_at, centres_of, first_hex, name_of
from steamrollers.templates.draft import Draft
from steamrollers.templates.geometry import Rect
from steamrollers.templates.hexes import Edge, Hex
from steamrollers.templates.learnt import HEX_RADIUS, NOWHERE, Boxes


def turned_round(draft: Draft) -> Draft:
    """What was the last box of each kind becomes the first."""
    plan = draft.plan
    assert plan
    opposite_cells = [cell_at(-centre) for centre in centres_of(draft.region_of)]
    (a1,) = centres_of([first_hex(opposite_cells or [Hex(0, 0)])])

    def renamed(at: Hex) -> Hex:
        return cell_at(-centres_of([at])[0] - a1)

    def opposite(rect: Rect) -> Rect:
        return rect._replace(x=plan.width - rect.x - rect.width, y=plan.height - rect.y - rect.height)

    def reworded(line: str) -> str:
        return re.sub(r"\b[A-L][1-9]\d?\b", lambda name: name_of(renamed(Hex.parse(name[0]))), line)

    x, y = (a1 * plan.radius / HEX_RADIUS + (plan.width, plan.height) - plan.origin).tolist()
    return Draft(
        draft.name,
        {renamed(at): region for at, region in draft.region_of.items()},
        frozenset(map(renamed, draft.cities)),
        frozenset(map(renamed, draft.towns)),
        {
            level: tuple(frozenset(Edge.between(*map(renamed, edge)) for edge in edges) for edges in sets)
            for level, sets in draft.tables.items()
        },
        plan._replace(
            origin=(x, y),
            boxes=Boxes(*(tuple(map(opposite, reversed(row))) for row in plan.boxes)),
            name=plan.name if plan.name == NOWHERE else opposite(plan.name),
        ),
        blank_jpeg(np.ascontiguousarray(rgb_of(draft.picture)[::-1, ::-1])),
        tuple(map(reworded, draft.unsure)),
    )
