"""A model of ratings: mean + user's bias + item's bias + the product of their factors."""

from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.recommender.kernels.exact import pair_products, ridge_rows
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import Matrix, with_values
from tunegraph.recommender.saved import Saved

BIAS_REGULARISATION = 5.0
"""A bias is shrunk as if by this many more ratings at the mean."""


def bias_input(regularisation: float) -> float:
    """The constant that a bias is the coefficient of, such that one penalty suits a whole row."""
    return float(np.sqrt(regularisation / BIAS_REGULARISATION))


@dataclass(frozen=True, eq=False)
class RatingModel(Saved):
    """The items' side of the model. It works in standard deviations from the mean rating."""

    mean: float
    deviation: float
    regularisation: float
    item_factors: Floats
    """The last column is `bias_input`, for the users' biases."""
    item_biases: Floats

    def fold_in(self, ratings: Matrix) -> Floats:
        """The exact factors of each row of ratings."""
        unexplained = (ratings.data - self.mean) / self.deviation - self.item_biases[
            ratings.indices
        ]
        return ridge_rows(with_values(ratings, unexplained), self.item_factors, self.regularisation)

    def predict(self, user_factors: Floats, pairs: Pairs) -> Floats:
        products = pair_products(user_factors, self.item_factors, pairs)
        return self._on_the_scale(products + self.item_biases[pairs.items])

    def predict_all(self, user_factors: Floats, items: slice) -> Floats:
        products = user_factors @ self.item_factors[items].T
        return self._on_the_scale(products + self.item_biases[items])

    def _on_the_scale(self, standard: Floats) -> Floats:
        return np.clip(self.mean + self.deviation * standard, 0, 100)
