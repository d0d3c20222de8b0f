"""Exact least squares for rows of a sparse matrix, in NumPy alone, which is what serving needs."""

from collections.abc import Iterator

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes

ROUNDING = 1e-6
"""The relative error to allow for in a sum of float32 products."""

# Factors are gathered this many numbers at a time, so that they stay in the processor's cache.
_GATHERED = 250_000


def whitening(gram: Floats, regularisation: float) -> tuple[Floats, Floats]:
    """The matrix T for which Tᵀ (gram + λI) T is the identity, and its inverse."""
    # The floor keeps the matrix definite where λ is 0 and the factors have less than full rank.
    ridge = max(regularisation, ROUNDING * float(gram.trace()), 1e-12)
    lower = np.linalg.cholesky(gram + ridge * np.eye(len(gram)))
    return np.linalg.inv(lower).T, lower.T


def ridge_rows(
    targets: Matrix, factors: Floats, penalty: float, basis: Floats | None = None
) -> Floats:
    """For each row, the x that minimises |Yx - t|² + penalty |x|², which is 0 for an empty row.

    t is the row's entries, and Y is the factors of their columns, times `basis` if there is one.
    """
    rank = factors.shape[1]
    solved = np.zeros((targets.shape[0], rank), np.float32)
    for rows, places in _rows_by_size(targets, rank):
        design, wanted = factors[targets.indices[places]], targets.data[places][..., None]
        if basis is not None:
            design = (design.reshape(-1, rank) @ basis).reshape(design.shape)
        # Solve in the smaller of the row's length and the rank.
        is_short = places.shape[1] < rank
        system = (design @ design.mT if is_short else design.mT @ design).astype(np.float64)
        diagonal = np.arange(system.shape[1])
        floor = ROUNDING * system[:, diagonal, diagonal].max(axis=1) + 1e-12
        system[:, diagonal, diagonal] += np.maximum(penalty, floor)[:, None]
        if is_short:
            solved[rows] = (design.mT @ np.linalg.solve(system, wanted).astype(np.float32))[..., 0]
        else:
            solved[rows] = np.linalg.solve(system, design.mT @ wanted)[..., 0]
    return solved


def pair_products(user_factors: Floats, item_factors: Floats, pairs: Pairs) -> Floats:
    """The dot product of each pair's factors."""
    products = np.empty(len(pairs), np.float32)
    size = max(1, _GATHERED // item_factors.shape[1])
    for start in range(0, len(pairs), size):
        part = slice(start, start + size)
        products[part] = np.vecdot(user_factors[pairs.rows[part]], item_factors[pairs.items[part]])
    return products


def _rows_by_size(matrix: Matrix, rank: int) -> Iterator[tuple[Ints, Ints]]:
    """Batches of rows that have equally many entries, with the places of those entries."""
    sizes = row_sizes(matrix)
    order = np.argsort(sizes, kind="stable")
    distinct, starts = np.unique(sizes[order], return_index=True)
    for size, rows in zip(distinct.tolist(), np.split(order, starts[1:]), strict=False):
        if size:
            count = max(1, _GATHERED // (size * rank))
            for start in range(0, len(rows), count):
                batch = rows[start : start + count]
                yield batch, matrix.indptr[batch][:, None] + np.arange(size)
