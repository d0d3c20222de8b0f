"""The graph's derived plays and ratings, for data that is split outside the graph.

A test holds these equal to what the Cypher derivations write.
"""

import numpy as np

from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.sparse import Matrix, entry_rows, overlay, with_values


def all_plays(given: Matrix, catalog: Catalog) -> Matrix:
    """Given plays, and their sums for albums and artists."""
    return overlay(given, (given @ catalog.ancestors).sorted_indices())


def all_ratings(given: Matrix, plays: Matrix, catalog: Catalog, roll_up: bool) -> Matrix:
    """Given ratings, then means over tracks if they roll up, and then ranks of plays."""
    if roll_up:
        given = overlay(given, _means_over_tracks(given, catalog))
    return overlay(given, _ranks(plays, catalog))


def _means_over_tracks(ratings: Matrix, catalog: Catalog) -> Matrix:
    tracks = catalog.span("track")
    of_tracks, above = ratings[:, tracks], catalog.ancestors[tracks]
    # One more than each rating, so that the product keeps a sum of zeros.
    sums = (with_values(of_tracks, of_tracks.data + 1) @ above).sorted_indices()
    counts = (with_values(of_tracks, 1) @ above).sorted_indices()
    return with_values(sums, (sums.data - counts.data) / counts.data)


def _ranks(plays: Matrix, catalog: Catalog) -> Matrix:
    """The share of the user's items of the same kind that have at most as many plays."""
    kinds = np.searchsorted(catalog.bounds, plays.indices, "right")
    groups = (entry_rows(plays).astype(np.int64) * len(catalog.bounds) + kinds) << 32
    # The bits of a positive float32 sort as the number does.
    keys = groups | plays.data.view(np.int32)
    first, last = np.searchsorted(groups, groups), np.searchsorted(groups, groups, "right")
    at_most = np.searchsorted(np.sort(keys), keys, "right") - first
    return with_values(plays, 100 * at_most / (last - first))
