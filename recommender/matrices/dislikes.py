"""Learning from a data set whether its low ratings are dislikes."""

import numpy as np

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.recommender.matrices.sparse import (
    Matrix,
    column_sizes,
    entry_rows,
    look_up,
    row_sizes,
    unit_rows,
    where,
    with_values,
)

_MIDDLE = 50.0
_MOST_RATERS = 2_000
_MOST_ENTRIES = 500_000
_MOST_PROBES = 3_000
_FEWEST_PROBES = 100
_LEAST_GAIN = 0.02
_BLOCK = 500


def lowest_like(ratings: Matrix) -> float:
    """The middle of the scale if low ratings are dislikes, else 0.

    Where ratings come from play counts, an item rated low is still to the user's taste. So some
    high ratings are set aside, and told from equally popular items by the user's neighbours: once
    with the low ratings as likes, and once without them. Unless they clearly help, or with too few
    ratings to tell, they are taken at their word.
    """
    if not ratings.nnz:
        return 0.0
    raters = ratings[np.flatnonzero(row_sizes(ratings))[:_MOST_RATERS]]
    raters = raters[: max(1, int(np.searchsorted(raters.indptr, _MOST_ENTRIES)))]
    rng, is_high = np.random.default_rng(0), raters.data >= _MIDDLE
    shared = np.flatnonzero(is_high & (column_sizes(raters)[raters.indices] > 1))
    probes = rng.permutation(shared)[: min(_MOST_PROBES, len(shared) // 5)]
    rows, loved = entry_rows(raters)[probes], raters.indices[probes]
    decoys = rng.permutation(loved)
    fair = np.isnan(look_up(raters, rows, decoys))
    if fair.sum() < _FEWEST_PROBES or is_high.all():
        return _MIDDLE
    visible = np.ones(raters.nnz, dtype=bool)
    visible[probes] = False

    def verdicts(counted: Mask) -> Floats:
        likes = with_values(where(raters, visible & counted), 1)
        return np.sign(_preferences(likes, rows[fair], loved[fair], decoys[fair])) / 2

    gains = verdicts(visible) - verdicts(is_high)
    noise = 2 * gains.std() / np.sqrt(len(gains))
    return 0.0 if gains.mean() > max(_LEAST_GAIN, noise) else _MIDDLE


def _preferences(likes: Matrix, rows: Ints, items: Ints, rivals: Ints) -> Floats:
    """How much closer each user is to the fans of an item than to those of its rival."""
    tastes, fans = unit_rows(likes), unit_rows(likes.T.tocsr())
    closeness = np.square((tastes @ tastes.T).toarray())
    leanings = fans[items] - fans[rivals]
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(rows), _BLOCK))
    return np.concatenate([leanings[b].multiply(closeness[rows[b]]).sum(axis=1) for b in blocks])
