"""Print SteamRollers maps, read photos of finished sheets, and score them.

The names exported here are the whole Python API. Each is loaded when first used.
"""

import os.path
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from steamrollers.api.learning import Learnt as Learnt
    from steamrollers.api.learning import learn as learn
    from steamrollers.api.playtesting import playtest as playtest
    from steamrollers.api.printing import Printed as Printed
    from steamrollers.api.printing import print_pad as print_pad
    from steamrollers.api.scoring import read_sheet as read_sheet
    from steamrollers.api.scoring import routes as routes
    from steamrollers.api.scoring import score as score
    from steamrollers.bots.study import Study as Study
    from steamrollers.exceptions import SteamrollersError as SteamrollersError
    from steamrollers.model.game import Game as Game
    from steamrollers.model.result import Result as Result
    from steamrollers.model.results import Results as Results
    from steamrollers.scorer.doubts import Doubt as Doubt
    from steamrollers.scorer.routes import Route as Route
    from steamrollers.scorer.score import Score as Score
    from steamrollers.scorer.sheet import Sheet as Sheet

__version__ = "1.1.0"
_EXPORTS = {
    "bots.study": ("Study",),
    "scorer.routes": ("Route",),
    "scorer.score": ("Score",),
    "scorer.doubts": ("Doubt",),
    "scorer.sheet": ("Sheet",),
    "api.scoring": ("read_sheet", "routes", "score"),
    "api.learning": ("Learnt", "learn"),
    "api.playtesting": ("playtest",),
    "api.printing": ("Printed", "print_pad"),
    "model.game": ("Game",),
    "model.result": ("Result",),
    "model.results": ("Results",),
    "exceptions": ("SteamrollersError",),
}
__all__ = sorted(name for names in _EXPORTS.values() for name in names)

# In a clone, `templates`, `scorer`, `sheets` and `scanner` lie beside this folder, and not yet in it.
if not os.path.isdir(os.path.join(__path__[0], "scanner")):  # noqa: PTH118 (pathlib is slow to load)
    __path__.append(os.path.dirname(__path__[0]))  # noqa: PTH120


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module 'steamrollers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
