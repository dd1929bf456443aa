"""What a worker imports first."""

import sys

from phone.adapters import StandIns
from phone.parts import MissingParts
from steamrollers.scanner.core import cache_limits

cache_limits.MAX_DESIGNS, cache_limits.MAX_PAPERS = 2, 5  # a table's worth
sys.meta_path[:0] = [MissingParts, StandIns]

from phone.server import Server as Server  # noqa: E402 (it needs the stand-ins)
