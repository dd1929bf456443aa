"""Stand-ins for the libraries that do not run in a browser, and for the two modules that need Pillow.

Each has only what the product uses. They call `browser`, the module that `worker.js` fills in.
"""

from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

_STAND_INS = {
    "chardet": "chardet.py",
    "cv2": "cv2/__init__.py",
    "filelock": "filelock.py",
    "PIL": "pillow.py",
    "zxingcpp": "zxingcpp.py",
    "steamrollers.scanner.decode.raster": "raster.py",
    "steamrollers.render.pad_picture": "pad_picture.py",
}


class StandIns:
    """For `sys.meta_path`."""

    @staticmethod
    def find_spec(name: str, _path: Sequence[str] | None = None, _target: object = None) -> ModuleSpec | None:
        if name not in _STAND_INS:
            return None
        source = Path(__file__).parent / _STAND_INS[name]
        return spec_from_file_location(name, source.with_suffix(".pyc"))  # the site holds no source
