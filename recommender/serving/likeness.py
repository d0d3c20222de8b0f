"""How alike two items are, by their listeners and by their tags and genres."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes, with_values

# Added to the cosine's denominator, so that one or two shared listeners prove little.
_SHRINKAGE = 8.0
_DESCRIPTION_WEIGHT = 0.3
_SAME_PARENT = 0.03
# A description counts by half for an item with this many listeners, so that the well known lead.
_HALF_TRUSTED = 5


@dataclass(frozen=True, eq=False)
class Likeness:
    community: Community
    most_interactions: int | None = None
    """Listen to only the first members, up to this many entries. Their order is a hash."""

    def shared_listeners(self, items: Ints, others: Ints) -> tuple[Floats, Floats]:
        """Items by others: how many members like both, and that as a cosine."""
        shared = (self._fans[items] @ self._fans[others].T).toarray()
        return shared, self._cosines(shared, items, others)

    def scores(self, items: Ints, kind: str) -> Floats:
        """Items by all the items of a kind, with NaN where two have nothing in common."""
        community, catalog = self.community, self.community.catalog
        span = catalog.span(kind)
        shared = (self._fans[items] @ self._likes)[:, span].toarray()
        described = (community.descriptions[span] @ community.descriptions[items].toarray().T).T
        related = (catalog.ancestors[items] @ catalog.ancestors[span].T).toarray()
        listeners = community.listeners[span] + 1
        trust = listeners / (listeners + _HALF_TRUSTED)
        scores = self._cosines(shared, items, np.arange(span.start, span.stop))
        scores += trust * (_DESCRIPTION_WEIGHT * described + _SAME_PARENT * related)
        return np.where(scores > 0, scores, np.nan)

    def _cosines(self, shared: Floats, items: Ints, others: Ints) -> Floats:
        cosines: Floats = shared / (np.outer(self._roots[items], self._roots[others]) + _SHRINKAGE)
        return cosines

    @cached_property
    def _likes(self) -> Matrix:
        histories = self.community.histories
        if self.most_interactions:
            members = np.searchsorted(histories.ratings.indptr, self.most_interactions)
            histories = histories[: int(members)]
        return with_values(self.community.liked(histories, None), 1)

    @cached_property
    def _fans(self) -> Matrix:
        return self._likes.T.tocsr()

    @cached_property
    def _roots(self) -> Floats:
        return np.sqrt(row_sizes(self._fans), dtype=np.float32)


@lru_cache(maxsize=4)
def likeness_in(community: Community, most_interactions: int | None = None) -> Likeness:
    """One for all the requests of a process, since it indexes the community first."""
    return Likeness(community, most_interactions)
