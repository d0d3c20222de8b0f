"""A decision tree on 18 features of a user's ratings around an item, which Cypher gathers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.graph.progress import step
from tunegraph.recommender.evaluation.answers import settled
from tunegraph.recommender.evaluation.tasks import draw_negatives
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.base import Task
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.nearby import Shortlisting
from tunegraph.recommender.scorers.taxonomy import TreeFeatures
from tunegraph.recommender.scorers.trees import Trees

if TYPE_CHECKING:
    from tunegraph.recommender.evaluation.trial import Trial
    from tunegraph.recommender.split import Split

# Below every rating, so that a plain comparison tells it from a rating of 0.
_UNRATED = -1


@dataclass(eq=False)
class Tree(Shortlisting):
    """One tree for each task. A score is the share of yes in the pair's leaf."""

    depth: int = 6
    smallest_leaf: int = 20
    """The fewest examples that a leaf may have."""
    shortlist: int = 300
    """How many of the nearest items are scored for a user's list."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "depth", "smallest_leaf", "shortlist")

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        self.gatherer = TreeFeatures()
        self.gatherer.fit(community, kind)
        self.trees: dict[Task, Trees] = {}
        self.rules: dict[Task, str] = {}

    def train(self, split: "Split", kind: str, tasks: Sequence[Task], seed: int) -> None:
        from tunegraph.recommender.evaluation.trial import Trial

        self.fit(split.community, kind)
        for task in tasks:
            trial = Trial.for_validation(split, task, kind, seed)
            if trial.labels.any():
                with step(f"Growing the tree for {task}"):
                    self.learn(task, *self._examples(trial))
        self.gatherer.fit(split.community, kind)

    def learn(self, task: Task, features: Floats, labels: Mask) -> None:
        """Grow the task's tree from rows of `features`. A shallow copy keeps its own trees."""
        from sklearn.ensemble import RandomForestRegressor
        from sklearn.tree import export_text

        # A forest of one tree that sees every row is a decision tree, in a form that can be saved.
        # On labels of 0 and 1, squared error picks the same splits as Gini impurity.
        forest = RandomForestRegressor(
            n_estimators=1,
            bootstrap=False,
            max_depth=self.depth,
            min_samples_leaf=self.smallest_leaf,
            random_state=0,
        ).fit(features, labels.astype(np.float64))
        names = list(TreeFeatures.part_names)
        rules = export_text(forest.estimators_[0], feature_names=names, max_depth=self.depth)
        key = f"A value is the share of yes, and a rating of {_UNRATED} means not rated."
        self.trees = self.trees | {task: Trees.of(forest)}
        self.rules = self.rules | {task: f"{key}\n{rules}"}

    def forget(self, remaining: Community) -> None:
        self.gatherer.forget(remaining)
        super().forget(remaining)

    @property
    def yes_above(self) -> float:
        return 0.5

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        parts = self.gatherer.parts(users, pairs, graph)
        return np.nan_to_num(np.column_stack(list(parts.values())), nan=_UNRATED)

    def nearness(self, users: Histories) -> Floats:
        return self.gatherer.nearness(users)

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        return self.score_for("top-n", users, pairs, graph)

    def score_for(self, task: Task, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        scores = np.full(len(pairs), np.nan, np.float32)
        if task in self.trees:
            features = self.features(users, pairs, graph)
            # Counts are 0 for a user of the graph, so only a guest has no feature at all.
            gathered = (features != _UNRATED).any(axis=1)
            scores[gathered] = self.trees[task].predict(features[gathered])
        return scores

    def _examples(self, trial: "Trial") -> tuple[Floats, Mask]:
        """The features and labels of validation rows, as the graph shows them when held out."""
        pairs, positives = trial.pairs, trial.pairs[trial.labels]
        if trial.task == "top-n":
            rng, rows = np.random.default_rng(trial.seed), trial.members[positives.rows]
            items = draw_negatives("top-n", trial.whole.community, trial.kind, rows, rng)
            pairs = Pairs.union([positives, Pairs(positives.rows, items)[items >= 0]])
        if trial.task != "pick-three":
            _, undecided = settled(trial.training.community, trial.users, pairs)
            pairs = pairs[undecided] if undecided.any() else pairs
        self.gatherer.fit(trial.training.community, trial.kind)
        with trial.training.graph() as graph:
            return self.features(trial.users, pairs, graph), np.isin(pairs.keys, positives.keys)


METHODS = [
    Method(
        "tree",
        "A decision tree on the user's ratings around the item's album, artist and genres.",
        Tree(),
        "Cypher and Python",
        needs=("albums or artists or genres",),
    )
]
