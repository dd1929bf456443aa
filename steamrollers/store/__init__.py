"""Saved games, with the tournaments, pads and maps that are stored beside them."""
