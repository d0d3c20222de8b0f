"""One task's questions, with the training data that goes with them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tunegraph.graph.arrays import Ints, Mask
from tunegraph.recommender.evaluation.answers import listable
from tunegraph.recommender.evaluation.tasks import Questions, draw
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import row_sizes
from tunegraph.recommender.scorers.base import Task
from tunegraph.recommender.split import Split

_NEARLY_ALL = 0.9
_VALIDATION_USERS = 1_000
# A stream of its own, so that validation does not repeat the draws that made the test.
_VALIDATION_STREAM = 1


@dataclass(frozen=True, eq=False)
class Trial:
    whole: Split
    """The data before the questions' pairs are hidden."""
    task: Task
    kind: str
    questions: Questions
    k: int = 20
    seed: int = 0
    new_items: Mask | None = None
    """The only candidates, where the trial is of items that have lost every listener."""

    @classmethod
    def for_validation(cls, split: Split, task: Task, kind: str, seed: int) -> "Trial":
        """Questions from within training data, on which to fit whatever needs labels."""
        rng = np.random.default_rng([seed, _VALIDATION_STREAM])
        users = sample_users(split.community, kind, _VALIDATION_USERS, rng)
        return cls(
            split, task, kind, draw(task, split.community, kind, rng, users=users), seed=seed
        )

    @cached_property
    def training(self) -> Split:
        return self.whole.without(self.questions.hidden)

    @cached_property
    def validation(self) -> "Trial":
        return Trial.for_validation(self.training, self.task, self.kind, self.seed)

    @cached_property
    def members(self) -> Ints:
        """The community's row of each user who is asked."""
        return self.questions.users

    @cached_property
    def users(self) -> Histories:
        """Those who are asked, as the training data has them."""
        return self.training.community.histories[self.members]

    @cached_property
    def pairs(self) -> Pairs:
        """What is asked, by the rows of `users`."""
        asked = self.questions.pairs
        return Pairs(np.searchsorted(self.members, asked.rows), asked.items)

    @property
    def labels(self) -> Mask:
        return self.questions.labels

    @cached_property
    def candidates(self) -> Mask:
        if self.new_items is not None:
            return self.new_items
        return listable(self.training.community, self.kind)

    @property
    def unheard_gives_away(self) -> bool:
        """Whether an item without listeners is sure to be a positive, or nearly.

        When everybody holds out, negatives lose their last listener about as often as positives.
        When a sample does, hardly any negative does.
        """
        return is_a_sample(len(self.members), self.whole.community)

    @cached_property
    def history_lengths(self) -> Ints:
        """How many items of the kind each user has in training."""
        return row_sizes(self.users.ratings[:, self.whole.catalog.span(self.kind)])


def is_a_sample(users: int, community: Community) -> bool:
    """Whether so many users fall well short of all the members who have any item."""
    return users < _NEARLY_ALL * int(np.count_nonzero(row_sizes(community.histories.ratings)))


def sample_users(community: Community, kind: str, most: int, rng: np.random.Generator) -> Ints:
    """Up to so many of the members who have any item of the kind."""
    active = np.flatnonzero(row_sizes(community.histories.ratings[:, community.catalog.span(kind)]))
    return np.sort(rng.permutation(active)[:most])
