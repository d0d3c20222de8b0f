"""Ratings predicted from the few members whose plays are most like the user's."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Ranking
from tunegraph.recommender.matrices.sparse import (
    Matrix,
    entry_rows,
    from_entries,
    look_up,
    row_sizes,
    with_values,
)
from tunegraph.recommender.scorers.base import best_cells
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.neighbours import NeighbourScorer


@dataclass(eq=False)
class UserKnn(NeighbourScorer):
    """Finds neighbours by the cosine of normalised plays, and predicts on the scale of ratings.

    Normalising per item also shifts the zeros of each column. To keep the matrices sparse, a
    user's vector is held as a sparse row from which one shared `offset` is taken.
    """

    predicts_ratings: ClassVar[bool] = True

    neighbours: int = 5
    normalise: str = "user"
    """Whether the mean and the range are each user's, or each item's over all members."""
    friend_weight: float = 1.0
    """What the similarity of a neighbour who is a friend is multiplied by."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "neighbours", "friend_weight")
        if self.normalise not in ("user", "item", "artist"):
            raise TunegraphError(
                f"The setting normalise must be user or item, not {self.normalise!r}."
            )

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        amounts = self.amounts(community.histories)
        self.item_scales = self.offset = np.zeros(amounts.shape[1])
        if self.normalise != "user" and len(community):
            self.item_scales = _inverse((amounts.max(axis=0) - amounts.min(axis=0)).toarray())
            self.offset = amounts.astype(np.float64).mean(axis=0) * self.item_scales
        rows = self._normalised(amounts)
        self.item_members = rows.T.tocsr()
        self.member_shifts, self.member_scales = rows @ self.offset, self._inverse_lengths(rows)

    def compare(self, users: Histories) -> Floats:
        amounts = self.amounts(users)
        # A history without differences, such as a guest's, is taken as a list of favourites.
        is_flat = (_ranges(amounts) == 0)[entry_rows(amounts)]
        rows = with_values(amounts, np.where(is_flat, 1, self._normalised(amounts).data))
        products = (rows @ self.item_members).toarray() - self.member_shifts
        products += (self.offset @ self.offset - rows @ self.offset)[:, None]
        cosines: Floats = products * self._inverse_lengths(rows)[:, None] * self.member_scales
        return cosines

    def nearest(self, users: Histories) -> Ranking:
        """Each user's neighbours as rows of the community, with their weights, heaviest first."""
        similarities = self.similarities(users)
        near = best_cells(similarities, similarities > 0, self.neighbours, 0)
        is_friend = look_up(users.friends, near.pairs.rows, near.pairs.items) > 0
        weights = near.scores * np.where(is_friend, self.friend_weight, 1)
        return Ranking.of(near.pairs, weights, self.neighbours)

    def score_all(self, users: Histories) -> Floats:
        near = self.nearest(users)
        rows, count = near.pairs.rows, len(near.pairs)
        shares = near.scores / np.bincount(rows, near.scores)[rows]
        weights = from_entries(rows, np.arange(count), shares, (len(users), count))
        ratings = self.community.histories.ratings[near.pairs.items][:, self.span]
        # A neighbour who has not heard an item counts, with no deviation.
        deviations = (weights @ with_values(ratings, _deviations(ratings))).toarray()
        is_heard = (weights @ with_values(ratings, 1)).toarray() > 0
        means = _means(users.ratings[:, self.span]).astype(np.float32)
        return np.where(is_heard, np.clip(means[:, None] + deviations, 0, 100), np.nan)

    def _normalised(self, amounts: Matrix) -> Matrix:
        if self.normalise == "user":
            scales = _inverse(_ranges(amounts))[entry_rows(amounts)]
            return with_values(amounts, _deviations(amounts) * scales)
        return with_values(amounts, amounts.data * self.item_scales[amounts.indices])

    def _inverse_lengths(self, rows: Matrix) -> Floats:
        """One over the length of each row less the offset, and 0 for a user with no history."""
        own = np.bincount(entry_rows(rows), np.square(rows.data, dtype=np.float64), rows.shape[0])
        squares = own - 2 * (rows @ self.offset) + self.offset @ self.offset
        return _inverse(np.sqrt(np.maximum(squares, 0)) * (row_sizes(rows) > 0))


def _inverse(values: Floats) -> Floats:
    inverse: Floats = np.divide(1, values, out=np.zeros(len(values)), where=values > 0)
    return inverse


def _means(matrix: Matrix) -> Floats:
    """The mean of each row's entries."""
    sums = np.bincount(entry_rows(matrix), matrix.data, matrix.shape[0])
    means: Floats = sums / np.maximum(row_sizes(matrix), 1)
    return means


def _deviations(matrix: Matrix) -> Floats:
    """Each entry less the mean of its row."""
    deviations: Floats = matrix.data - _means(matrix)[entry_rows(matrix)]
    return deviations


def _ranges(matrix: Matrix) -> Floats:
    """Each row's largest entry less its smallest."""
    ranges, filled = np.zeros(matrix.shape[0]), row_sizes(matrix) > 0
    starts = matrix.indptr[:-1][filled]
    ranges[filled] = np.maximum.reduceat(matrix.data, starts)
    ranges[filled] -= np.minimum.reduceat(matrix.data, starts)
    return ranges


METHODS = [
    Method(
        "user-knn",
        "The rating that the five most similar listeners suggest.",
        UserKnn(),
        "Python",
    ),
    Method(
        "user-knn-friends",
        "As user-knn, with a neighbour who is a friend counted twice.",
        UserKnn(friend_weight=2.0),
        "Python",
        needs=("friendships",),
    ),
]
