import ast
import sys

import pytest

from tests.helpers import ROOT

MAY_IMPORT = {
    "templates": set(),
    "scorer": {"templates"},
    "sheets": {"templates", "reportlab", "segno"},
    "scanner": {"templates", "scorer", "cv2", "numpy", "zxingcpp", "PIL", "pypdfium2"},
    "playtest": {"templates", "scorer"},
}


@pytest.mark.parametrize("room", MAY_IMPORT)
def test_a_folder_imports_only_what_it_may(room):
    imported = set()
    for path in (ROOT / room).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                imported.add(node.module)
            elif isinstance(node, ast.Import):
                imported.update(alias.name for alias in node.names)
    assert {name.split(".")[0] for name in imported} - sys.stdlib_module_names - {room} == MAY_IMPORT[room]
