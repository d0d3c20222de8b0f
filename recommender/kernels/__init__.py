"""Compiled loops. Importing numba is slow, so a single request never comes here."""
