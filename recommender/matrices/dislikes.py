"""Learning from a data set whether its low ratings are dislikes."""

import numpy as np

from tunegraph.recommender.matrices.sparse import (
    Matrix,
    column_sizes,
    entry_rows,
    row_sizes,
    unit_rows,
    where,
    with_values,
)

_MIDDLE = 50.0
_MOST_RATERS = 2_000
_MOST_PROBES = 300
_FEWEST_TO_JUDGE = 200


def lowest_like(ratings: Matrix) -> float:
    """The middle of the scale if low ratings are dislikes, else 0.

    Where ratings come from play counts, an item rated low is still to the user's taste: people who
    love what the user loves also love it, far more than other people do. A real dislike shows less
    than half the lift that a loved item shows. With too few low ratings to tell, they are taken at
    their word.
    """
    if not (ratings.data < _MIDDLE).any():
        return _MIDDLE if ratings.nnz else 0.0
    raters = ratings[np.flatnonzero(row_sizes(ratings))[:_MOST_RATERS]]
    loved = with_values(where(raters, raters.data > _MIDDLE), 1)
    probes = raters[:_MOST_PROBES]
    # Every other loved item describes a user's taste, and the rest are judged.
    describes = (probes.data > _MIDDLE) & (np.arange(probes.nnz) % 2 == 0)
    taste = unit_rows(with_values(where(probes, describes), 1))
    closeness = (taste @ unit_rows(loved).T).toarray()
    np.fill_diagonal(closeness, 0)
    closeness /= np.maximum(closeness.mean(axis=1, keepdims=True), 1e-12)

    rows, is_loved = entry_rows(probes), probes.data > _MIDDLE
    other_fans = column_sizes(loved)[probes.indices] - is_loved
    fans_of = loved.T.tocsr()
    nearness = np.concatenate(
        [
            fans_of[probes.indices[start:stop]] @ closeness[row]
            for row, (start, stop) in enumerate(zip(probes.indptr, probes.indptr[1:], strict=False))
        ]
    )
    judged = (other_fans > 0) & ~describes & (row_sizes(taste)[rows] > 0)
    lift = nearness / np.maximum(other_fans, 1) - 1
    low, high = lift[judged & (probes.data < _MIDDLE)], lift[judged & is_loved]
    if min(len(low), len(high)) < _FEWEST_TO_JUDGE:
        return _MIDDLE
    return _MIDDLE if low.mean() < high.mean() / 2 else 0.0
