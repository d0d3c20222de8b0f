"""Numerical loops. Importing numba is slow, so a single request uses only `exact` and `blas`."""
