"""A cube's routes, as JSON and in words."""

from collections.abc import Collection, Sequence

from steamrollers.scorer.routes import Route, routes, why_no_route
from steamrollers.scorer.sheet import Sheet
from steamrollers.show.plain_text import counted


def routes_data(found: Sequence[Route]) -> dict[str, object]:
    return {
        "format": 1,
        "routes": [{"to": r.to, "cities": r.cities, "towns": r.towns, "distance": r.distance} for r in found],
    }


def routes_text(sheet: Sheet, start: int, cube: str, cards: Collection[str]) -> str:
    found = routes(sheet, start, cube, cards)
    if not found:
        return f"No delivery. {why_no_route(sheet, start, cube, cards)}"
    lines = [f"A {cube} cube from city {start} can go:"]
    for route in found:
        hexes = []
        for link, origin in zip(route.links, route.cities, strict=False):
            hexes.append(" ".join(map(str, link.hexes[:: 1 if origin == link.cities[0] else -1])))
        way = f"cities {' > '.join(map(str, route.cities))}, {counted(route.towns, 'town')}"
        card = f", +{route.added} with card 3b" if route.added else ""
        lines.append(f"  distance {route.distance}: {way}{card} (by {'; '.join(hexes)})")
    return "\n".join(lines)
