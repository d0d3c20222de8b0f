"""Several methods' yes and no, weighted by least squares from nothing but their accuracies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import step
from tunegraph.recommender.evaluation.answers import best_three, best_threshold, listable, settled
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs, Ranking
from tunegraph.recommender.scorers.base import TASKS, Scorer, Task
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.registry import find_method

if TYPE_CHECKING:
    from tunegraph.recommender.evaluation.trial import Trial
    from tunegraph.recommender.split import Split

_USUAL_VOTERS = (
    "als",
    "item-knn",
    "similar-listeners",
    "popular",
    "hierarchy-weighted",
    "expansion-weighted",
    "friends",
    "friends-of-friends",
    "top-tags",
)
_NEGLIGIBLE = 1e-10


def least_squares_weights(votes: Mask, accuracies: Floats) -> Floats:
    """The weights that bring votes of ±1, one column a voter, closest to the hidden truth.

    A column's product with the truth follows from its accuracy, and the normal equations need no
    more. The pseudo-inverse shares a weight out among equal or collinear columns.
    """
    signs = _signs(votes)
    inverse = np.linalg.pinv(signs.T @ signs, rcond=_NEGLIGIBLE, hermitian=True)
    weights: Floats = inverse @ (len(votes) * (2 * accuracies - 1))
    return weights


def weighted_votes(votes: Mask, weights: Floats) -> Floats:
    """Single precision drops the rounding noise that would otherwise break ties."""
    return np.round(_signs(votes) @ weights, 9).astype(np.float32)


@dataclass(eq=False)
class Ensemble(Scorer):
    """A voter says yes to its three picks, to what passes its threshold, or to what it lists."""

    methods: str = ""
    """The voters' names, with commas between. By default, a varied set that the data supports."""
    depth: int = 30
    """The length of the list that each voter says yes to in `top-n`."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "depth")
        if "ensemble" in self._named:
            raise TunegraphError("The ensemble cannot vote in itself. Take it out of methods.")

    def fit(self, community: Community, kind: str) -> None:
        """Without labels, the voters count alike."""
        self._appoint(community, kind)
        for voter in self.voters:
            voter.fit(community, kind)

    def train(self, split: "Split", kind: str, tasks: Sequence[Task], seed: int) -> None:
        from tunegraph.recommender.evaluation.trial import Trial

        self._appoint(split.community, kind)
        for task in tasks:
            trial = Trial.for_validation(split, task, kind, seed)
            if len(trial.pairs):
                with step(f"Measuring each voter at {task}"):
                    self._weigh(trial)
        self._train_voters(split, tasks, seed)

    def forget(self, remaining: Community) -> None:
        for voter in self.voters:
            voter.forget(remaining)
        super().forget(remaining)

    @property
    def yes_above(self) -> float:
        return 0.0

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        lists = self._lists(users, self.depth, listable(self.community, self.kind), graph)
        return self._score_listed(pairs, lists)

    def score_for(self, task: Task, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        if task == "top-n":
            return self.score(users, pairs, graph)
        scores = [voter.score_for(task, users, pairs, graph) for voter in self.voters]
        return weighted_votes(self._votes(task, pairs, scores), self.weights[task])

    def top(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> Ranking:
        lists = self._lists(users, max(n, self.depth), allowed, graph)
        pairs = Pairs.union(lists)
        return Ranking.of(pairs, self._score_listed(pairs, lists), n)

    @property
    def _named(self) -> list[str]:
        return self.methods.replace(",", " ").split()

    def _appoint(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        methods = [find_method(name) for name in self._named or _USUAL_VOTERS]
        for method in methods if self._named else ():
            method.require(community, kind)
        self.voters = [method.build() for method in methods if not method.lacks(community, kind)]
        self.thresholds = [0.0] * len(self.voters)
        self.weights = {task: np.r_[np.ones(len(self.voters)), 0.0] for task in TASKS}

    def _train_voters(self, split: "Split", tasks: Sequence[Task], seed: int) -> None:
        self.community = split.community
        for voter in self.voters:
            voter.train(split, self.kind, tasks, seed)

    def _weigh(self, trial: "Trial") -> None:
        """Take the voters' accuracies, and from them their weights, from validation rows."""
        self._train_voters(trial.training, [trial.task], trial.seed)
        task, users, pairs, labels = trial.task, trial.users, trial.pairs, trial.labels
        with trial.training.graph() as graph:
            if task == "top-n":
                lists = self._lists(users, self.depth, trial.candidates, graph)
                listed = Pairs.union(lists)
                votes, labels = _list_votes(listed, lists), np.isin(listed.keys, pairs[labels].keys)
            else:
                if task == "will-listen":
                    _, undecided = settled(self.community, users, pairs)
                    pairs, labels = pairs[undecided], labels[undecided]
                scores = [voter.score_for(task, users, pairs, graph) for voter in self.voters]
                if task == "will-listen":
                    self.thresholds = [best_threshold(each, labels) for each in scores]
                votes = self._votes(task, pairs, scores)
        if labels.any():
            accuracies = (votes == labels[:, None]).mean(axis=0)
            self.weights[task] = least_squares_weights(votes, accuracies)

    def _votes(self, task: Task, pairs: Pairs, scores: Sequence[Floats]) -> Mask:
        if task == "pick-three":
            return _with_constant([best_three(pairs, each) for each in scores])
        return _with_constant(
            [each > threshold for each, threshold in zip(scores, self.thresholds, strict=True)]
        )

    def _lists(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> list[Pairs]:
        return [voter.top(users, n, allowed, graph).pairs for voter in self.voters]

    def _score_listed(self, pairs: Pairs, lists: Sequence[Pairs]) -> Floats:
        votes = _list_votes(pairs, lists)
        scores = weighted_votes(votes, self.weights["top-n"])
        return np.where(votes[:, :-1].any(axis=1), scores, np.float32(np.nan))


def _list_votes(pairs: Pairs, lists: Sequence[Pairs]) -> Mask:
    return _with_constant([np.isin(pairs.keys, listed.keys) for listed in lists])


def _with_constant(columns: Sequence[Mask]) -> Mask:
    """A last voter who always says yes absorbs any imbalance between yes and no."""
    return np.column_stack([*columns, np.ones(len(columns[0]), dtype=bool)])


def _signs(votes: Mask) -> Floats:
    return np.where(votes, 1.0, -1.0)


METHODS = [
    Method(
        "ensemble",
        "Other methods' votes, weighted by least squares from their accuracies.",
        Ensemble(),
        "Cypher and Python",
    )
]
