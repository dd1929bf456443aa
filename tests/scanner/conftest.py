import pytest

from steamrollers.scanner.decode.pages import decode, growing_sizes
from steamrollers.scanner.pipeline import Scanner


@pytest.fixture
def read_file():
    """A file's outcomes, each a sheet or a failure, read in this process."""

    def read(path, **options):
        return [reading.outcome for reading in Scanner(**options).scan(growing_sizes(path, 0, decode(path)))]

    return read
