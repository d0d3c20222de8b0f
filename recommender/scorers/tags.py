"""Rules over the tags that a user uses most."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.rule import WalkingRule
from tunegraph.recommender.scorers.tunable import Tunable


@dataclass(eq=False)
class TopTags(WalkingRule, Tunable):
    choices: ClassVar[dict[str, tuple[float, ...]]] = {"tags": (2, 4, 8, 16, 32)}

    _query: str = "rules/top-tags"
    _by_plays: bool = False
    _with_friends: bool = False
    tags: int = 16
    """How many of a user's tags are top tags."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "tags")

    def parameters(self, users: Histories) -> dict[str, Any]:
        # A tag's id follows its first use, so ties go by the catalogue's order instead.
        used = np.unique(users.tag_uses.indices)
        if self._with_friends:
            friends = np.unique(users.friends.indices)
            used = np.union1d(used, self.community.histories.tag_uses[friends].indices)
        order = dict(zip(self.community.catalog.tag_ids[used], used.tolist(), strict=True))
        return super().parameters(users) | {"tag_order": order}


METHODS = [
    Method(
        "top-tags",
        "How many of the user's most used tags are on the item.",
        TopTags(),
        "Cypher",
        needs=("tags",),
    ),
    Method(
        "top-tags-by-plays",
        "How many of the tags on the user's most played music are on the item.",
        TopTags(_by_plays=True),
        "Cypher",
        needs=("tags",),
    ),
    Method(
        "friends-tags",
        "As top-tags-by-plays, for the user and every friend together.",
        TopTags(_by_plays=True, _with_friends=True),
        "Cypher",
        needs=("tags", "friendships"),
    ),
]
