"""What some users have done, one row a user."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, TypeVar, cast

import numpy as np

from tunegraph.graph.arrays import Ints, Mask, Texts
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes, some_rows, with_values
from tunegraph.recommender.saved import Saved

_T = TypeVar("_T")


@dataclass(frozen=True, eq=False)
class Histories(Saved):
    """Users' given and derived edges, from training data or from the live graph."""

    ids: Texts
    """None for a guest, who has no node in the graph."""
    members: Ints
    """Each user's row in the community that the model was trained on, or -1."""
    ratings: Matrix
    """Users by items, 0 to 100. Every interaction has an entry, and a stored 0 is a rating."""
    plays: Matrix
    """Users by items."""
    unrated_plays: Matrix
    """The plays for which the user gave no rating. However few, they are never a dislike."""
    tagged: Matrix
    """Users by items: how many tags the user put on the item."""
    tag_uses: Matrix
    """Users by tags: how often the user used the tag."""
    friends: Matrix
    """Users by members of the community: 1 for a friend."""
    friend_counts: Ints
    """These also count the friends who are not members."""

    _results: ClassVar[dict[Hashable, Any] | None] = None

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: Ints | slice) -> "Histories":
        if isinstance(rows, slice) and rows.indices(len(self)) == (0, len(self), 1):
            return self
        return Histories(*(some_rows(getattr(self, field.name), rows) for field in fields(self)))

    def remembering(self) -> "Histories":
        """A copy for one request, in which `once` keeps its results."""
        copy = replace(self)
        vars(copy)["_results"] = {}
        return copy

    def once(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        """Something that several parts of a request need of these users. None may change it."""
        if self._results is None:
            return compute()
        if key not in self._results:
            self._results[key] = compute()
        return cast(_T, self._results[key])

    @property
    def blank(self) -> Mask:
        """Those of whom nothing is known: no item, no tag and no friend."""
        edges = row_sizes(self.ratings) + row_sizes(self.tagged) + self.friend_counts
        return np.equal(edges, 0)

    def known(self, catalog: Catalog) -> Matrix:
        """Users by items: 1 for all that a user has heard, rated or tagged, or any part of."""
        return self.once("known", lambda: self._known(catalog))

    def _known(self, catalog: Catalog) -> Matrix:
        touched = with_values(self.ratings, 1) + with_values(self.plays, 1) + self.tagged
        known = touched + touched @ catalog.ancestors
        known.sort_indices()
        return with_values(known, np.float32(1))
