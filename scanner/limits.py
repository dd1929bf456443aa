"""The most that a picture or PDF may hold."""

MAX_PIXELS = 250_000_000
MAX_FILE_BYTES = 200_000_000
MAX_PAGES = 500
