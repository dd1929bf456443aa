from pathlib import Path

import pytest

from steamrollers.exceptions import SteamrollersError
from steamrollers.files import atomic as files


@pytest.fixture
def held_open(monkeypatch):
    """As on Windows: replacing is refused so many times."""

    def hold(refusals):
        replace, left = Path.replace, iter(range(refusals))

        def refusing(source, target):
            if next(left, None) is not None:
                raise PermissionError(13, "Access is denied")
            return replace(source, target)

        monkeypatch.setattr(files, "PAUSES_S", (0, 0, 0))
        monkeypatch.setattr(Path, "replace", refusing)

    return hold


def test_a_file_that_is_briefly_open_is_replaced_in_the_end(tmp_path, held_open):
    held_open(3)
    files.write_file(tmp_path / "a.txt", "new")
    assert (tmp_path / "a.txt").read_text() == "new"


def test_a_file_that_stays_open_is_left_as_it_was(tmp_path, held_open):
    (tmp_path / "a.txt").write_text("old")
    held_open(4)
    with pytest.raises(SteamrollersError, match="Close it"):
        files.write_file(tmp_path / "a.txt", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
