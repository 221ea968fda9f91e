"""Measurements, and the fitting of the ranking weights. See docs/benchmarks.md."""
