"""Print SteamRollers maps, read photos of finished sheets, and score them.

The names exported here are the whole Python API. Each is loaded when first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playtest.study import Study
    from scorer.routes import Route
    from scorer.score import Score
    from scorer.sheet import Doubt, Sheet
    from steamrollers.batch import score
    from steamrollers.one_sheet import read_sheet, routes
    from steamrollers.playtesting import playtest
    from steamrollers.printing import Printed, print_pad
    from steamrollers.results import Game, Result, Results
    from templates.errors import SteamrollersError

__version__ = "1.0.0"
__all__ = [
    "Doubt",
    "Game",
    "Printed",
    "Result",
    "Results",
    "Route",
    "Score",
    "Sheet",
    "SteamrollersError",
    "Study",
    "playtest",
    "print_pad",
    "read_sheet",
    "routes",
    "score",
]
_HOMES = {
    "playtest.study": ("Study",),
    "scorer.routes": ("Route",),
    "scorer.score": ("Score",),
    "scorer.sheet": ("Doubt", "Sheet"),
    "steamrollers.batch": ("score",),
    "steamrollers.one_sheet": ("read_sheet", "routes"),
    "steamrollers.playtesting": ("playtest",),
    "steamrollers.printing": ("Printed", "print_pad"),
    "steamrollers.results": ("Game", "Result", "Results"),
    "templates.errors": ("SteamrollersError",),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(home), name)
    raise AttributeError(f"module 'steamrollers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
