"""Checks on an installed wheel, to run away from the checkout."""

from importlib import metadata, resources
from pathlib import Path

import steamrollers

assert metadata.distribution("steamrollers").read_text("top_level.txt").split() == ["steamrollers"]
assert (resources.files("steamrollers.web") / "static/sheet.js").is_file()
(result,) = steamrollers.score(Path("rules-22.jpg").read_bytes())
assert result.score.total == 22
assert result.picture().startswith(b"\x89PNG")
