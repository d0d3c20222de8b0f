"""Seeded generators of made-up listeners."""
