"""Trains the reader's two networks on simulated sheets."""
