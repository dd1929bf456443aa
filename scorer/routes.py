"""The legal deliveries of a cube on a sheet."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real

from steamrollers.scorer.links import Link, find_links
from steamrollers.scorer.sheet import Sheet
from steamrollers.templates.board import CITY_COLOURS, DIE_FACES
from steamrollers.templates.errors import OptionError, quoted

CUBE_ALIASES = {"green": "purple", "gray": "grey"}
ROUTE_CARDS = ("3b", "4a", "4b")


@dataclass(frozen=True)
class Route:
    links: tuple[Link, ...]
    cities: tuple[int, ...]  # from where the cube began
    added: int = 0  # by card 3b

    @property
    def to(self) -> int:
        return self.cities[-1]

    @property
    def towns(self) -> int:
        return sum(len(link.towns) for link in self.links)

    @property
    def distance(self) -> int:
        return len(self.links) + self.towns + self.added


def cube_colour(name: str) -> str:
    colour = CUBE_ALIASES.get(str(name).lower(), str(name).lower())
    if colour not in CITY_COLOURS.values():
        raise OptionError(f"There is no {quoted(name)} cube. Use yellow, red, blue, purple (or green) or grey.")
    return colour


def ways_from(links: Sequence[Link], start: int) -> Iterator[Route]:
    """Every way along the links that passes no city twice, whatever its length."""
    unfinished = [Route((), (start,))]
    while unfinished:
        route = unfinished.pop()
        for link in links:
            if route.to in link.cities and (onward := sum(link.cities) - route.to) not in route.cities:
                unfinished.append(Route((*route.links, link), (*route.cities, onward)))
                yield unfinished[-1]


def reach(power: int, cards: Collection[str]) -> float:
    """The longest distance that an engine covers."""
    return float("inf") if "4a" in cards else power + ("4b" in cards)


def routes(sheet: Sheet, start: int, cube: str, cards: Iterable[str] = ()) -> list[Route]:
    """Every legal delivery of a cube from a city, longest first."""
    colour = cube_colour(cube)
    if not isinstance(start, Real) or start not in DIE_FACES:
        raise OptionError(f"There is no city {quoted(start)}. Use 1 to 6.")
    if (isinstance(cards, str) and cards) or not isinstance(cards, Iterable):
        raise OptionError(f"cards cannot be {quoted(cards)}. Give a list, such as ['3b'].")
    cards = list(cards)
    if unknown := [card for card in cards if card not in ROUTE_CARDS]:
        raise OptionError(f"Card {quoted(unknown[0])} does not change a route. Use {', '.join(ROUTE_CARDS)}.")
    found = (
        Route(way.links, way.cities, added)
        for way in ways_from(find_links(sheet), start)
        if CITY_COLOURS[way.to] == colour
        for added in range(3 if "3b" in cards else 1)
    )
    legal = (route for route in found if route.distance <= reach(sheet.power, cards))
    return sorted(legal, key=lambda route: (-route.distance, route.added, route.cities))


def why_no_route(sheet: Sheet, start: int, cube: str, cards: Collection[str] = ()) -> str:
    colour = cube_colour(cube)
    if unlimited := routes(sheet, start, cube, ["4a"]):
        has = f"{sheet.power}" + (f", {sheet.power + 1} with card 4b" if "4b" in cards else "")
        return f"The shortest route would take power {unlimited[-1].distance}; the engine has power {has}."
    if [city for city, name in CITY_COLOURS.items() if name == colour] == [start]:
        return f"City {start} is the only {colour} city, and no track may lead a cube back to where it began."
    article = "another" if CITY_COLOURS[start] == colour else "a"
    return f"There is no track that links city {start} to {article} {colour} city."
