"""A sheet's score in words, the same in the terminal, the report and the web page."""

from typing import NamedTuple

from scorer.links import Link, find_links
from scorer.score import score
from scorer.sheet import Sheet
from steamrollers.plain_text import counted
from templates.board import CITY_COLOURS


class Part(NamedTuple):
    name: str
    points: int
    detail: str
    links: tuple[Link, ...] = ()


def parts(sheet: Sheet) -> list[Part]:
    points = score(sheet)
    boxes = f" (boxes {', '.join(map(str, sorted(sheet.engine)))})" if sheet.engine else ""
    cards = f"bonus {sheet.bonus}, penalty {sheet.penalty}"
    return [
        Part("Deliveries", points.deliveries, ""),
        Part(
            "Network",
            points.network,
            f"{counted(points.links, 'link')}, {counted(points.towns, 'town')}",
            find_links(sheet),
        ),
        Part("Engine", points.engine, f"power {sheet.power}{boxes}"),
        Part("Cards", points.cards, cards if sheet.bonus or sheet.penalty else "no card points are marked"),
    ]


def link_text(link: Link) -> str:
    one, other = (f"{CITY_COLOURS[city]} {city}" for city in link.cities)
    stops = (f"{at} (town)" if at in link.towns else str(at) for at in link.hexes)
    return f"{one} to {other} by {', '.join(stops)}"
