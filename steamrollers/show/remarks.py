"""What is said about a game. Each function takes its sheets with their labels, best first."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise

from steamrollers.scanner.reading import Reading
from steamrollers.scorer.sheet import Sheet
from steamrollers.scorer.standings import MOST_PLAYERS, name_key, standing
from steamrollers.scorer.twins import MOST_COMPARED, are_twins
from steamrollers.show.plain_text import counted

Labelled = Sequence[tuple[str, Sheet]]


def place_in_file(page: int | None, number: int | None) -> str:
    return (f", page {page}" if page else "") + (f", sheet {number}" if number else "")


def on_cards(reading: Reading) -> Iterator[str]:
    """Only a learnt pad can lack the boxes, and its map is never built in."""
    sheet = reading.outcome
    if not isinstance(sheet, Sheet) or sheet.map.built_in or sheet.bonus or sheet.penalty:
        return
    from steamrollers.scanner.picture_format import design_of

    if (design := design_of(reading)) and not (design.frame.boxes["bonus"] or design.frame.boxes["penalty"]):
        yield "This pad has no boxes for cards, so none were counted. Enter any as bonus or penalty."


def waits_for(sheets: int, players: int, refusals: int, unsure: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Why a saved game has no winner yet, whatever its sheets say. `players` is 0 if nobody has said."""
    if sheets < players:
        missing = players - sheets
        yield f"{missing} of {counted(players, 'sheet')} {'is' if missing == 1 else 'are'} missing."
    elif sheets > players > 0:
        yield f"It has {sheets} sheets, but {counted(players, 'player')}."
    if refusals:
        yield f"{counted(refusals, 'photo')} could not be read, so a player may be missing."
    for one, other in unsure:
        yield f"{one} and {other} may be one piece of paper, photographed twice."


def warnings(read: Labelled, sheet_count: int, were_compared: Callable[[int, int], bool]) -> Iterator[str]:
    """`sheet_count` includes those that failed. Sheets whose ink was compared are not judged by their marks."""
    if sheet_count > MOST_PLAYERS:
        yield f"It has {sheet_count} sheets, but a game has at most five players. Keep each game apart."
    if len({sheet.map.regions for _, sheet in read}) > 1:
        yield "Its sheets have different maps. Check that they are from one game."
    elif len({sheet.barriers for _, sheet in read}) > 1:
        yield "Its sheets have different barriers. Check that they are from one game."
    for first, second in combinations(range(min(len(read), MOST_COMPARED)), 2):
        (one, one_sheet), (other, other_sheet) = read[first], read[second]
        if are_twins(one_sheet, other_sheet) and not were_compared(first, second):
            yield f"{one} and {other} look like the same sheet photographed twice. If so, remove one."
    names = [sheet.player for _, sheet in read if sheet.player]
    spelt = {name_key(name): name for name in reversed(names)}
    for key, sheets in Counter(map(name_key, names)).items():
        if sheets > 1:
            yield f"{sheets} sheets have the name {spelt[key]}. Rename one, or remove it if it is there twice."


def in_two_games(here: str, there: str, other_game: str) -> str:
    return f"{here} is the same piece of paper as {there}, which counts in game {other_game} too. Remove one."


def tie_breaks(read: Labelled) -> Iterator[str]:
    """Only those that decide a place in a game; more than five sheets are no game."""
    if len(read) > MOST_PLAYERS:
        return
    for (ahead, first), (behind, second) in pairwise((label, standing(sheet)) for label, sheet in read):
        if first.total != second.total:
            continue
        if first.power != second.power:
            how = f"{ahead} has the stronger engine, {first.power} to {second.power}"
        elif first.network != second.network:
            how = f"with equal engines, {ahead} has the better network, {first.network} to {second.network}"
        else:
            continue
        yield f"{ahead} and {behind} tie on {first.total}: {how}."
