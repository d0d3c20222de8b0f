"""Rules over the listeners whose sets of items or tags overlap with the user's (Jaccard)."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from tunegraph.graph.arrays import Floats
from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes, with_values
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.neighbours import NeighbourScorer, largest
from tunegraph.recommender.scorers.tunable import Tunable


@dataclass(eq=False)
class Similar(NeighbourScorer, Tunable):
    """Scores an item by the summed similarity of those of its listeners who pass the threshold."""

    choices: ClassVar[dict[str, tuple[float, ...]]] = {
        "threshold": (0.005, 0.01, 0.02, 0.03, 0.04, 0.06, 0.08, 0.12, 0.2),
        "top_items": (10, 20, 40, 80),
        "top_tags": (5, 10, 20, 40),
    }

    threshold: float
    top_items: int = 0
    """Compare only each user's most played items, or all of them if 0."""
    top_tags: int = 0
    """Compare only each user's most used tags, or all of them if 0."""
    _over_items: bool = True
    _over_tags: bool = False
    _friends_only: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.threshold < 1:
            raise TunegraphError(
                f"The setting threshold must be from 0 to below 1, not {self.threshold:g}."
            )
        for name, is_compared in (("items", self._over_items), ("tags", self._over_tags)):
            if getattr(self, f"top_{name}") and not is_compared:
                raise TunegraphError(f"This method compares no {name}, so top_{name} must be 0.")

    @property
    def yes_above(self) -> float:
        return 0.0

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        sets = self._sets(community.histories)
        self.element_members, self.set_sizes = sets.T.tocsr(), row_sizes(sets)

    def compare(self, users: Histories) -> Floats:
        sets = self._sets(users)
        # In double precision, so that 1 in 25 is not above a threshold of 0.04.
        shared = (sets @ self.element_members).toarray().astype(np.float64)
        either = row_sizes(sets)[:, None] + self.set_sizes - shared
        jaccard: Floats = shared / np.maximum(either, 1)
        return jaccard * users.friends.toarray() if self._friends_only else jaccard

    def score_all(self, users: Histories) -> Floats:
        similarities = self.similarities(users)
        passes = similarities > self.threshold
        near = np.flatnonzero(passes.any(axis=0))
        weights = sparse.csr_array(np.where(passes, similarities, 0)[:, near], dtype=np.float32)
        heard = with_values(self.community.histories.ratings[near][:, self.span], 1)
        scores: Floats = (weights @ heard).toarray()
        scores[scores == 0] = np.nan
        return scores

    def _sets(self, users: Histories) -> Matrix:
        """Users by what is compared: items, tags, or both side by side."""
        parts = []
        if self._over_items:
            parts.append(largest(self.amounts(users), self.top_items))
        if self._over_tags:
            parts.append(largest(users.tag_uses, self.top_tags))
        return with_values(sparse.hstack(parts, format="csr"), 1)


METHODS = [
    Method(
        "similar-listeners",
        "The item's listeners who share enough music with the user.",
        Similar(0.04),
        "Python",
    ),
    Method(
        "similar-top-artists",
        "As similar-listeners, comparing only what each user plays most.",
        Similar(0.04, top_items=21),
        "Python",
    ),
    Method(
        "similar-friends",
        "As similar-listeners, among the user's friends.",
        Similar(0.04, _friends_only=True),
        "Python",
        needs=("friendships",),
    ),
    Method(
        "similar-taggers",
        "The item's listeners who share enough tags with the user.",
        Similar(0.06, _over_items=False, _over_tags=True),
        "Python",
        needs=("tags",),
    ),
    Method(
        "similar-both",
        "The item's listeners who share enough music and tags with the user.",
        Similar(0.05, _over_tags=True),
        "Python",
        needs=("tags",),
    ),
    Method(
        "similar-top-tags",
        "As similar-both, comparing only the tags that each user uses most.",
        Similar(0.05, top_tags=22, _over_tags=True),
        "Python",
        needs=("tags",),
    ),
]
