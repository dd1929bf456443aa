"""Cache sizes. The phone app lowers these as it starts."""

MAX_DESIGNS = 16  # each takes about 4 MB, and a game has only one
MAX_PAPERS = 64  # ink vectors, for finding duplicates
