"""Laplacians, their modes, filters, propagation and smoothness, in float64 on NumPy and SciPy."""
