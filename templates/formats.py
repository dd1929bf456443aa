"""The page formats of this release."""

from steamrollers.templates.design import PageFormat
from steamrollers.templates.format1 import Format1

READ_FORMATS: tuple[type[PageFormat], ...] = (Format1,)
PRINTED_FORMAT: type[PageFormat] = Format1  # also stands in where a sheet has no photo
