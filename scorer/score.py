"""A sheet's score."""

from dataclasses import dataclass

from steamrollers.scorer.links import find_links
from steamrollers.scorer.sheet import Sheet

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
