"""Atomic writes, folder listings and file names."""
