"""The right answers for a patch, as a row of small numbers: a choice, and then yes-or-no flags."""

from steamrollers.scanner.read import network_columns as columns

UNKNOWN = -1  # an answer that training leaves alone

_FLAGS_START = columns.PIECE.stop - 1  # the sixteen outputs for a piece have one answer between them
PIECE = CONTENT = 0
SCRIBBLED, DOUBLED = columns.SCRIBBLED - _FLAGS_START, columns.DOUBLED - _FLAGS_START
HEX_HIDDEN, STRAY = columns.HEX_HIDDEN - _FLAGS_START, columns.STRAY - _FLAGS_START
SKETCHED = columns.SKETCHED - _FLAGS_START
FIRST_SIDE = columns.INKED_SIDES.start - _FLAGS_START
HEX_ANSWERS = columns.HEX_OUTPUTS - _FLAGS_START
BOX_HIDDEN = 1
