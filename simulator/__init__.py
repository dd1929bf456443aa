"""Simulated players, paper and phones, for the tests, the benchmarks and the training of the reader."""
