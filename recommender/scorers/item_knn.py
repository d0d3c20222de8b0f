"""Items that share their listeners with the items that a user likes.

Deshpande and Karypis, "Item-Based Top-N Recommendation Algorithms", 2004.
"""

from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.graph.database import Reader
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes, where
from tunegraph.recommender.scorers.base import MatrixScorer
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method


@dataclass
class ItemKnn(MatrixScorer):
    """Each liked item adds its cosine similarity to the scores of its nearest items."""

    neighbours: int = 200
    shrinkage: float = 5.0
    """Added to the cosine's denominator, so that a few shared listeners prove little."""
    longest_history: int = 2_000
    """Fitting costs the square of a history's length, so a longer one is sampled to about this."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "neighbours")
        require_at_least(2, self, "longest_history")

    def fit(self, community: Community, kind: str) -> None:
        from tunegraph.recommender.kernels.neighbours import nearest_items

        super().fit(community, kind)
        likes = _thinned(community.likes(community.histories, kind), self.longest_history)
        self.similarities = nearest_items(likes, k=self.neighbours, shrinkage=self.shrinkage)

    def score_all(self, users: Histories) -> Floats:
        return _nan_for_zero(self._sums(users))

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        scores = np.empty(len(pairs), np.float32)
        for rows, place, block in pairs.in_blocks(len(users), self.block_size):
            scores[place] = self._sums(users[rows])[block.rows, block.items - self.span.start]
        return _nan_for_zero(scores)

    def _sums(self, users: Histories) -> Floats:
        sums: Floats = (self.community.likes(users, self.kind) @ self.similarities).toarray()
        return sums


def _nan_for_zero(sums: Floats) -> Floats:
    return np.where(sums > 0, sums, np.nan)


def _thinned(likes: Matrix, longest: int) -> Matrix:
    sizes = row_sizes(likes)
    if sizes.max(initial=0) <= longest:
        return likes
    chances = (longest / np.maximum(sizes, 1)).astype(np.float32)
    draws = np.random.default_rng(0).random(likes.nnz, np.float32)
    return where(likes, draws < np.repeat(chances, sizes))


METHODS = [
    Method(
        "item-knn", "Items with the same listeners as those the user likes.", ItemKnn(), "Python"
    )
]
