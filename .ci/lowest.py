"""Print each dependency at the lowest version that pyproject.toml allows, for pip to take as constraints."""

import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
for dependency in project["dependencies"]:
    name, lowest = dependency.split(">=")
    print(f"{name}=={lowest}")
