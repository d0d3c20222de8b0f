from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

from support.planted import long_tailed
from tunegraph.recommender.kernels import gradients
from tunegraph.recommender.kernels.als import fit_implicit, fold_in, whitened
from tunegraph.recommender.kernels.exact import ridge_rows, whitening


def dense_solve(confidences, fixed, regularisation):
    ridge = regularisation * np.eye(fixed.shape[1])
    return np.array(
        [
            np.linalg.solve((fixed.T * np.maximum(row, 1)) @ fixed + ridge, row @ fixed)
            for row in confidences.toarray().astype(float)
        ]
    )


def dense_loss(confidences, users, items, regularisation):
    dense = confidences.toarray().astype(float)
    errors = np.maximum(dense, 1) * ((dense > 0) - users @ items.T) ** 2
    return errors.sum() + regularisation * (np.sum(users**2) + np.sum(items**2))


@pytest.fixture(scope="module")
def confidences():
    matrix = long_tailed(60, 300)
    matrix.data = np.random.default_rng(1).choice(np.float32([1, 4, 10]), matrix.nnz)
    return matrix


@pytest.mark.parametrize("factors", [1, 5, 16, 20])
def test_each_side_converges_to_the_dense_solve(confidences, factors):
    users, items = fit_implicit(confidences, factors=factors, regularisation=4, iterations=200)
    assert users.shape == (60, factors)
    assert np.abs(items).max() > 0.1
    np.testing.assert_allclose(users, dense_solve(confidences, items, 4), atol=2e-3)
    np.testing.assert_allclose(items, dense_solve(confidences.T, users, 4), atol=2e-3)


def test_every_iteration_lowers_the_loss(confidences):
    losses = [
        dense_loss(
            confidences, *fit_implicit(confidences, factors=8, regularisation=4, iterations=n), 4
        )
        for n in range(1, 12)
    ]
    assert (np.diff(losses) < 0).all()


def test_ten_iterations_do_as_well_as_fifteen_exact_ones():
    confidences = long_tailed(150, 200) * 10
    items = np.random.default_rng(0).random((200, 16)) / 100
    for _ in range(15):
        users = dense_solve(confidences, items, 20)
        items = dense_solve(confidences.T, users, 20)
    fitted = fit_implicit(confidences, factors=16, regularisation=20, iterations=10)
    assert dense_loss(confidences, *fitted, 20) < 1.001 * dense_loss(confidences, users, items, 20)


@pytest.mark.parametrize("factors", [3, 20])
def test_folding_in_equals_the_dense_solve(confidences, factors):
    items = np.random.default_rng(2).normal(size=(300, factors)).astype(np.float32)
    whitener = whitening(items.T @ items, 2)[0].astype(np.float32)
    solved = fold_in(confidences, whitened(items, whitener), whitener)
    np.testing.assert_allclose(solved, dense_solve(confidences, items, 2), atol=1e-5)


@pytest.mark.parametrize("rank", [2, 50], ids=["long rows", "short rows"])
def test_ridge_rows_equals_the_normal_equations(confidences, rank):
    factors = np.random.default_rng(3).normal(size=(300, rank)).astype(np.float32)
    for row, solved in zip(confidences.toarray(), ridge_rows(confidences, factors, 3), strict=True):
        design = factors[row > 0].astype(float)
        expected = np.linalg.solve(design.T @ design + 3 * np.eye(rank), row[row > 0] @ design)
        np.testing.assert_allclose(solved, expected, atol=1e-4)


def test_results_depend_on_the_seed_and_not_on_threads(confidences, monkeypatch):
    monkeypatch.setattr(gradients, "_SMALLEST_BLOCK", 50)

    def fit(threads, seed=0):
        settings = {"factors": 16, "regularisation": 4, "iterations": 4}
        return np.vstack(fit_implicit(confidences, **settings, seed=seed, threads=threads))

    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        with ThreadPoolExecutor(3) as callers:
            alone, *others = callers.map(fit, [1, 2, 5])
        assert threadpool_info() == before
    assert all(np.array_equal(alone, other) for other in others)
    assert not np.array_equal(alone, fit(1, seed=1))


@pytest.mark.parametrize("regularisation", [0, 1, 1e6])
@pytest.mark.parametrize("confidence", [1, 10_000])
@pytest.mark.parametrize("heard", [np.zeros((3, 4)), np.ones((1, 1)), np.ones((5, 3)), np.eye(4)])
def test_degenerate_input_gives_finite_factors(heard, confidence, regularisation):
    matrix = sparse.csr_array(heard * confidence, dtype=np.float32)
    users, items = fit_implicit(matrix, factors=16, regularisation=regularisation, iterations=30)
    assert np.isfinite(users @ items.T).all()
    if regularisation == 0:
        np.testing.assert_allclose(users @ items.T, heard, atol=0.05)
