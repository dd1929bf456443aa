"""The web page for scoring at the table."""
