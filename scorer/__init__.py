"""The rules on a finished sheet: its file, doubts, links, score, routes, edits and standings."""
