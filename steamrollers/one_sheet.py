"""One sheet from a file, a photo or memory, and the deliveries that it allows."""

from collections.abc import Iterable

from steamrollers.options import PadFiles
from steamrollers.scorer import routes as rules
from steamrollers.scorer.routes import Route
from steamrollers.scorer.sheet import Sheet
from steamrollers.scoring import Scorable, score
from steamrollers.templates.errors import SteamrollersError


def read_sheet(source: Scorable, pad: PadFiles = ()) -> Sheet:
    """The only sheet in anything that `score` takes. Look at its `doubts` before trusting it."""
    first, *others = score(source, pictures=False, pad=pad)
    if others:
        name = first.source if all(other.source == first.source for other in others) else first.game
        raise SteamrollersError(f"{name} holds {1 + len(others)} sheets. Give a file or photo with just one.")
    if first.sheet is None:
        raise SteamrollersError(f"{first.source}: {first.error}")
    return first.sheet


def routes(sheet: Scorable, start: int, cube: str, cards: Iterable[str] = ()) -> list[Route]:
    """Every legal delivery of a cube from city `start`, longest first."""
    return rules.routes(read_sheet(sheet), start, cube, cards)
