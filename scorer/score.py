"""A sheet's links and its score."""

from dataclasses import dataclass

from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.hexes import SIDES, Edge, Hex, Side

FREE_POWER = 3  # each box beyond this scores a point


@dataclass(frozen=True)
class Link:
    cities: tuple[int, int]  # the lower number first
    hexes: tuple[Hex, ...]  # from the first city to the second
    towns: tuple[Hex, ...]

    @property
    def points(self) -> int:
        return 1 + len(self.towns)


def find_links(sheet: Sheet) -> tuple[Link, ...]:
    followed = (_follow(sheet, city, side) for city in sheet.map.cities for side in SIDES)
    # Each link is found from both ends. This keeps one, and drops track that returns to its own city.
    links = (link for link in followed if link and link.cities[0] < link.cities[1])
    return tuple(sorted(links, key=lambda link: (link.cities, link.hexes)))


def _follow(sheet: Sheet, city: Hex, side: Side) -> Link | None:
    board, here = sheet.map, city
    passed: list[Hex] = []
    while Edge.between(here, there := here.neighbour(side)) not in sheet.barriers:
        if there in board.cities:
            towns = tuple(at for at in passed if at in board.towns)
            return Link((board.cities[city], board.cities[there]), tuple(passed), towns)
        piece = sheet.tracks.get(there)
        if piece is None or (onward := piece.exit_from(side.opposite)) is None:
            break
        passed.append(there)
        here, side = there, onward
    return None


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
    total = sheet.deliveries + network + engine + cards if sheet.bare_total is None else sheet.bare_total
    return Score(sheet.deliveries, len(links), towns, network, engine, cards, total)
