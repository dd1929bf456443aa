import tomllib

from tests.helpers import ROOT


def test_every_package_is_installed_and_all_inside_ours():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    tops = ("steamrollers", "templates", "scorer", "sheets", "scanner")
    found = (path.parent for top in tops for path in (ROOT / top).rglob("__init__.py"))
    dotted = {".".join(folder.relative_to(ROOT).parts) for folder in found}
    assert set(packages) == {
        name if name.startswith("steamrollers") else f"steamrollers.{name}" for name in dotted
    }
