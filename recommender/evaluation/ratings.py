"""Held-out ratings, for the methods that predict one."""

from dataclasses import dataclass, replace

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.evaluation.measures import rating_errors
from tunegraph.recommender.evaluation.tasks import values_at
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.matrices.derived import all_ratings
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import Matrix, entry_rows, from_entries, row_sizes
from tunegraph.recommender.scorers.base import Scorer


@dataclass(frozen=True)
class HeldOutRatings:
    trial: Trial
    pairs: Pairs
    actual: Floats
    user_means: Floats
    """For each pair, the user's mean rating of the kind in training."""
    predicted: Floats
    """The user's mean, until `rated_by` puts a method's ratings here."""

    @classmethod
    def of(cls, trial: Trial) -> "HeldOutRatings":
        """Of the asked pairs, those with a rating, by users who have others in training."""
        whole, span = trial.whole, trial.whole.catalog.span(trial.kind)
        pairs = trial.pairs[trial.pairs.items < span.stop]
        pairs = pairs[trial.history_lengths[pairs.rows] > 0]
        members = Pairs(trial.members[pairs.rows], pairs.items)
        actual = values_at(_stated_ratings(trial), members)
        plays = values_at(whole.community.histories.plays, members)
        ranked = np.isnan(actual) & ~np.isnan(plays)
        actual[ranked] = _ranks(trial.users.plays[:, span], pairs[ranked], plays[ranked])
        rated = ~np.isnan(actual)
        rows = pairs.rows[rated]
        means = trial.users.ratings[:, span].sum(axis=1)[rows] / trial.history_lengths[rows]
        return cls(trial, pairs[rated], actual[rated], means, means)

    def rated_by(self, scorer: Scorer, graph: Reader) -> "HeldOutRatings":
        """With its ratings, kept on the scale, and the user's mean where it has no evidence."""
        scores = np.clip(scorer.score(self.trial.users, self.pairs, graph), 0, 100)
        return replace(self, predicted=np.where(np.isnan(scores), self.user_means, scores))

    def errors(self, users: Mask) -> dict[str, float]:
        chosen = users[self.pairs.rows]
        return rating_errors(self.predicted[chosen], self.actual[chosen])


def _stated_ratings(trial: Trial) -> Matrix:
    """The asked users' given ratings and their means, without the ranks of plays."""
    dataset, catalog = trial.whole.dataset, trial.whole.catalog
    rated = dataset.ratings[dataset.ratings["user"].isin(trial.members)]
    shape = (len(dataset.users), len(catalog))
    given = from_entries(rated["user"], rated["item"], rated["rating"], shape)
    return all_ratings(given, from_entries([], [], 1, shape), catalog, dataset.ratings_roll_up)


def _ranks(history: Matrix, pairs: Pairs, plays: Floats) -> Floats:
    """The percentage of each user's training items that have at most so many plays."""
    levels = np.unique(np.r_[history.data, plays])
    known = np.sort(Pairs(entry_rows(history), np.searchsorted(levels, history.data)).keys)
    ends = np.searchsorted(known, Pairs(pairs.rows, np.searchsorted(levels, plays)).keys, "right")
    sizes = row_sizes(history)[pairs.rows]
    return np.asarray(100 * (ends - history.indptr[pairs.rows]) / np.where(sizes, sizes, np.nan))
