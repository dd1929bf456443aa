"""Blank sheets, laid out on pages and drawn as PDF."""
