"""One sheet from a file or photo, and the deliveries that it allows."""

from collections.abc import Collection, Sequence
from pathlib import Path

from scorer import routes as rules
from scorer.routes import Route
from scorer.sheet import Sheet
from steamrollers.batch import score
from steamrollers.plain_text import counted
from templates.errors import SteamrollersError


def read_sheet(source: str | Path) -> Sheet:
    """The only sheet in a sheet file, photo or scan. Look at its `doubts` before trusting it."""
    results = score(source)
    if len(results) > 1:
        raise SteamrollersError(f"{source} holds {len(results)} sheets. Give a file or photo with just one.")
    if results[0].sheet is None:
        raise SteamrollersError(f"{source}: {results[0].error}")
    return results[0].sheet


def routes(sheet: Sheet | str | Path, start: int, cube: str, cards: Collection[str] = ()) -> list[Route]:
    """Every legal delivery of a cube from city `start`, longest first."""
    return rules.routes(sheet if isinstance(sheet, Sheet) else read_sheet(sheet), start, cube, cards)


def routes_data(found: Sequence[Route]) -> dict[str, object]:
    return {
        "format": 1,
        "routes": [{"to": r.to, "cities": r.cities, "towns": r.towns, "distance": r.distance} for r in found],
    }


def routes_text(sheet: Sheet, start: int, cube: str, cards: Collection[str]) -> str:
    found = routes(sheet, start, cube, cards)
    if not found:
        return f"No delivery. {rules.why_no_route(sheet, start, cube, cards)}"
    lines = [f"A {cube} cube from city {start} can go:"]
    for route in found:
        hexes = []
        for link, origin in zip(route.links, route.cities, strict=False):
            hexes.append(" ".join(map(str, link.hexes[:: 1 if origin == link.cities[0] else -1])))
        way = f"cities {' > '.join(map(str, route.cities))}, {counted(route.towns, 'town')}"
        card = f", +{route.added} with card 3b" if route.added else ""
        lines.append(f"  distance {route.distance}: {way}{card} (by {'; '.join(hexes)})")
    return "\n".join(lines)
