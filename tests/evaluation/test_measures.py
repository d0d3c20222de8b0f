import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from tunegraph.recommender.evaluation import measures
from tunegraph.recommender.evaluation.answers import best_three, best_threshold
from tunegraph.recommender.matrices.pairs import Pairs, Ranking

USERS, ITEMS = 25, 30


@pytest.fixture
def dense():
    rng = np.random.default_rng(0)
    truth = rng.random((USERS, ITEMS)) < 0.25
    truth[:, 0] = True
    return rng.random((USERS, ITEMS)) + truth * 0.3, truth


def by_user(measure, scores, truth, k):
    every = Pairs(*np.nonzero(np.ones_like(truth)))
    return measure(Ranking.of(every, scores.ravel(), ITEMS), Pairs(*np.nonzero(truth)), USERS, k)


@pytest.mark.parametrize("k", [1, 5, ITEMS])
def test_list_measures_equal_scikit_learns(dense, k):
    scores, truth = dense
    listed = (-scores).argsort().argsort() < k
    assert by_user(measures.ndcg, scores, truth, k).mean() == pytest.approx(
        metrics.ndcg_score(truth, scores, k=k)
    )
    for ours, theirs in [
        (measures.recall, metrics.recall_score),
        (measures.precision, metrics.precision_score),
        (measures.f1, metrics.f1_score),
    ]:
        assert by_user(ours, scores, truth, k).mean() == pytest.approx(
            theirs(truth, listed, average="samples")
        )


def test_average_precision_of_a_whole_ranking_equals_scikit_learns(dense):
    scores, truth = dense
    assert by_user(measures.average_precision, scores, truth, ITEMS).mean() == pytest.approx(
        metrics.average_precision_score(truth, scores, average="samples")
    )


def test_short_lists_are_misses_and_users_with_nothing_relevant_are_not_judged():
    ranking = Ranking(Pairs(np.array([0, 0, 2]), np.array([7, 8, 7])), np.array([2.0, 1.0, 1.0]))
    relevant = Pairs(np.array([0, 0, 0, 0, 1]), np.array([1, 2, 3, 8, 5]))
    for measure, first in [
        (measures.precision, 1 / 3),
        (measures.recall, 1 / 4),
        (measures.average_precision, (1 / 2) / 3),
        (measures.ndcg, (1 / np.log2(3)) / (1 + 1 / np.log2(3) + 1 / 2)),
    ]:
        np.testing.assert_allclose(measure(ranking, relevant, 3, 3), [first, 0, np.nan])


def test_coverage_and_novelty():
    ranking = Ranking(Pairs(np.array([0, 0, 1]), np.array([0, 1, 0])), np.ones(3))
    assert measures.coverage(ranking, np.array([True, True, True, True, False])) == 0.5
    assert measures.novelty(ranking, np.array([4, 1]), 8) == pytest.approx((1 + 3 + 1) / 3)


def test_answer_and_rating_measures_equal_scikit_learns(dense):
    scores, truth = (each.ravel() for each in dense)
    expected = metrics.precision_recall_fscore_support(truth, scores > 0.6, average="binary")
    assert list(measures.yes_no(scores > 0.6, truth).values()) == pytest.approx(expected[:3])
    assert measures.rating_errors(scores, truth * 1.0) == pytest.approx(
        {
            "mae": metrics.mean_absolute_error(truth, scores),
            "rmse": metrics.root_mean_squared_error(truth, scores),
        }
    )


def test_the_interval_is_students_over_users_however_often_each_is_asked():
    values = np.random.default_rng(0).random(12)
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    for repeats in (1, 6):
        found = measures.with_interval("m", values.repeat(repeats), np.arange(12).repeat(repeats))
        assert found == pytest.approx({"m": values.mean(), "ci_low": low, "ci_high": high})


@pytest.mark.parametrize("seed", range(5))
def test_no_threshold_is_right_more_often_than_the_fitted_one(seed):
    rng = np.random.default_rng(seed)
    scores = rng.choice([np.nan, -1, 0, 0.5, 2, 3], 40).astype(np.float32)
    labels = rng.random(40) < (0.2, 0.5, 0.9)[seed % 3]
    best = max(((scores > cut) == labels).sum() for cut in (-2, -1, 0, 0.5, 2, 3))
    assert ((scores > best_threshold(scores, labels)) == labels).sum() == best


def test_three_are_picked_whatever_the_evidence_and_the_order():
    items, scores = np.array([9, 4, 7, 1, 5, 3]), np.array([np.nan, -5, np.nan, np.nan, 0, np.nan])
    for order in (np.arange(6), np.arange(6)[::-1]):
        picked = best_three(Pairs(np.zeros(6, int), items[order]), scores[order])
        assert sorted(items[order][picked]) == [1, 4, 5]
