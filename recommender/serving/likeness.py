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

PANEL = 2_000_000
"""So many interactions are quick to index, and enough to guide a single request."""


@dataclass(frozen=True, eq=False)
class Likeness:
    community: Community
    most_interactions: int | None = None
    """Listen to only the first members, up to this many entries. Their order is a hash."""

    def by_listeners(self, items: Ints, others: Ints) -> Floats:
        """Items by others: the cosine of the members who like them."""
        return self._cosines((self._fans[items] @ self._fans[others].T).toarray(), items, others)

    def scores(self, items: Ints, others: Ints | slice) -> Floats:
        """Items by others, with 0 where two have nothing in common."""
        community, catalog = self.community, self.community.catalog
        shared = (self._fans[items] @ self._likes)[:, others].toarray()
        described = (community.descriptions[others] @ community.descriptions[items].toarray().T).T
        related = (catalog.ancestors[items] @ catalog.ancestors[others].T).toarray()
        listeners = community.listeners[others] + 1
        trust = listeners / (listeners + _HALF_TRUSTED)
        scores = self._cosines(shared, items, others)
        scores += trust * (_DESCRIPTION_WEIGHT * described + _SAME_PARENT * related)
        return scores

    def _cosines(self, shared: Floats, items: Ints, others: Ints | slice) -> Floats:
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
