"""What each method answered, and the table of measures that follows from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.recommender.evaluation import measures
from tunegraph.recommender.evaluation.ratings import HeldOutRatings
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.matrices.pairs import Ranking
from tunegraph.recommender.scorers.base import Task

MAIN_MEASURES: dict[Task, str] = {
    "top-n": "ndcg",
    "pick-three": "accuracy",
    "will-listen": "accuracy",
}
BASELINE = "user-mean"

_HISTORY_STARTS = (0, 1, 2, 4, 11, 31, 101, 301)
_LIST_MEASURES = {
    "recall": measures.recall,
    "precision": measures.precision,
    "f1": measures.f1,
    "map": measures.average_precision,
}


@dataclass(frozen=True)
class Lists:
    trial: Trial
    ranking: Ranking

    def marks(self, users: Mask) -> tuple[Floats, Ints]:
        """The values that the main measure averages over these users, and whose each is."""
        values = self._by_user(measures.ndcg)
        rows = np.flatnonzero(users & ~np.isnan(values))
        return values[rows], rows

    def other_measures(self, users: Mask) -> dict[str, float]:
        _, rows = self.marks(users)
        lists, community = (
            self.ranking[users[self.ranking.pairs.rows]],
            self.trial.training.community,
        )
        return {
            **{name: float(self._by_user(of)[rows].mean()) for name, of in _LIST_MEASURES.items()},
            "coverage": measures.coverage(lists, self.trial.candidates),
            "novelty": measures.novelty(lists, community.listeners, len(community)),
        }

    def _by_user(self, measure: Any) -> Floats:
        trial = self.trial
        values: Floats = measure(self.ranking, trial.pairs[trial.labels], len(trial.users), trial.k)
        return values


@dataclass(frozen=True)
class Answers:
    trial: Trial
    answers: Mask

    def marks(self, users: Mask) -> tuple[Floats, Ints]:
        chosen = users[self.trial.pairs.rows]
        right = self.answers == self.trial.labels
        return right[chosen].astype(np.float64), self.trial.pairs.rows[chosen]

    def other_measures(self, users: Mask) -> dict[str, float]:
        if self.trial.task == "pick-three":
            return {}
        chosen = users[self.trial.pairs.rows]
        return measures.yes_no(self.answers[chosen], self.trial.labels[chosen])


Outcome: TypeAlias = Lists | Answers


@dataclass
class Result:
    name: str
    seconds: float
    outcome: Outcome
    rated: HeldOutRatings | None = None
    lacks_part_of: "Result | None" = None
    """For a blend with one part taken out, the result of the whole blend."""

    def row(self, users: Mask) -> dict[str, Any]:
        marks, rows = self.outcome.marks(users)
        row = measures.with_interval(MAIN_MEASURES[self.outcome.trial.task], marks, rows)
        if self.lacks_part_of:
            # The same users answer both, so the margin is that of the paired differences.
            gains = self.lacks_part_of.outcome.marks(users)[0] - marks
            row["part_adds"], row["part_margin"] = measures.mean_with_margin(gains, rows)
        row |= self.outcome.other_measures(users)
        return {**row, "users": len(np.unique(rows))}


def tabulate(results: Sequence[Result], *, by_history: bool = False) -> pd.DataFrame:
    """A row for each result, and one for the baseline of any rating errors."""
    trial = results[0].outcome.trial
    rated = next((result.rated for result in results if result.rated), None)
    baseline = rated and replace(rated, predicted=rated.user_means)
    rows = []
    for history, shortest, longest in _history_groups(by_history):
        users = _within(trial, shortest, longest)
        if not len(results[0].outcome.marks(users)[0]):
            continue
        group = {"history": history} if by_history else {}
        for result in results:
            rows.append({"method": result.name, **group, **result.row(users)})
            rows[-1]["seconds"] = round(result.seconds, 3)
            if result.rated:
                rows[-1] |= result.rated.errors(_within(result.rated.trial, shortest, longest))
        if baseline:
            errors = baseline.errors(_within(baseline.trial, shortest, longest))
            rows.append({"method": BASELINE, **group, **errors, "seconds": 0.0})
    table = pd.DataFrame(rows).astype({"users": "Int64"})
    return table[[*table.columns.drop(["users", "seconds"]), "users", "seconds"]]


def _history_groups(by_history: bool) -> Iterator[tuple[str, int, float]]:
    """The name, and the shortest and longest history, of each group of users."""
    yield "all", 0, np.inf
    if by_history:
        for start, after in pairwise(_HISTORY_STARTS):
            yield (f"{start} to {after - 1}" if after > start + 1 else str(start)), start, after - 1
        yield f"{_HISTORY_STARTS[-1]} or more", _HISTORY_STARTS[-1], np.inf


def _within(trial: Trial, shortest: int, longest: float) -> Mask:
    return (trial.history_lengths >= shortest) & (trial.history_lengths <= longest)
