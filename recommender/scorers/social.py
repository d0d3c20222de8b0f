"""Rules over friendships."""

from dataclasses import dataclass

from tunegraph.graph.errors import TunegraphError
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.rule import WalkingRule


@dataclass(eq=False)
class Friends(WalkingRule):
    _query: str = "rules/friends"
    lowest_rating: float = 0.0
    """A friend who rated the item lower does not count. One who only played it always does."""


@dataclass(eq=False)
class FriendsOfFriends(WalkingRule):
    _query: str = "rules/friends-of-friends"
    distant_weight: float = 0.1
    """What a friend's friend counts for, where a friend counts for 1."""
    max_distant: int = 2_000
    """Of more friends' friends than this, only those with the most mutual friends count."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "max_distant")
        if not self.distant_weight > 0:
            raise TunegraphError(
                "The setting distant_weight must be above 0. The method friends leaves them out."
            )


METHODS = [
    Method(
        "friends",
        "How many of the user's friends listen to the item.",
        Friends(),
        "Cypher",
        needs=("friendships",),
    ),
    Method(
        "friends-of-friends",
        "Listeners among the user's friends and, counting for less, their friends.",
        FriendsOfFriends(),
        "Cypher",
        needs=("friendships",),
    ),
]
