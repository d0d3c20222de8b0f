"""The parts that ask the graph."""

import numpy as np

from tunegraph.graph.arrays import Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.blend.part import Features, Part
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import row_sizes
from tunegraph.recommender.scorers.social import Friends
from tunegraph.recommender.scorers.taxonomy import TaxonomyRule

# With more items than this, a user's own listening finds the candidates that friends would.
_SHORT_HISTORY = 15


class Friendships(Part):
    in_graph = True

    def __init__(self) -> None:
        self.rule = Friends()
        super().__init__("friends", rule=self.rule)

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        self.rule.lowest_rating = community.lowest_like

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        count = np.nan_to_num(self.rule.score(users, pairs, graph))
        friends = users.friend_counts[pairs.rows]
        return {
            "count": count,
            "share": count / (friends + 1),
            "lift": count / (self.community.listeners[pairs.items] + 1),
        }

    def propose(self, users: Histories, width: int, allowed: Mask, graph: Reader) -> Pairs:
        rows = np.flatnonzero(row_sizes(users.ratings[:, self.span]) <= _SHORT_HISTORY)
        best = self.rule.top(users[rows], width // 2, allowed, graph).pairs
        return Pairs(rows[best.rows], best.items)


class Taxonomy(Part):
    """The user's ratings of an item's album, artist and genres, and of those like them."""

    in_graph = True

    def __init__(self, rule: TaxonomyRule) -> None:
        super().__init__("taxonomy", rule=rule)
        self.rule = rule

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        return self.rule.parts(users, pairs, graph)
