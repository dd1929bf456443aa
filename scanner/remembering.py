"""How much the reader keeps from one photo to the next. The phone app lowers these as it starts."""

MOST_DESIGNS = 16  # what is worked out for one takes about 4 MB, and a game has only one
MOST_PAPERS = 64  # whose ink is held, to know them again
