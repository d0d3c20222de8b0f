"""Factorisation of who listens to what.

Hu, Koren and Volinsky, "Collaborative Filtering for Implicit Feedback Datasets", 2008.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.kernels.exact import pair_products, ridge_rows, whitening
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs, Ranking
from tunegraph.recommender.matrices.sparse import with_values
from tunegraph.recommender.scorers.base import MatrixScorer
from tunegraph.recommender.scorers.method import Method

BATCH = 100
"""From this many users on, the compiled kernels repay the import of numba."""

# Items that share no listeners with the rest fade away. Below this share of the longest item's
# length, what is left of their factors is noise, and counts as no evidence.
_FAINT = 1e-4

# A wider row takes too long to compile, and larger weights go beyond the precision of float32.
_MOST_FACTORS = 1_024
_MOST_ALPHA = 10_000
_MOST_REGULARISATION = 1_000_000


def check_factorisation(
    factors: float | None, regularisation: float | None, iterations: int
) -> None:
    """Refuse settings that the kernels cannot work with. None is left to the data."""
    if factors is not None and factors not in range(1, _MOST_FACTORS + 1):
        raise _refusal("factors", f"a whole number from 1 to {_MOST_FACTORS:,}", factors)
    if regularisation is not None and not 0 <= regularisation <= _MOST_REGULARISATION:
        raise _refusal("regularisation", f"from 0 to {_MOST_REGULARISATION:,}", regularisation)
    if iterations < 1:
        raise _refusal("iterations", "1 or more", iterations)


def _refusal(name: str, form: str, value: float) -> TunegraphError:
    return TunegraphError(f"The setting {name} must be {form}, not {value:g}.")


@dataclass
class Als(MatrixScorer):
    """Keeps item factors only. A user's factors are solved from the history, when asked for."""

    factors: float | None = None
    regularisation: float | None = None
    alpha: float = 10.0
    """The confidence in a liked item, where that in every other item is 1."""
    iterations: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        check_factorisation(self.factors, self.regularisation, self.iterations)
        if not 1 < self.alpha <= _MOST_ALPHA:
            raise _refusal("alpha", f"above 1 and at most {_MOST_ALPHA:,}", self.alpha)

    def fit(self, community: Community, kind: str) -> None:
        community.fitters.get(Als, Als._fit_here)(self, community, kind)

    def _fit_here(self, community: Community, kind: str) -> None:
        from tunegraph.recommender.kernels.als import fit_implicit

        likes = community.likes(community.histories, kind)
        factors, regularisation = self.sized_for(likes.shape, likes.nnz)
        _, item_factors = fit_implicit(
            with_values(likes, self.alpha),
            factors=factors,
            regularisation=regularisation,
            iterations=self.iterations,
            seed=self.seed,
        )
        self.adopt(community, kind, item_factors, regularisation)

    def sized_for(self, shape: tuple[int, int], likes: int) -> tuple[int, float]:
        """The factors and regularisation that are set, or else those that suit this matrix."""
        # Both rules follow the best settings on validation rows, from 500 to 100,000 likes.
        factors = next((size for size in (128, 64, 32) if 8 * size <= min(shape)), 16)
        regularisation = self.alpha * min(5.0, 0.3 * likes**0.25)
        return (
            factors if self.factors is None else int(self.factors),
            regularisation if self.regularisation is None else self.regularisation,
        )

    def adopt(
        self, community: Community, kind: str, item_factors: Floats, regularisation: float
    ) -> None:
        """Serve from item factors, one row for each item of the kind, wherever they were fitted."""
        super().fit(community, kind)
        self.item_factors = np.array(item_factors, np.float32, order="C")
        self.item_norms = np.sqrt(np.vecdot(self.item_factors, self.item_factors))
        faint = self.item_norms < _FAINT * self.item_norms.max(initial=0)
        self.item_factors[faint], self.item_norms[faint] = 0, 0
        whitener, _ = whitening(self.item_factors.T @ self.item_factors, regularisation)
        self.whitener = np.ascontiguousarray(whitener, np.float32)
        vars(self).pop("_white_items", None)

    def fold_in(self, users: Histories) -> Floats:
        """The exact factors of each user, or NaN for one who likes nothing that the model knows."""
        return users.once(("factors", id(self)), lambda: self._fold_in(users))

    def _fold_in(self, users: Histories) -> Floats:
        likes = self.community.likes(users, self.kind)
        if len(users) >= BATCH:
            from tunegraph.recommender.kernels.als import fold_in

            solved = fold_in(with_values(likes, self.alpha), self._white_items, self.whitener)
        else:
            # In the whitened basis the loss over all items is a ridge regression on the liked ones.
            extra = self.alpha - 1
            targets = with_values(likes, self.alpha / extra)
            white = ridge_rows(targets, self.item_factors, 1 / extra, self.whitener)
            solved = white @ self.whitener.T
        solved[~solved.any(axis=1)] = np.nan
        return solved

    def score_all(self, users: Histories) -> Floats:
        scores = self.fold_in(users) @ self.item_factors.T
        scores[:, self.item_norms == 0] = np.nan
        return scores

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        items = pairs.items - self.span.start
        scores = pair_products(self.fold_in(users), self.item_factors, Pairs(pairs.rows, items))
        scores[self.item_norms[items] == 0] = np.nan
        return scores

    def top(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> Ranking:
        if len(users) < BATCH:
            return super().top(users, n, allowed, graph)
        from tunegraph.recommender.kernels.top import top_products

        known = users.known(self.community.catalog)[:, self.span]
        norms = np.where(allowed[self.span], self.item_norms, 0)
        best = top_products(self.fold_in(users), self.item_factors, norms, known, n)
        return Ranking(Pairs(best.pairs.rows, best.pairs.items + self.span.start), best.scores)

    @cached_property
    def _white_items(self) -> Floats:
        from tunegraph.recommender.kernels.als import whitened

        return whitened(self.item_factors, self.whitener)


METHODS = [Method("als", "Taste factors learned from who listens to what.", Als(), "Python")]
