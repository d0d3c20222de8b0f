"""Ratings lent by the user's rated tracks that have nearly the same album, artist and genres."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.graph.database import Reader
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import (
    Matrix,
    column_sizes,
    entry_rows,
    row_sizes,
    where,
    with_values,
)
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.nearby import Shortlisting

_BLOCK_CELLS = 2_000_000


@dataclass(eq=False)
class Hamming(Shortlisting):
    """An item is the set of its album, artists and genres. Distance counts the unshared ones."""

    predicts_ratings: ClassVar[bool] = True

    shared: int = 5
    """How many of these two items must share to be a match."""
    shortlist: int = 300

    def __post_init__(self) -> None:
        require_at_least(1, self, "shared", "shortlist")

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        sets = (community.catalog.ancestors + community.catalog.genres)[self.span]
        self.sets = where(sets, (row_sizes(sets) >= self.shared)[entry_rows(sets)])
        self.rare_sets = _without_commonest(self.sets, self.shared - 1)
        self.rare_members = self.rare_sets.T.tocsr()

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        scores = np.full(len(pairs), np.nan, np.float32)
        ratings = self._lenders(users)
        items = pairs.items - self.span.start
        can_match = np.flatnonzero(row_sizes(self.sets)[items])
        bounds = pairs[can_match].bounds(len(users))
        for row in np.flatnonzero(np.diff(bounds) * row_sizes(ratings)):
            own = slice(*ratings.indptr[row : row + 2])
            size = max(1, _BLOCK_CELLS // int(own.stop - own.start))
            for start in range(bounds[row], bounds[row + 1], size):
                places = can_match[start : min(start + size, bounds[row + 1])]
                scores[places] = self._lent(ratings.indices[own], ratings.data[own], items[places])
        return scores

    def nearness(self, users: Histories) -> Floats:
        ratings = self._lenders(users)
        sums, counts = (
            (values @ self.rare_sets @ self.rare_members).toarray()
            for values in (with_values(ratings, ratings.data + 1), with_values(ratings, 1))
        )
        nearness: Floats = sums / np.maximum(counts, 1)
        return nearness

    def _lenders(self, users: Histories) -> Matrix:
        """The users' ratings of the items whose sets are large enough to match."""
        ratings = users.ratings[:, self.span]
        return where(ratings, row_sizes(self.sets)[ratings.indices] > 0)

    def _lent(self, rated: Ints, ratings: Floats, candidates: Ints) -> Floats:
        """For each candidate, the mean rating of its nearest matches, or NaN."""
        rated_sets, candidate_sets = self.sets[rated], self.sets[candidates]
        elements = np.unique(candidate_sets.indices)
        shared = rated_sets[:, elements] @ candidate_sets[:, elements].toarray().T
        distances = row_sizes(rated_sets)[:, None] + row_sizes(candidate_sets) - 2 * shared
        is_match = (shared >= self.shared) & (rated[:, None] != candidates)
        is_nearest = is_match & (distances == distances.min(0, where=is_match, initial=np.inf))
        counts = is_nearest.sum(axis=0)
        return np.where(counts > 0, ratings @ is_nearest / np.maximum(counts, 1), np.nan)


def _without_commonest(sets: Matrix, count: int) -> Matrix:
    """Each set less its `count` commonest elements.

    Two sets that share more than `count` elements still share one, and large genres drop out.
    """
    rows = entry_rows(sets)
    order = np.lexsort((sets.indices, -column_sizes(sets)[sets.indices], rows))
    keep = np.empty(sets.nnz, dtype=bool)
    keep[order] = np.arange(sets.nnz) - sets.indptr[rows] >= count
    return where(sets, keep)


METHODS = [
    Method(
        "hamming",
        "The user's rating of the tracks with the most similar album, artist and genres.",
        Hamming(),
        "Python",
        needs=("albums or artists", "genres"),
        kinds=("track", "album"),
    )
]
