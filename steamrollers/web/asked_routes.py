"""The deliveries that a sheet's screen is asked for: a city, a cube and the cards that help."""

from typing import NamedTuple

from werkzeug.datastructures import MultiDict

from steamrollers.scorer.routes import Route, routes, why_no_route
from steamrollers.scorer.sheet import Sheet

CUBES = {"yellow": "Yellow", "red": "Red", "grey": "Grey", "blue": "Blue", "purple": "Purple or green"}
CARDS = {"3b": "add 1 or 2 to the distance", "4a": "any distance", "4b": "power 1 higher"}


class AskedRoutes(NamedTuple):
    city: int | None
    cube: str
    cards: list[str]
    found: list[Route]
    why_none: str = ""


def asked_routes(sheet: Sheet, asked: "MultiDict[str, str]") -> AskedRoutes:
    city, cube, cards = asked.get("from", None, int), asked.get("cube", ""), asked.getlist("card")
    if city is None or not cube:
        return AskedRoutes(city, cube, cards, [])
    found = routes(sheet, city, cube, cards)
    return AskedRoutes(city, cube, cards, found, "" if found else why_no_route(sheet, city, cube, cards))
