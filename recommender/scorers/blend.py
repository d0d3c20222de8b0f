"""The default method: candidates from several scorers, ranked by a model of all their evidence."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.graph.progress import step
from tunegraph.recommender.blend.evidence import Evidence
from tunegraph.recommender.blend.part import Features
from tunegraph.recommender.blend.ranker import Examples, Ranker, learn, part_of
from tunegraph.recommender.blend.recipe import Recipe
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs, Ranking
from tunegraph.recommender.scorers.base import Scorer, Task
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method

if TYPE_CHECKING:
    from tunegraph.recommender.split import Split

_USERS_A_BLOCK = 1_000


@dataclass(eq=False)
class Blend(Recipe, Scorer):
    """Its score is a probability: that the pair would be a held-out listen, or the task's yes."""

    judges_unheard: ClassVar[bool] = True

    candidates: int = 120
    """How many items the main part proposes for a user. The others add up to half as many each."""
    folds: int = 4

    def __post_init__(self) -> None:
        require_at_least(1, self, "candidates", "folds")
        self.keep_examples = False

    def train(self, split: "Split", kind: str, tasks: Sequence[Task], seed: int) -> None:
        from tunegraph.recommender.blend.folds import Folds

        evidence = self.evidence_for(split.community, kind)
        folds = Folds(split, kind, tasks, self.candidates, np.random.default_rng(seed))
        examples = folds.examples(evidence, self.folds)
        self.adopt(evidence, examples, seed)
        self.fit(split.community, kind)

    def adopt(self, evidence: Evidence, examples: dict[Task, Examples], seed: int) -> None:
        """Learn a ranker for each task, over these parts."""
        self.evidence, self.seed = evidence, seed
        with step("Learning to rank"):
            self.rankers = {task: learn(each, seed) for task, each in examples.items()}
        self.examples = examples if self.keep_examples else {}

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        with step("Fitting on all the data"):
            self.evidence.fit(community, kind)

    def forget(self, remaining: Community) -> None:
        super().forget(remaining)
        self.evidence.forget(remaining)

    @property
    def yes_above(self) -> float:
        return 0.5

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        return self.score_for("top-n", users, pairs, graph)

    def score_for(self, task: Task, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        scores = np.empty(len(pairs), np.float32)
        for rows, place, block in pairs.in_blocks(len(users), _USERS_A_BLOCK):
            some = users[rows]
            features = self.evidence.features(some, block, graph)
            scores[place] = self._chances(self._ranker(task), some, block, features)
        return scores

    def top(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> Ranking:
        size = max(1, _USERS_A_BLOCK * self.candidates // max(n, self.candidates))
        return Ranking.stacked(
            (start, self.weigh(users[start : start + size], n, allowed, graph)[0])
            for start in range(0, len(users), size)
        )

    def weigh(
        self, users: Histories, n: int, allowed: Mask, graph: Reader
    ) -> tuple[Ranking, Features]:
        """`top`, with the features of the pairs that it returns."""
        users = users.remembering()
        pairs = self.evidence.candidates(users, max(n, self.candidates), allowed, graph)
        features = self.evidence.features(users, pairs, graph)
        best = Ranking.of(pairs, self._chances(self._ranker("top-n"), users, pairs, features), n)
        places = np.searchsorted(pairs.keys, best.pairs.keys)
        return best, {name: values[places] for name, values in features.items()}

    def effects(self, features: Features, group_of: Callable[[str], str | None]) -> Features:
        """How far each group of parts moves the log-odds of each pair."""
        return self._ranker("top-n").effects(features, group_of)

    def ablations(self) -> Iterator[tuple[str, Scorer]]:
        """Copies that have each learned to do without one part. Needs `keep_examples`."""
        for left_out in self.evidence.parts:
            parts = [part for part in self.evidence.parts if part is not left_out]
            examples = {
                task: replace(
                    each,
                    features={
                        name: values
                        for name, values in each.features.items()
                        if part_of(name) != left_out.name
                    },
                )
                for task, each in self.examples.items()
            }
            lesser = copy(self)
            lesser.adopt(replace(self.evidence, parts=parts), examples, self.seed)
            yield left_out.name, lesser

    def _ranker(self, task: Task) -> Ranker:
        return self.rankers.get(task) or next(iter(self.rankers.values()))

    def _chances(
        self, ranker: Ranker, users: Histories, pairs: Pairs, features: Features
    ) -> Floats:
        learned = 0.5 + np.tanh(ranker.log_odds(features).astype(np.float64) / 2) / 2
        # Of a user with no history and no friends, all that is known is what most people do.
        usual = self.community.listeners[pairs.items] / max(1, len(self.community))
        return np.where(users.blank[pairs.rows], usual, learned).astype(np.float32)


METHODS = [
    Method(
        "blend",
        "The default: a ranker learned over factors, neighbours, friends, tags and the taxonomy.",
        Blend(),
        "Cypher and Python",
    )
]
