"""Whole games played by bots, to measure maps and barriers."""
