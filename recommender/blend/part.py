"""A part of the blend: one source of evidence about a user and an item."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.saved import Saved
from tunegraph.recommender.scorers.base import Scorer

Features = dict[str, Floats]
"""Named numbers for each of some pairs. One pair's never depend on which others are asked."""


class Part(Saved, ABC):
    holds_member_rows: ClassVar[bool] = False
    in_graph = False
    """Whether it runs Cypher."""

    def __init__(self, name: str, **scorers: Scorer) -> None:
        self.name = name
        self.scorers = scorers

    def fit(self, community: Community, kind: str) -> None:
        self.community, self.kind = community, kind
        for scorer in self.scorers.values():
            scorer.fit(community, kind)

    def forget(self, remaining: Community) -> None:
        if self.holds_member_rows:
            self.fit(remaining, self.kind)
        self.community = remaining
        for scorer in self.scorers.values():
            scorer.forget(remaining)

    @abstractmethod
    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        """What this part knows of each pair."""

    def propose(self, users: Histories, width: int, allowed: Mask, graph: Reader) -> Pairs:
        """Up to about `width` allowed items for each user, which the user does not know."""
        return Pairs.union([])

    @property
    def span(self) -> slice:
        return self.community.catalog.span(self.kind)


class Scores(Part):
    """Ready-made scorers as features. The first also proposes its share of the candidates."""

    def __init__(self, name: str, share: float, /, **scorers: Scorer) -> None:
        super().__init__(name, **scorers)
        self.share = share

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        return {
            name: np.nan_to_num(scorer.score(users, pairs, graph))
            for name, scorer in self.scorers.items()
        }

    def propose(self, users: Histories, width: int, allowed: Mask, graph: Reader) -> Pairs:
        first = next(iter(self.scorers.values()))
        return first.top(users, max(1, int(self.share * width)), allowed, graph).pairs


def ratio(top: Floats | Ints, bottom: Floats | Ints) -> Floats:
    """`top / bottom`, and 0 where `bottom` is not above 0."""
    return np.divide(top, bottom, out=np.zeros(np.shape(top), np.float32), where=bottom > 0)
