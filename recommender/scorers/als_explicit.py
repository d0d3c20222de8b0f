"""Factorisation of ratings.

Koren, Bell and Volinsky, "Matrix Factorization Techniques for Recommender Systems", 2009.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.graph.database import Reader
from tunegraph.recommender.kernels.ratings import RatingModel
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import row_sizes
from tunegraph.recommender.scorers.als import check_factorisation
from tunegraph.recommender.scorers.base import MatrixScorer
from tunegraph.recommender.scorers.method import Method


@dataclass
class AlsExplicit(MatrixScorer):
    """Learns from the ratings of every kind together, and `score` takes pairs of any kind."""

    predicts_ratings: ClassVar[bool] = True

    factors: int = 10
    regularisation: float | None = None
    """λ, for ratings in standard deviations. None chooses it on validation ratings."""
    iterations: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        check_factorisation(self.factors, self.regularisation, self.iterations)

    def fit(self, community: Community, kind: str) -> None:
        community.fitters.get(AlsExplicit, AlsExplicit._fit_here)(self, community, kind)

    def _fit_here(self, community: Community, kind: str) -> None:
        from tunegraph.recommender.kernels.als_explicit import fit_explicit

        model = fit_explicit(
            community.histories.ratings,
            factors=self.factors,
            regularisation=self.regularisation,
            iterations=self.iterations,
            seed=self.seed,
        )
        self.adopt(community, kind, model)

    def adopt(self, community: Community, kind: str, model: RatingModel) -> None:
        """Serve from a model of the whole catalogue, wherever it was fitted."""
        super().fit(community, kind)
        self.model, self.unrated = model, community.listeners == 0

    def fold_in(self, users: Histories) -> Floats:
        """The exact factors of each user, or NaN for one who has rated nothing."""
        solved = self.model.fold_in(users.ratings)
        solved[row_sizes(users.ratings) == 0] = np.nan
        return solved

    def score_all(self, users: Histories) -> Floats:
        ratings = self.model.predict_all(self.fold_in(users), self.span)
        ratings[:, self.unrated[self.span]] = np.nan
        return ratings

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        ratings = self.model.predict(self.fold_in(users), pairs)
        ratings[self.unrated[pairs.items]] = np.nan
        return ratings


METHODS = [
    Method(
        "als-explicit",
        "Predicts each rating from factors of the known ratings.",
        AlsExplicit(),
        "Python",
    )
]
