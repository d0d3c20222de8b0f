import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.planted import long_tailed
from tunegraph.recommender.kernels import neighbours
from tunegraph.recommender.kernels.neighbours import nearest_items
from tunegraph.recommender.kernels.selection import items_of, keep_largest, key_of, scores_of
from tunegraph.recommender.kernels.top import top_products
from tunegraph.recommender.scorers.base import best_cells


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.floats(width=32, allow_nan=False).map(lambda x: x + 0.0), min_size=1), st.data())
def test_the_largest_keys_are_the_best_scores_and_then_the_earliest_items(scores, data):
    k = data.draw(st.integers(1, len(scores)))
    keys = np.array([key_of(score, item) for item, score in enumerate(scores)])
    keep_largest(keys, len(keys), k)
    expected = sorted(range(len(scores)), key=lambda item: -scores[item])[:k]
    assert set(items_of(keys[:k])) == set(expected)
    assert items_of(keys)[k - 1] == expected[-1]
    assert scores_of(keys).tolist() == [scores[item] for item in items_of(keys)]


@pytest.mark.parametrize("n", [1, 20, 700, 10**9])
def test_top_products_equal_a_dense_ranking(n):
    # Whole numbers make the products exact, and many of them equal.
    random = np.random.default_rng(0)
    users = random.integers(-3, 4, (300, 3)).astype(np.float32)
    items = np.round(random.normal(size=(1500, 3)) * random.lognormal(1, 1, (1500, 1)))
    items = items.astype(np.float32)
    users[7] = np.nan
    norms = np.where(random.random(1500) < 0.9, np.linalg.norm(items, axis=1), 0)
    known = long_tailed(300, 1500, head=200)

    found = top_products(users, items, norms, known, n)

    expected = best_cells(users @ items.T, (known.toarray() == 0) & (norms > 0), n, 0)
    assert 7 not in found.pairs.rows
    np.testing.assert_array_equal(found.pairs.keys, expected.pairs.keys)
    np.testing.assert_array_equal(found.scores, expected.scores)


@pytest.mark.parametrize(("k", "shrinkage"), [(1, 0.0), (5, 3.0), (40, 3.0), (10**9, 0.0)])
def test_neighbours_equal_the_best_dense_cosines(k, shrinkage):
    user_items = long_tailed(80, 400)
    shared = (user_items.T @ user_items).toarray()
    norms = np.sqrt(shared.diagonal())
    cosines = shared / np.maximum(np.outer(norms, norms) + shrinkage, 1)
    np.fill_diagonal(cosines, 0)

    found = nearest_items(user_items, k=k, shrinkage=shrinkage).toarray()

    np.testing.assert_allclose(found[found > 0], cosines[found > 0], rtol=1e-5)
    best = -np.sort(-cosines)
    best[:, k:] = 0
    np.testing.assert_allclose(-np.sort(-found), best, rtol=1e-5)


def test_neighbours_depend_on_neither_threads_nor_blocks(monkeypatch):
    user_items = long_tailed(80, 400)
    whole = nearest_items(user_items, k=5, shrinkage=1.0, threads=1)
    monkeypatch.setattr(neighbours, "_SMALLEST_BLOCK", 10)
    in_blocks = nearest_items(user_items, k=5, shrinkage=1.0, threads=3)
    assert whole.nnz
    assert (whole != in_blocks).nnz == 0
