"""Conjugate gradients on the rows of a sparse matrix: the inner loop of both factorisations."""

from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.recommender.kernels.running import blocks_of, kernel, unsigned
from tunegraph.recommender.kernels.vectors import (
    add_scaled,
    dot,
    lines_of,
    load,
    prefetch,
    scaled,
    store,
)
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes

_ENTRIES_AHEAD = 8
_NEGLIGIBLE = 1e-24
_SMALLEST_BLOCK = 40_000
_MOST_BLOCKS = 128


@dataclass(frozen=True)
class Equations:
    """For each row of a sparse matrix, (I + Σ weight y yᵀ) x = Σ target y.

    The sums run over the row's entries, and y is the fixed factors of an entry's column.
    """

    entries: Matrix
    weights: Floats
    targets: Floats

    def blocks(self, row_cost: float = 1) -> list[slice]:
        """Runs of rows for one thread each. A row costs as much as `row_cost` entries do."""
        costs = row_sizes(self.entries) + row_cost
        return blocks_of(costs, max(_SMALLEST_BLOCK, costs.sum() / _MOST_BLOCKS))

    def improve(
        self,
        rows: slice,
        moving: Floats,
        fixed: Floats,
        *,
        steps: int,
        tolerance: float = 1e-6,
        relaxation: float = 1.0,
    ) -> None:
        """Move these rows of `moving` towards their solutions. Both come from `aligned_zeros`.

        A row is done after `steps`, or once its residual has shrunk to the share `tolerance`. Its
        move is stretched by `relaxation`, which lowers the loss at any value between 0 and 2.
        """
        indptr = self.entries.indptr[rows.start : rows.stop + 1]
        places = slice(indptr[0], indptr[-1])
        _improve(
            moving[rows],
            fixed,
            lines_of(fixed),
            (indptr - indptr[0]).astype(np.uint64),
            unsigned(self.entries.indices[places]),
            self.weights[places],
            self.targets[places],
            steps,
            tolerance,
            relaxation,
        )


@kernel
def _improve(
    moving: Floats,
    fixed: Floats,
    lines: tuple[int, ...],
    indptr: Ints,
    indices: Ints,
    weights: Floats,
    targets: Floats,
    steps: int,
    tolerance: float,
    relaxation: float,
) -> None:
    ahead, end = np.uint64(_ENTRIES_AHEAD), indptr[len(moving)]
    for row in range(len(moving)):
        first, last = indptr[row], indptr[row + 1]
        start = load(moving, row, lines)
        residual = scaled(-1, start)
        for place in range(first, last):
            if place + ahead < end:
                prefetch(fixed, indices[place + ahead], lines)
            other = load(fixed, indices[place], lines)
            error = targets[place] - weights[place] * dot(other, start)
            residual = add_scaled(residual, error, other)

        direction, square = residual, dot(residual, residual)
        enough = square * tolerance * tolerance + _NEGLIGIBLE
        for _ in range(steps):
            if square <= enough:
                break
            product = direction
            for place in range(first, last):
                other = load(fixed, indices[place], lines)
                product = add_scaled(product, weights[place] * dot(other, direction), other)
            length = square / dot(direction, product)
            store(moving, row, add_scaled(load(moving, row, lines), relaxation * length, direction))
            residual = add_scaled(residual, -length, product)
            previous, square = square, dot(residual, residual)
            direction = add_scaled(residual, square / previous, direction)
