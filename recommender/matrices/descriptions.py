"""Items and users as vectors over tags and genres."""

import numpy as np
from scipy import sparse

from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.sparse import (
    Matrix,
    column_sizes,
    unit_rows,
    where,
    with_values,
)

_INHERITED = 0.5


def describe(catalog: Catalog, item_tags: Matrix) -> Matrix:
    """Items by tags and then genres, in rows of length 1, with rare ones counting for more.

    An item also takes on those of its album and its artist, and an artist the genres of its work.
    A genre is described by itself, so that a rating of it counts.
    """
    genres = catalog.genres + sparse.diags_array(catalog.of_kind("genre").astype(np.float32))
    genres = with_values((genres + catalog.ancestors.T @ catalog.genres).tocsr(), 1)
    tags = with_values(item_tags, np.log1p(item_tags.data))
    own = sparse.hstack([tags, genres[:, catalog.span("genre")]], format="csr")
    counts = column_sizes(own)
    rarity = np.where(counts > 1, np.log((len(catalog) + 1) / (counts + 1)), 0)
    own = unit_rows(with_values(own, own.data * rarity[own.indices]))
    described = unit_rows((own + _INHERITED * (catalog.ancestors @ own)).sorted_indices())
    return where(described, described.data > 0)


def tag_profiles(users: Histories, descriptions: Matrix) -> Matrix:
    """Each user as the tags that the user has put on things, in rows of length 1."""
    uses = users.tag_uses
    shape = len(users), descriptions.shape[1]
    return unit_rows(sparse.csr_array((np.log1p(uses.data), uses.indices, uses.indptr), shape))
