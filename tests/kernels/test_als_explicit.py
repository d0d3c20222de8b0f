import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tunegraph.graph.dataset import Dataset
from tunegraph.recommender.kernels import gradients
from tunegraph.recommender.kernels.als_explicit import fit_explicit
from tunegraph.recommender.kernels.ratings import BIAS_REGULARISATION
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import from_entries
from tunegraph.recommender.scorers.als_explicit import AlsExplicit


def planted(taste, noise):
    """The true ratings of rank 2 with biases, and a noisy half of them."""
    random = np.random.default_rng(0)
    truth = taste * random.normal(size=(150, 2)) @ random.normal(size=(2, 100))
    truth += 50 + random.normal(0, 5, (150, 1)) + random.normal(0, 5, 100)
    rows, columns = np.nonzero(random.random(truth.shape) < 0.5)
    seen = np.clip(truth[rows, columns] + random.normal(0, noise, len(rows)), 0, 100)
    return np.clip(truth, 0, 100), from_entries(rows, columns, seen, truth.shape)


def dense_solve(ratings, model, factors, biases):
    """Each row's factors and bias, given those of the columns."""
    penalty = np.diag([model.regularisation] * factors.shape[1] + [BIAS_REGULARISATION])
    solved = []
    for row in range(ratings.shape[0]):
        entries = ratings[[row]]
        design = np.c_[factors[entries.indices], np.ones(entries.nnz)]
        wanted = (entries.data - model.mean) / model.deviation - biases[entries.indices]
        solved.append(np.linalg.solve(design.T @ design + penalty, wanted @ design))
    return np.array(solved)[:, :-1], np.array(solved)[:, -1]


def test_the_fit_and_the_fold_in_agree_with_dense_solves():
    _, ratings = planted(taste=10, noise=15)
    assert (ratings.data == 0).any()
    model = fit_explicit(ratings, factors=2, regularisation=3, iterations=150)
    item_factors = model.item_factors[:, :-1]

    users, user_biases = dense_solve(ratings, model, item_factors, model.item_biases)
    items, item_biases = dense_solve(ratings.T.tocsr(), model, users, user_biases)

    np.testing.assert_allclose(item_factors, items, atol=1e-3)
    np.testing.assert_allclose(model.item_biases, item_biases, atol=1e-3)
    standard = users @ item_factors.T + user_biases[:, None] + model.item_biases
    np.testing.assert_allclose(
        model.predict_all(model.fold_in(ratings), slice(None)),
        np.clip(model.mean + model.deviation * standard, 0, 100),
        atol=1e-2,
    )


def test_validation_regularises_noise_more_than_taste():
    truth, clear = planted(taste=10, noise=2)
    _, noisy = planted(taste=0, noise=20)
    of_clear, of_noisy = (
        fit_explicit(ratings, factors=10, regularisation=None, iterations=10)
        for ratings in (clear, noisy)
    )
    assert of_clear.regularisation < 8 < of_noisy.regularisation
    errors = of_clear.predict_all(of_clear.fold_in(clear), slice(None)) - truth
    assert np.sqrt(np.mean(errors**2)) < 2 < truth.std() / 5


def test_results_do_not_depend_on_threads(monkeypatch):
    monkeypatch.setattr(gradients, "_SMALLEST_BLOCK", 500)
    _, ratings = planted(taste=10, noise=5)
    one, three = (
        fit_explicit(ratings, factors=4, regularisation=2, iterations=3, threads=threads)
        for threads in (1, 3)
    )
    np.testing.assert_array_equal(one.item_factors, three.item_factors)


@pytest.mark.parametrize("regularisation", [None, 0, 1e6])
@pytest.mark.parametrize("shape", [(1, 1), (6, 5)])
def test_equal_ratings_are_predicted_as_they_are(shape, regularisation):
    ratings = sparse.csr_array(np.full(shape, 70, np.float32))
    model = fit_explicit(ratings, factors=10, regularisation=regularisation, iterations=10)
    np.testing.assert_allclose(model.predict_all(model.fold_in(ratings), slice(None)), 70, atol=0.1)


def test_ratings_of_tracks_predict_those_of_artists():
    rows = [
        (str(user), kind, str(item), 90 if user % 2 == item % 2 else 0)
        for user in range(40)
        for kind in ("track", "artist")
        for item in range(10)
        if user or kind == "track"
    ]
    ratings = pd.DataFrame(rows, columns=["user", "kind", "item", "rating"])
    community = Community.of(Dataset.from_ids(ratings=ratings))
    scorer = AlsExplicit()
    scorer.fit(community, "track")

    artists = Pairs(np.zeros(2, int), community.catalog.positions("artist", ["0", "1"]))
    loved, hated = scorer.score(community.histories[community.members.of(["0"])], artists, None)
    assert loved > 75
    assert hated < 15
