"""A sheet's score, and the ranks of a game."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorer.links import find_links
from scorer.sheet import Sheet

FREE_POWER = 3  # each box beyond this scores a point


@dataclass(frozen=True)
class Score:
    deliveries: int
    links: int
    towns: int
    network: int
    engine: int
    cards: int
    total: int


def score(sheet: Sheet) -> Score:
    links = find_links(sheet)
    towns = sum(len(link.towns) for link in links)
    network, engine, cards = len(links) + towns, max(0, sheet.power - FREE_POWER), sheet.bonus - sheet.penalty
    return Score(
        sheet.deliveries, len(links), towns, network, engine, cards, sheet.deliveries + network + engine + cards
    )


def standing(sheet: Sheet) -> tuple[int, int, int]:
    """What ranks a sheet: its total, then its engine's power, then its network."""
    points = score(sheet)
    return points.total, sheet.power, points.network


def ranks(sheets: Sequence[Sheet]) -> list[int]:
    """From 1, in the sheets' order. A shared place gives 1, 1, 3."""
    standings = [standing(sheet) for sheet in sheets]
    places: dict[tuple[int, int, int], int] = {}
    for place, key in enumerate(sorted(standings, reverse=True), 1):
        places.setdefault(key, place)
    return [places[key] for key in standings]
