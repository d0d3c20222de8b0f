"""A linear model of each item from all the others, solved in closed form.

Steck, "Embarrassingly Shallow Autoencoders for Sparse Data", 2019.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.graph.database import Reader
from tunegraph.graph.progress import log
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import (
    Matrix,
    column_sizes,
    entry_rows,
    overlay,
    row_sizes,
    with_values,
)
from tunegraph.recommender.scorers.base import MatrixScorer
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method

# What an item counts for in a history where it was tagged and never played.
_TAGGED_ONLY = 0.6
_MOST_TAGS, _TAG_WEIGHT = 600, 0.8
_MOST_PARENTS, _PARENT_WEIGHT = 1_200, 1.5
_BLOCK = 1_024
_USERS_A_BLOCK = 128


@dataclass(eq=False)
class Ease(MatrixScorer):
    """Tags, albums and artists join the members as rows: each is a listener of its own items."""

    holds_member_rows: ClassVar[bool] = True

    regularisation: float | None = None
    damping: float = 0.15
    """An item's entries are divided by its number of listeners to this power."""
    context: float = 1.0
    """The weight of tags, albums and artists. With 0, only listening counts."""
    largest_side: int = 6_000
    """The most rows of the matrix to invert. Beyond it, only the most played items are scored."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "largest_side")
        if self.regularisation is not None:
            require_at_least(0.01, self, "regularisation")

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        self.scales = np.maximum(community.listeners[self.span], 1) ** np.float32(-self.damping)
        members = self._weights(community.histories)
        ridge = self.regularisation or usual_regularisation(members.nnz)
        rows = sparse.vstack([members, *self._context_rows()], format="csr")
        rows = rows[np.flatnonzero(row_sizes(rows))]
        self.items = self._items_that_fit(rows)
        rows = rows[:, self.items]
        # Either side of the matrix gives the same model, so invert the smaller one.
        self.by_item = rows.T.tocsr() if rows.shape[0] < rows.shape[1] else None
        if self.by_item is None:
            self.inverse = _ridge_inverse(rows.T.tocsr(), ridge)
            self.diagonal = self.inverse.diagonal().copy()
        else:
            self.inverse = _ridge_inverse(rows, ridge)
            self.diagonal = 1 - _quadratic_forms(self.by_item, self.inverse)

    def score_all(self, users: Histories) -> Floats:
        scores = np.full((len(users), len(self.scales)), np.nan, np.float32)
        scores[:, self.items] = self._solved(users)
        return scores

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        """The same without a row of the whole catalogue, which may be far wider than the model."""
        scores = np.full(len(pairs), np.nan, np.float32)
        for rows, place, block in pairs.in_blocks(len(users), _USERS_A_BLOCK):
            items = block.items - self.span.start
            covered = np.isin(items, self.items, kind="table")
            columns = np.searchsorted(self.items, items[covered])
            scores[place][covered] = self._solved(users[rows])[block.rows[covered], columns]
        return scores

    def _solved(self, users: Histories) -> Floats:
        """Users by the items that the model covers."""
        return users.once(("solved", id(self)), lambda: self._solve(users))

    def _solve(self, users: Histories) -> Floats:
        history = self._weights(users)[:, self.items]
        own = entry_rows(history), history.indices
        if self.by_item is None:
            solved: Floats = -(history @ self.inverse)
        else:
            mixture = (history @ self.by_item).toarray() @ self.inverse
            solved = (self.by_item @ mixture.T).T
            solved[own] -= history.data
        solved /= self.diagonal
        solved[own] += history.data
        solved[row_sizes(history) == 0] = np.nan
        return solved

    def _weights(self, users: Histories) -> Matrix:
        weights = self.community.strengths(users, self.kind)
        if self.context and users.tagged.nnz:
            weights = overlay(weights, with_values(users.tagged[:, self.span], _TAGGED_ONLY))
        return self._damped(weights)

    def _damped(self, rows: Matrix) -> Matrix:
        return with_values(rows, rows.data * self.scales[rows.indices])

    def _context_rows(self) -> list[Matrix]:
        if not self.context:
            return []
        listeners = self.community.listeners[self.span]
        rows = []
        for links, most, weight in (
            (self.community.item_tags, _MOST_TAGS, _TAG_WEIGHT),
            (self.community.catalog.ancestors, _MOST_PARENTS, _PARENT_WEIGHT),
        ):
            groups = with_values(links[self.span].T.tocsr(), weight * self.context)
            groups = groups[np.flatnonzero(row_sizes(groups) > 1)]
            rows.append(self._damped(groups[np.argsort(-(groups @ listeners), stable=True)[:most]]))
        return rows

    def _items_that_fit(self, rows: Matrix) -> Ints:
        sizes = column_sizes(rows)
        items = np.flatnonzero(sizes)
        if min(rows.shape[0], len(items)) <= self.largest_side:
            return items
        log.info(
            "ease would not fit in memory whole, so it covers the %s most played of %s %ss.",
            *(f"{self.largest_side:,}", f"{len(items):,}", self.kind),
        )
        return np.sort(np.argsort(-sizes, stable=True)[: self.largest_side])


def usual_regularisation(interactions: int) -> float:
    """The default for a matrix of so many entries."""
    return max(5.0, float(interactions**0.5) / 5)


def _ridge_inverse(rows: Matrix, ridge: float) -> Floats:
    """The inverse of `rows @ rows.T + ridge * I`."""
    from scipy.linalg import lapack

    size, columns = rows.shape[0], rows.T.tocsr()
    gram = np.empty((size, size), np.float32)
    if not size:
        return gram
    for start in range(0, size, _BLOCK):
        gram[start : start + _BLOCK] = (rows[start : start + _BLOCK] @ columns).toarray()
    # The floor keeps the matrix definite within the precision of float32.
    gram[np.diag_indices(size)] += max(ridge, 1e-5 * gram.diagonal().max())
    factor, _ = lapack.spotrf(gram.T, overwrite_a=True)
    upper, _ = lapack.spotri(factor, overwrite_c=True)
    return np.ascontiguousarray(upper + np.triu(upper, 1).T)


def _quadratic_forms(vectors: Matrix, inverse: Floats) -> Floats:
    """`v @ inverse @ v` for each row v."""
    blocks = (vectors[start : start + _BLOCK] for start in range(0, vectors.shape[0], _BLOCK))
    return np.concatenate([block.multiply(block @ inverse).sum(axis=1) for block in blocks])


METHODS = [
    Method(
        "ease",
        "A linear model of each item from the user's other items, and from tags and artists.",
        Ease(),
        "Python",
    )
]
