"""What each folder may import."""

import ast
import sys
import tomllib

import pytest

from tests.helpers import ROOT

OWN_FOLDERS = ("templates", "scorer", "sheets", "scanner")
MAY_IMPORT = {
    "templates": set(),
    "scorer": {"templates"},
    "sheets": {"templates", "reportlab", "segno"},
    "scanner": {"templates", "scorer", "cv2", "numpy", "zxingcpp", "PIL", "pypdfium2"},
    "steamrollers/bots": {"templates", "scorer"},
}


def imports(*places):
    """Full names, with ours given from inside the package."""
    paths = [path for place in places for path in (ROOT / place).rglob("*.py")]
    assert paths
    names = set()
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))):
        if isinstance(node, ast.ImportFrom):
            names.update(f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
    return {name.removeprefix("steamrollers.") for name in names}


def starting_with(prefixes, names):
    return {name for name in names if name.startswith(prefixes)}


@pytest.mark.parametrize("room", MAY_IMPORT)
def test_a_folder_imports_only_what_it_may(room):
    outside = {name.split(".")[0] for name in imports(room)} - {room.split("/")[-1]}
    assert outside - sys.stdlib_module_names == MAY_IMPORT[room]


def test_the_scanner_and_the_printer_know_designs_but_no_one_format():
    assert not starting_with(
        ("templates.format1", "templates.format2"), imports("scanner", "sheets", "scorer", "steamrollers/show")
    )


def test_reading_does_not_know_how_a_sheet_was_located():
    assert not starting_with(("scanner.locate", "scanner.pictures"), imports("scanner/read"))
    assert not starting_with(("scanner.read.",), imports("scanner/locate", "scanner/pictures"))


def test_editing_and_showing_start_no_process_or_thread():
    starters = ("subprocess", "threading", "multiprocessing", "concurrent", "batch", "cli", "web")
    assert not starting_with(starters, imports("scorer", "steamrollers/show") - {"click"})


def test_the_installed_package_needs_nothing_of_the_phone_app():
    assert not starting_with(("phone", "browser"), imports("steamrollers", *OWN_FOLDERS))


def test_every_package_is_installed_and_all_inside_ours():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = (
        path.parent for top in ("steamrollers", *OWN_FOLDERS) for path in (ROOT / top).rglob("__init__.py")
    )
    dotted = {".".join(folder.relative_to(ROOT).parts) for folder in found}
    assert set(packages) == {
        name if name.startswith("steamrollers") else f"steamrollers.{name}" for name in dotted
    }
