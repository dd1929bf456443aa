from pathlib import Path

import pytest

import steamrollers
from steamrollers.render.overlay import overlay_of
from steamrollers.templates.format1 import Format1
from steamrollers.templates.format2 import Format2
from tests.helpers import marks

HERE = Path(__file__).parent


@pytest.mark.parametrize(("name", "total"), [("classic", 23), ("own-map", 48)])
def test_photos_and_sheet_files(name, total):
    photo, file = steamrollers.score(HERE / f"{name}.jpg", HERE / f"{name}.json")
    assert marks(photo.sheet) == file.sheet
    assert {doubt.where for doubt in photo.doubts} <= {"engine"}  # its boxes are scribbled in
    assert file.score.total == total


@pytest.mark.parametrize("page_format", [Format1, Format2])
def test_a_saved_reading_is_drawn_in_the_format_of_its_photo(tmp_path, page_format):
    steamrollers.score(HERE.with_name(f"format{page_format.NUMBER}") / "classic.jpg", save=tmp_path)
    (saved,) = steamrollers.score(tmp_path)
    assert type(overlay_of(saved.reading).design) is page_format
