import pytest

from simulator.scenes import make_photo
from steamrollers.scanner.decode.pages import decode, growing_sizes
from steamrollers.scanner.pipeline import Scanner
from tests.helpers import without_sums
from tests.scanner.desk import Desk


@pytest.fixture
def read_with_sums():
    """A file's outcomes, each a sheet or a failure, read in this process."""

    def read(path, **options):
        return [reading.outcome for reading in Scanner(**options).scan(growing_sizes(path, 0, decode(path)))]

    return read


@pytest.fixture
def read_file(read_with_sums):
    """The same without `written`, so that a sheet equals the one that was drawn."""

    def read(path, **options):
        return [*map(without_sums, read_with_sums(path, **options))]

    return read


@pytest.fixture
def read_simulated(tmp_path, read_file):
    """One sheet in that condition, as it is read and as it was drawn."""

    def read(seed, condition, **options):
        (drawn,) = make_photo(tmp_path / "photo.jpg", seed, [condition], **options)
        (sheet,) = read_file(tmp_path / "photo.jpg")
        return sheet, drawn

    return read


@pytest.fixture
def desk(tmp_path, read_file):
    return Desk(tmp_path, read_file)
