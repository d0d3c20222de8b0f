"""How good a list, an answer or a predicted rating is.

Ranking measures give one value for each row, and NaN for a row with nothing relevant, so that
`np.nanmean` is their mean. A list that is shorter than `k` is not padded: its gaps are misses.
"""

import numpy as np
from scipy import special

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.recommender.matrices.pairs import Pairs, Ranking

_CONFIDENCE = 0.95


def ndcg(ranking: Ranking, relevant: Pairs, user_count: int, k: int) -> Floats:
    rows, places, wanted = _hits(ranking, relevant, user_count, k)
    gain = np.bincount(rows, 1 / np.log2(places + 2), minlength=user_count)
    most = np.minimum(wanted, k)
    ideal = np.r_[0, np.cumsum(1 / np.log2(np.arange(most.max(initial=0)) + 2))]
    return _share(gain, ideal[most])


def recall(ranking: Ranking, relevant: Pairs, user_count: int, k: int) -> Floats:
    rows, _, wanted = _hits(ranking, relevant, user_count, k)
    return _share(np.bincount(rows, minlength=user_count), wanted)


def precision(ranking: Ranking, relevant: Pairs, user_count: int, k: int) -> Floats:
    rows, _, wanted = _hits(ranking, relevant, user_count, k)
    return _share(np.bincount(rows, minlength=user_count), k * (wanted > 0))


def f1(ranking: Ranking, relevant: Pairs, user_count: int, k: int) -> Floats:
    rows, _, wanted = _hits(ranking, relevant, user_count, k)
    return _share(2 * np.bincount(rows, minlength=user_count), (wanted + k) * (wanted > 0))


def average_precision(ranking: Ranking, relevant: Pairs, user_count: int, k: int) -> Floats:
    """The precision at each hit, summed, over the most hits that `k` places could hold."""
    rows, places, wanted = _hits(ranking, relevant, user_count, k)
    hits_so_far = np.arange(len(rows)) - np.searchsorted(rows, rows) + 1
    total = np.bincount(rows, hits_so_far / (places + 1), minlength=user_count)
    return _share(total, np.minimum(wanted, k))


def coverage(ranking: Ranking, candidates: Mask) -> float:
    """The share of the candidates that is in anybody's list."""
    return float(_share(len(np.unique(ranking.pairs.items)), candidates.sum()))


def novelty(ranking: Ranking, listeners: Ints, member_count: int) -> float:
    """The mean surprise of a listed item, in bits: 1 for an item that half the members know."""
    surprise = np.log2(member_count / np.maximum(listeners[ranking.pairs.items], 1))
    return float(_share(surprise.sum(), len(surprise)))


def yes_no(answers: Mask, labels: Mask) -> dict[str, float]:
    """Precision, recall and F1 of the yes answers. With nothing to divide by, each is 0."""
    right, said, true = (int(each.sum()) for each in (answers & labels, answers, labels))
    return {
        "precision": right / max(said, 1),
        "recall": right / max(true, 1),
        "f1": 2 * right / max(said + true, 1),
    }


def rating_errors(predicted: Floats, actual: Floats) -> dict[str, float]:
    errors = predicted.astype(np.float64) - actual
    return {
        "mae": float(_share(np.abs(errors).sum(), len(errors))),
        "rmse": float(np.sqrt(_share(np.square(errors).sum(), len(errors)))),
    }


def mean_with_margin(values: Floats | Mask, rows: Ints) -> tuple[float, float]:
    """The mean of some users' values, and half the width of its 95% confidence interval.

    One user's answers are not independent, so the user is the unit that was sampled: this is the
    cluster-robust interval, and Student's where each user has one value.
    """
    _, users = np.unique(rows, return_inverse=True)
    sums, sizes = np.bincount(users, values), np.bincount(users)
    mean, count = float(_share(sums.sum(), sizes.sum())), len(sizes)
    if count < 2:
        return mean, np.nan
    error = np.sqrt(np.square(sums - mean * sizes).sum() * count / (count - 1)) / sizes.sum()
    return mean, float(special.stdtrit(count - 1, (1 + _CONFIDENCE) / 2) * error)


def with_interval(name: str, values: Floats | Mask, rows: Ints) -> dict[str, float]:
    """The mean of a measure that runs from 0 to 1, and the ends of its confidence interval."""
    mean, margin = mean_with_margin(values, rows)
    low, high = np.clip([mean - margin, mean + margin], 0, 1).tolist()
    return {name: mean, "ci_low": low, "ci_high": high}


def _hits(ranking: Ranking, relevant: Pairs, user_count: int, k: int) -> tuple[Ints, Ints, Ints]:
    """The row and the place of each hit, and how many relevant items each row has."""
    places = ranking.pairs.places()
    hit = (places < k) & np.isin(ranking.pairs.keys, relevant.keys)
    return ranking.pairs.rows[hit], places[hit], np.bincount(relevant.rows, minlength=user_count)


def _share(part: Floats | Ints | float, whole: Floats | Ints | float) -> Floats:
    return np.asarray(part / np.where(np.greater(whole, 0), whole, np.nan))
