"""Training scorers on a trial's data, and putting its questions to them."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import neo4j
import numpy as np
import pandas as pd

from tunegraph.graph.database import Reader
from tunegraph.graph.marker import read_marker
from tunegraph.graph.progress import step
from tunegraph.recommender.evaluation.answers import answer, best_threshold, settled
from tunegraph.recommender.evaluation.outcomes import Answers, Lists, Outcome, Result, tabulate
from tunegraph.recommender.evaluation.ratings import HeldOutRatings
from tunegraph.recommender.evaluation.trial import Trial
from tunegraph.recommender.scorers.base import Scorer


@dataclass
class Entrant:
    """A scorer, with its threshold for `will-listen` and the time that it has taken."""

    name: str
    scorer: Scorer
    threshold: float = np.inf
    seconds: float = 0.0


def judge(trial: Trial, scorers: Mapping[str, Scorer]) -> pd.DataFrame:
    """Train untrained scorers on the trial's training data, and give a row of measures for each."""
    return tabulate(examine(trial, train(trial, scorers)))


def train(trial: Trial, scorers: Mapping[str, Scorer]) -> list[Entrant]:
    """Train each scorer. Where one has no threshold of its own, a copy of it finds one."""
    entrants = [Entrant(name, scorer) for name, scorer in scorers.items()]
    if trial.task != "will-listen":
        _train(entrants, trial)
        return entrants
    copies = {name: Entrant(name, deepcopy(scorer)) for name, scorer in scorers.items()}
    _train(entrants, trial)
    if unset := [copies[each.name] for each in entrants if each.scorer.yes_above is None]:
        fit_thresholds(trial.validation, unset)
    for entrant in entrants:
        own, copy = entrant.scorer.yes_above, copies[entrant.name]
        entrant.threshold = copy.threshold if own is None else own
        entrant.seconds += copy.seconds
    return entrants


def fit_thresholds(validation: Trial, entrants: Sequence[Entrant]) -> None:
    """Train untrained scorers without the validation rows, and set their thresholds on those."""
    _train(entrants, validation)
    users, pairs, labels = validation.users, validation.pairs, validation.labels
    _, undecided = settled(validation.training.community, users, pairs)
    with _shared_graph(validation) as graph:
        for entrant in entrants:
            with graph.timing(entrant, "Fitting a threshold for"):
                scores = entrant.scorer.score_for("will-listen", users, pairs[undecided], graph)
                entrant.threshold = best_threshold(scores, labels[undecided])


def examine(trial: Trial, entrants: Sequence[Entrant]) -> list[Result]:
    """Put the questions to trained scorers, which share one held-out transaction."""
    # The held-out pairs of pick-three are all loved, so they say nothing of rating errors.
    rate = trial.task != "pick-three" and any(e.scorer.predicts_ratings for e in entrants)
    ratings = HeldOutRatings.of(trial) if rate else None
    results = []
    with _shared_graph(trial) as graph:
        for entrant in entrants:
            with graph.timing(entrant, "Scoring"):
                outcome = _outcome(trial, entrant, graph)
            result = Result(entrant.name, entrant.seconds, outcome)
            if ratings and entrant.scorer.predicts_ratings:
                result.rated = ratings.rated_by(entrant.scorer, graph)
            results.append(result)
    return results


def _outcome(trial: Trial, entrant: Entrant, graph: Reader) -> Outcome:
    scorer = entrant.scorer
    if trial.task == "top-n":
        return Lists(trial, scorer.top(trial.users, trial.k, trial.candidates, graph))
    _, answers = answer(
        trial.task,
        scorer,
        entrant.threshold,
        trial.users,
        trial.pairs,
        graph,
        unheard_is_no=trial.unheard_gives_away,
    )
    return Answers(trial, answers)


def _train(entrants: Sequence[Entrant], trial: Trial) -> None:
    # Made once for all, so outside any one scorer's time.
    with step("Holding out"):
        _ = trial.users
    for entrant in entrants:
        started = time.perf_counter()
        with step(f"Training {entrant.name}"):
            entrant.scorer.train(trial.training, trial.kind, [trial.task], trial.seed)
        entrant.seconds += time.perf_counter() - started


@dataclass
class _SharedGraph:
    """A held-out graph that keeps the cost of opening it out of the first reader's time."""

    graph: Reader
    opening_seconds: float = 0.0

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        if not self.opening_seconds:
            started = time.perf_counter()
            read_marker(self.graph)
            self.opening_seconds = time.perf_counter() - started
        return self.graph.read(query, **parameters)

    @contextmanager
    def timing(self, entrant: Entrant, doing: str) -> Iterator[None]:
        started = time.perf_counter() - self.opening_seconds
        with step(f"{doing} {entrant.name}"):
            yield
        entrant.seconds += time.perf_counter() - self.opening_seconds - started


@contextmanager
def _shared_graph(trial: Trial) -> Iterator[_SharedGraph]:
    with trial.training.graph() as graph:
        yield _SharedGraph(graph)
