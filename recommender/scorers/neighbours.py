"""What the methods that compare a user with every member have in common."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.sparse import Matrix, entry_rows, overlay, where
from tunegraph.recommender.scorers.base import MatrixScorer

_BLOCK_CELLS = 2_000_000


class NeighbourScorer(MatrixScorer):
    holds_member_rows: ClassVar[bool] = True

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        played = np.bincount(community.histories.plays.indices, minlength=len(community.catalog))
        self.from_plays = bool(2 * played[self.span].sum() > community.listeners[self.span].sum())

    @abstractmethod
    def compare(self, users: Histories) -> Floats:
        """A new array of these users by the members: how alike they are."""

    def similarities(self, users: Histories) -> Floats:
        """`compare`, with 0 between a user and the member who is that same user."""
        similarities = self.compare(users)
        rows = np.flatnonzero(users.members >= 0)
        similarities[rows, users.members[rows]] = 0
        return similarities

    def amounts(self, users: Histories) -> Matrix:
        """Users by the items of the kind: plays, or ratings in a community that mostly rates."""
        ratings = users.ratings[:, self.span]
        return overlay(users.plays[:, self.span], ratings) if self.from_plays else ratings

    @property
    def block_size(self) -> int:
        return min(super().block_size, max(1, _BLOCK_CELLS // max(1, len(self.community))))


def largest(matrix: Matrix, count: int) -> Matrix:
    """Each row's `count` largest entries, the earlier of equals first, or all if `count` is 0."""
    if not count:
        return matrix
    rows = entry_rows(matrix)
    keep = np.empty(matrix.nnz, dtype=bool)
    keep[np.lexsort((-matrix.data, rows))] = np.arange(matrix.nnz) - matrix.indptr[rows] < count
    return where(matrix, keep)
