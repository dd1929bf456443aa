"""What is said about a game. Each function takes its sheets with their labels, best first."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import MOST_PLAYERS, standing
from steamrollers.scorer.twins import are_twins

MOST_COMPARED = 60  # a folder with more is no game, and has been warned of already

Labelled = Sequence[tuple[str, Sheet]]


def place_in_file(page: int | None, number: int | None) -> str:
    return (f", page {page}" if page else "") + (f", sheet {number}" if number else "")


def warnings(read: Labelled, sheet_count: int) -> Iterator[str]:
    """`sheet_count` includes those that failed."""
    if sheet_count > MOST_PLAYERS:
        yield f"It has {sheet_count} sheets, but a game has at most five players. Keep each game apart."
    if len({sheet.map.regions for _, sheet in read}) > 1:
        yield "Its sheets have different maps. Check that they are from one game."
    elif len({sheet.barriers for _, sheet in read}) > 1:
        yield "Its sheets have different barriers. Check that they are from one game."
    for (one, one_sheet), (other, other_sheet) in combinations(read[:MOST_COMPARED], 2):
        if are_twins(one_sheet, other_sheet):
            yield f"{one} and {other} look like the same sheet photographed twice. If so, remove one."


def tie_breaks(read: Labelled) -> Iterator[str]:
    for (ahead, first), (behind, second) in pairwise((label, standing(sheet)) for label, sheet in read):
        if first.total != second.total:
            continue
        if first.power != second.power:
            how = f"{ahead} has the stronger engine, {first.power} to {second.power}"
        elif first.network != second.network:
            how = f"with equal engines, {ahead} has the better network, {first.network} to {second.network}"
        else:
            how = "their engines and networks are equal too, so they share the place"
        yield f"{ahead} and {behind} tie on {first.total}: {how}."
