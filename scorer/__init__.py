"""The rules on a finished sheet: the sheet and its file, links, score, ranks and delivery routes."""
