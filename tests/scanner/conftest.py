import pytest

from scanner.decode import decode
from scanner.scan import scan


@pytest.fixture
def read_file():
    """A file's outcomes, each a sheet or a failure, read in this process."""
    return lambda path: [scanned.outcome for scanned in scan(path, decode(path))]
