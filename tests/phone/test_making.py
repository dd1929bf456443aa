import re

import pytest

from phone.making import packages
from phone.making.python_parts import is_left_out
from tests.helpers import ROOT
from tests.test_rooms import OWN_FOLDERS, imports


def test_a_package_with_another_checksum_is_refused(tmp_path, monkeypatch):
    def fetch(_package, folder):
        (folder / "other.tgz").write_text("other")
        return folder / "other.tgz"

    monkeypatch.setattr(packages, "_fetch", fetch)
    with pytest.raises(SystemExit, match="has the checksum"):
        packages.contents(packages.pinned()[:1], tmp_path)
    assert not list(tmp_path.iterdir())


def test_nothing_that_the_product_uses_is_left_out_of_the_site():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "scanner").rglob("*.py"))
    used = {f"numpy.{name}" for name in re.findall(r"\bnp\.(\w+)\.", sources)}
    used |= imports(*OWN_FOLDERS, "steamrollers/web", "steamrollers/store", "steamrollers/show")
    paths = (name.replace(".", "/") + ending for name in used for ending in (".py", "/__init__.py"))
    assert not [path for path in paths if is_left_out(path)]
