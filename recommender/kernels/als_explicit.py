"""Fitting a `RatingModel` by alternating least squares on the known ratings."""

from functools import cache

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.graph.progress import step
from tunegraph.recommender.kernels.gradients import Equations
from tunegraph.recommender.kernels.ratings import RatingModel, bias_input
from tunegraph.recommender.kernels.running import Spread, workers
from tunegraph.recommender.kernels.vectors import aligned_zeros
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import Matrix, entry_rows, where, with_values

_STEPS = 3
_START_SIZE = 0.1
LEAST_REGULARISATION = 1e-3

_LADDER = (1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0)
_FIRST_RUNG = 3
_VALIDATION_SHARE = 0.1
_MOST_VALIDATED = 200_000


def fit_explicit(
    ratings: Matrix,
    *,
    factors: int,
    regularisation: float | None,
    iterations: int,
    seed: int = 0,
    threads: int | None = None,
) -> RatingModel:
    """Fit to ratings from 0 to 100. A regularisation of None is chosen on held-out ratings."""
    with workers(threads) as spread:
        if regularisation is None:
            regularisation = _validated(ratings, factors, iterations, seed, spread)
        model, _ = _Fitter(ratings, factors, iterations, seed, spread).fit(regularisation)
    return model


def _validated(ratings: Matrix, factors: int, iterations: int, seed: int, spread: Spread) -> float:
    """Climb up or down the ladder of regularisations while the validation error falls."""
    count = min(int(_VALIDATION_SHARE * ratings.nnz), _MOST_VALIDATED)
    if not count:
        return _LADDER[_FIRST_RUNG]
    hidden = np.zeros(ratings.nnz, dtype=bool)
    hidden[np.random.default_rng(seed).choice(ratings.nnz, count, replace=False)] = True
    held_out = where(ratings, hidden)
    pairs = Pairs(entry_rows(held_out), held_out.indices)
    fitter = _Fitter(where(ratings, ~hidden), factors, iterations, seed, spread)

    @cache
    def error(rung: int) -> float:
        if not 0 <= rung < len(_LADDER):
            return np.inf
        model, user_factors = fitter.fit(_LADDER[rung])
        return float(np.square(model.predict(user_factors, pairs) - held_out.data).mean())

    rung = _FIRST_RUNG
    with step("Choosing the regularisation"):
        for direction in (-1, 1):
            while error(rung + direction) < error(rung):
                rung += direction
    return _LADDER[rung]


class _Fitter:
    """Ratings, arranged once for fits at several regularisations."""

    def __init__(
        self, ratings: Matrix, rank: int, iterations: int, seed: int, spread: Spread
    ) -> None:
        self.rank, self.iterations, self.seed, self.spread = rank, iterations, seed, spread
        self.mean = float(ratings.data.mean(dtype=np.float64)) if ratings.nnz else 0.0
        self.deviation = max(float(ratings.data.std()), 1.0) if ratings.nnz else 1.0
        self.by_user = with_values(ratings, (ratings.data - self.mean) / self.deviation)
        self.by_item = self.by_user.T.tocsr()
        self.weights, self.targets = np.empty((2, ratings.nnz), np.float32)

    def fit(self, regularisation: float) -> tuple[RatingModel, Floats]:
        """The model, and the users' factors."""
        regularisation = max(regularisation, LEAST_REGULARISATION)
        users, items = (aligned_zeros(size, self.rank + 1) for size in self.by_user.shape)
        noise = np.random.default_rng(self.seed).standard_normal((len(items), self.rank))
        items[:, : self.rank] = _START_SIZE * noise
        self.weights[:] = 1 / regularisation
        with step("Factorising ratings", self.iterations) as advance:
            for _ in range(self.iterations):
                self._sweep(self.by_user, users, items, regularisation)
                self._sweep(self.by_item, items, users, regularisation)
                advance(1)
        inputs, biases = self._as_fixed(items, regularisation)
        used = slice(self.rank + 1)
        model = RatingModel(
            self.mean, self.deviation, regularisation, inputs[:, used].copy(), biases
        )
        return model, users[:, used]

    def _sweep(self, ratings: Matrix, moving: Floats, fixed: Floats, regularisation: float) -> None:
        inputs, biases = self._as_fixed(fixed, regularisation)
        equations = Equations(ratings, self.weights, self.targets)

        def improve(rows: slice) -> None:
            places = slice(ratings.indptr[rows.start], ratings.indptr[rows.stop])
            unexplained = ratings.data[places] - biases.take(ratings.indices[places])
            np.divide(unexplained, regularisation, out=self.targets[places])
            equations.improve(rows, moving, inputs, steps=_STEPS)

        self.spread(improve, equations.blocks())

    def _as_fixed(self, side: Floats, regularisation: float) -> tuple[Floats, Floats]:
        """One side as the other sees it: factors that end in a constant, and biases apart."""
        inputs = aligned_zeros(*side.shape)
        inputs[:] = side
        inputs[:, self.rank] = constant = bias_input(regularisation)
        return inputs, constant * side[:, self.rank]
