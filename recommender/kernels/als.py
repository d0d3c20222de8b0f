"""Implicit-feedback factorisation by alternating least squares.

The loss is Σ c (1 - x·y)² over the entries, plus Σ (x·y)² over all other cells, plus λ times the
squares of all factors. Three things make it fall quickly:

- The fixed side is whitened, so that YᵀY + λI is the identity. That preconditions each row's
  conjugate gradients, and leaves no dense product inside them.
- Each sweep overshoots (successive over-relaxation), which about halves the sweeps needed.
- The items that only one and the same user has, most of a long tail, are solved as one.
"""

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.graph.progress import step
from tunegraph.recommender.kernels.exact import ROUNDING, whitening
from tunegraph.recommender.kernels.gradients import Equations
from tunegraph.recommender.kernels.running import Spread, workers
from tunegraph.recommender.kernels.vectors import aligned_zeros
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes

_STEPS = 2
_RELAXATION = 1.6
_STEPS_TO_CONVERGE = 200


def fit_implicit(
    user_items: Matrix,
    *,
    factors: int,
    regularisation: float,
    iterations: int,
    seed: int = 0,
    threads: int | None = None,
) -> tuple[Floats, Floats]:
    """User and item factors. The values of `user_items` are confidences, of at least 1."""
    with step("Factorising listens", iterations) as advance, workers(threads) as spread:
        item_users, copies, merged_into = _merge_twins(user_items.T.tocsr())
        # m equal items act on the loss as one item does whose factors and target are √m as large.
        scales = np.sqrt(copies, dtype=np.float32)
        merged = item_users.T.tocsr()
        users = _Side(merged, scales[merged.indices], factors)
        items = _Side(item_users, np.repeat(scales, row_sizes(item_users)), factors)
        items.start_at_random(seed, regularisation)
        for iteration in range(iterations):
            # There is no trend to follow at first, and the last sweep should land.
            users.sweep(items, regularisation, _RELAXATION if iteration else 1.0, spread)
            overshoots = 0 < iteration < iterations - 1
            items.sweep(users, regularisation, _RELAXATION if overshoots else 1.0, spread)
            advance(1)
        item_factors = items.factors(spread) / scales[:, None]
        return users.factors(spread), item_factors[merged_into]


def whitened(item_factors: Floats, whitener: Floats) -> Floats:
    """The item factors as `fold_in` takes them."""
    white = aligned_zeros(*item_factors.shape)
    np.matmul(item_factors, whitener, out=white[:, : len(whitener)])
    return white


def fold_in(user_items: Matrix, white_items: Floats, whitener: Floats) -> Floats:
    """The best factors for each row of confidences, to the precision of float32."""
    equations = Equations(user_items, user_items.data - 1, user_items.data)
    white = aligned_zeros(user_items.shape[0], len(whitener))
    solved = np.empty((len(white), len(whitener)), np.float32)

    def solve(rows: slice) -> None:
        equations.improve(rows, white, white_items, steps=_STEPS_TO_CONVERGE)
        np.matmul(white[rows, : len(whitener)], whitener.T, out=solved[rows])

    with workers() as spread:
        spread(solve, equations.blocks())
    return solved


class _Side:
    """The users or the items. Their factors are `stored @ basis`, which saves products."""

    def __init__(self, confidences: Matrix, targets: Floats, rank: int) -> None:
        self.equations = Equations(confidences, confidences.data - 1, confidences.data * targets)
        self.blocks = self.equations.blocks(row_cost=rank / 4)
        self.padded = aligned_zeros(confidences.shape[0], rank)
        self.stored = self.padded[:, :rank]
        self.basis: Floats = np.eye(rank)
        self.stored_gram = np.zeros((rank, rank))

    def start_at_random(self, seed: int, regularisation: float) -> None:
        """Popular rows start longer, since that is how they end."""
        noise = np.random.default_rng(seed).random(self.stored.shape, np.float32) - 0.5
        self.stored[:] = noise * row_sizes(self.equations.entries)[:, None].astype(np.float32)
        self.stored_gram[:] = self.stored.T @ self.stored
        mean_square = max(self.stored_gram.diagonal().mean(), 1e-12)
        self.basis *= np.sqrt(max(regularisation, 1) / mean_square)

    def sweep(
        self, fixed: "_Side", regularisation: float, relaxation: float, spread: Spread
    ) -> None:
        """Improve every row against the other side's factors."""
        gram = fixed.basis.T @ fixed.stored_gram @ fixed.basis
        # The basis magnifies the rounding of the stored products, which λ must stay above.
        rounding = ROUNDING * fixed.stored_gram.diagonal() @ np.square(fixed.basis).sum(axis=1)
        whitener, inverse = whitening(gram, max(regularisation, rounding))
        to_white = (fixed.basis @ whitener).astype(np.float32)
        to_dual = (self.basis @ inverse.T).astype(np.float32)
        fixed.basis, self.basis = inverse, whitener.T

        def improve(rows: slice) -> Floats:
            self._transform(rows, to_dual)
            self.equations.improve(
                rows, self.padded, fixed.padded, steps=_STEPS, relaxation=relaxation
            )
            return self.stored[rows].T @ self.stored[rows]

        spread(lambda rows: fixed._transform(rows, to_white), fixed.blocks)
        self.stored_gram = sum(spread(improve, self.blocks), np.zeros_like(gram))

    def factors(self, spread: Spread) -> Floats:
        """Leave the working basis, once the sweeps are over."""
        basis = self.basis.astype(np.float32)
        spread(lambda rows: self._transform(rows, basis), self.blocks)
        return np.ascontiguousarray(self.stored)

    def _transform(self, rows: slice, matrix: Floats) -> None:
        self.stored[rows] = self.stored[rows] @ matrix


def _merge_twins(item_users: Matrix) -> tuple[Matrix, Ints, Ints]:
    """Keep one of the rows that are empty, and one of those that have the same single entry.

    Returns the rows kept, how many each stands for, and the one that stands for each old row.
    """
    item_users, sizes = item_users.astype(np.float32, copy=False), row_sizes(item_users)
    keys = np.where(sizes > 0, np.arange(len(sizes)), -1)
    only = item_users.indptr[:-1][sizes == 1]
    users = item_users.indices[only].astype(np.int64)
    keys[sizes == 1] = (users + 1) << 32 | item_users.data[only].view(np.uint32)
    _, kept, merged_into, copies = np.unique(
        keys, return_index=True, return_inverse=True, return_counts=True
    )
    return item_users[kept], copies, merged_into
