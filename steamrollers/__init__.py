"""Print SteamRollers maps, read photos of finished sheets, and score them.

The names exported here are the whole Python API. Each is loaded when first used.
"""

import os.path
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from steamrollers.bots.study import Study
    from steamrollers.learning import Learnt, learn
    from steamrollers.one_sheet import read_sheet, routes
    from steamrollers.playtesting import playtest
    from steamrollers.printing import Printed, print_pad
    from steamrollers.results import Game, Result, Results
    from steamrollers.scorer.doubts import Doubt
    from steamrollers.scorer.routes import Route
    from steamrollers.scorer.score import Score
    from steamrollers.scorer.sheet import Sheet
    from steamrollers.scoring import score
    from steamrollers.templates.errors import SteamrollersError

__version__ = "1.1.0"
__all__ = [
    "Doubt",
    "Game",
    "Learnt",
    "Printed",
    "Result",
    "Results",
    "Route",
    "Score",
    "Sheet",
    "SteamrollersError",
    "Study",
    "learn",
    "playtest",
    "print_pad",
    "read_sheet",
    "routes",
    "score",
]
_HOMES = {
    "bots.study": ("Study",),
    "scorer.routes": ("Route",),
    "scorer.score": ("Score",),
    "scorer.doubts": ("Doubt",),
    "scorer.sheet": ("Sheet",),
    "scoring": ("score",),
    "learning": ("Learnt", "learn"),
    "one_sheet": ("read_sheet", "routes"),
    "playtesting": ("playtest",),
    "printing": ("Printed", "print_pad"),
    "results": ("Game", "Result", "Results"),
    "templates.errors": ("SteamrollersError",),
}

# In a clone, `templates`, `scorer`, `sheets` and `scanner` lie beside this folder, and not yet in it.
if not os.path.isdir(os.path.join(__path__[0], "scanner")):  # noqa: PTH118 (pathlib is slow to load)
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module 'steamrollers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
