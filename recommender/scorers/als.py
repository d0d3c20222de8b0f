"""Factorisation of who listens to what.

Hu, Koren and Volinsky, "Collaborative Filtering for Implicit Feedback Datasets", 2008.
"""

from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.graph.database import Reader
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.kernels.exact import pair_products, ridge_rows, whitener_of
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import Matrix, with_values
from tunegraph.recommender.scorers.base import MatrixScorer
from tunegraph.recommender.scorers.method import Method


@dataclass
class Als(MatrixScorer):
    """Keeps item factors only. A user's factors are solved from the history, when asked for."""

    factors: float | None = None
    regularisation: float | None = None
    alpha: float = 10.0
    """The confidence in a liked item, where that in every other item is 1."""
    iterations: int = 15
    seed: int = 0

    def __post_init__(self) -> None:
        if self.alpha <= 1:
            raise TunegraphError(f"The setting alpha must be above 1, not {self.alpha:g}.")

    def fit(self, community: Community, kind: str) -> None:
        from tunegraph.recommender.kernels.als import fit_implicit

        likes = community.likes(community.histories, kind)
        factors, regularisation = self.sized_for(likes)
        _, item_factors = fit_implicit(
            with_values(likes, self.alpha),
            factors=factors,
            regularisation=regularisation,
            iterations=self.iterations,
            seed=self.seed,
        )
        self.adopt(community, kind, item_factors, regularisation)

    def sized_for(self, likes: Matrix) -> tuple[int, float]:
        """The factors and regularisation that are set, or else those that suit this matrix."""
        factors = min(128, max(8, min(likes.shape) // 8))
        regularisation = min(50.0, likes.nnz**0.5 / 5)
        return (
            factors if self.factors is None else int(self.factors),
            regularisation if self.regularisation is None else self.regularisation,
        )

    def adopt(
        self, community: Community, kind: str, item_factors: Floats, regularisation: float
    ) -> None:
        """Serve from item factors, one row for each item of the kind, wherever they were fitted."""
        super().fit(community, kind)
        self.item_factors = np.ascontiguousarray(item_factors, np.float32)
        self.whitener = whitener_of(self.item_factors, regularisation)

    def fold_in(self, users: Histories) -> Floats:
        """The exact factors of each user, or NaN for one who likes nothing of this kind."""
        # In the whitened basis the loss over all items is a ridge regression on the liked ones.
        extra = self.alpha - 1
        targets = with_values(self.community.likes(users, self.kind), self.alpha / extra)
        penalties = np.full(len(users), 1 / extra)
        return ridge_rows(targets, self.item_factors, penalties, self.whitener) @ self.whitener.T

    def score_all(self, users: Histories) -> Floats:
        return self.fold_in(users) @ self.item_factors.T

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        within_kind = Pairs(pairs.rows, pairs.items - self.span.start)
        return pair_products(self.fold_in(users), self.item_factors, within_kind)


METHODS = [Method("als", "Taste factors learned from who listens to what.", Als(), "Python")]
