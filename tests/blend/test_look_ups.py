"""The shortcuts that serving takes, against the plain way."""

import numpy as np
import pytest

from tunegraph.recommender.matrices.catalog import Positions
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import from_entries, some_rows


def test_positions_are_the_same_before_and_after_an_index_is_made():
    positions = Positions(np.array(["a", "b", "c"], dtype=object), first=10)
    assert positions.of([]).tolist() == []
    for _ in range(5):
        assert positions.of(iter(["c", "none", "a", "c"])).tolist() == [12, -1, 10, 12]


@pytest.mark.parametrize(
    "rows",
    [slice(1, 3), slice(2, 99), slice(3, 1), slice(9, 12), slice(None, -1), slice(0, 4, 2), [3, 0]],
)
def test_some_rows_are_those_that_scipy_takes(rows):
    matrix = from_entries([0, 0, 2, 3, 3], [1, 2, 0, 0, 2], [5, 0, 7, 0, 9], (4, 3))
    taken, wanted = some_rows(matrix, rows), matrix[rows]
    assert (taken.shape, taken.nnz) == (wanted.shape, wanted.nnz)
    assert np.array_equal(taken.toarray(), wanted.toarray())


def test_a_union_has_each_pair_once_and_in_order():
    first = Pairs(np.array([0, 0, 2]), np.array([7, 0, 1]))
    second = Pairs(np.array([0, 1, 2]), np.array([0, 7, 1]))
    union = Pairs.union([first, second])
    assert (union.rows.tolist(), union.items.tolist()) == ([0, 0, 1, 2], [0, 7, 7, 1])
    assert len(Pairs.union([])) == 0
