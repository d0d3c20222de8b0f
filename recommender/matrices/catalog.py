"""The items that a model knows, and how they hang together."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count

import numpy as np

from tunegraph.graph.arrays import Ints, Mask, Texts
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.kinds import KINDS
from tunegraph.graph.text import is_placeholder
from tunegraph.recommender.matrices.sparse import Matrix, entry_rows, from_entries
from tunegraph.recommender.saved import Saved

# A command searches only once or twice, and then scanning is quicker than making an index.
_MOST_SCANS = 2


class Positions:
    """Finds ids in an array of them."""

    def __init__(self, ids: Texts, first: int = 0) -> None:
        self._ids, self._first = ids, first
        self._searches = 0

    def of(self, ids: Iterable[str]) -> Ints:
        """The position of each id, or -1."""
        if not (wanted := list(ids)):
            return np.empty(0, np.intp)
        self._searches += 1
        find = (self._index if self._searches > _MOST_SCANS else self._scan(set(wanted))).get
        return np.array([find(each, -1) for each in wanted], dtype=np.intp)

    def _scan(self, wanted: set[str]) -> dict[str, int]:
        places = compress(count(self._first), map(wanted.__contains__, self._ids))
        return {self._ids[place - self._first]: place for place in places}

    @cached_property
    def _index(self) -> dict[str, int]:
        return dict(zip(self._ids.tolist(), count(self._first)))


@dataclass(frozen=True, eq=False)
class Catalog(Saved):
    """Items and genres in a `Dataset`'s order. An item's position is its column in a matrix."""

    ids: Texts
    names: Texts
    bounds: Ints
    """Where each kind starts, and where the last ends."""
    ancestors: Matrix
    """Items by items: 1 for each album and artist above an item."""
    genres: Matrix
    """Items by items: 1 for each given genre of an item."""
    placeholders: Mask
    """Artists such as `[unknown]`, and their albums and tracks."""
    tag_ids: Texts

    @classmethod
    def of(cls, dataset: Dataset) -> "Catalog":
        size = len(dataset.items)
        counts = dataset.items["kind"].value_counts().reindex(KINDS, fill_value=0)
        bounds = np.r_[0, counts.cumsum()]
        artists = slice(*bounds[2:4])
        above = dataset.ancestry()
        ancestors = from_entries(above["item"], above["parent"], 1, (size, size))
        in_genre = dataset.links[dataset.links["parent"] >= artists.stop]
        names = dataset.items["name"].to_numpy(dtype=object)
        placeholders = np.zeros(size, dtype=bool)
        placeholders[artists] = [is_placeholder(name) for name in names[artists]]
        return cls(
            ids=dataset.items["id"].to_numpy(dtype=object),
            names=names,
            bounds=bounds,
            ancestors=ancestors,
            genres=from_entries(in_genre["item"], in_genre["parent"], 1, (size, size)),
            placeholders=placeholders | (ancestors @ placeholders > 0),
            tag_ids=dataset.tags["id"].to_numpy(dtype=object),
        )

    def __len__(self) -> int:
        return len(self.ids)

    def span(self, kind: str) -> slice:
        """The positions of one kind."""
        number = KINDS.index(kind)
        return slice(int(self.bounds[number]), int(self.bounds[number + 1]))

    def of_kind(self, kind: str) -> Mask:
        chosen = np.zeros(len(self), dtype=bool)
        chosen[self.span(kind)] = True
        return chosen

    def kinds(self, items: Ints) -> Texts:
        return np.array(KINDS, dtype=object)[np.searchsorted(self.bounds, items, "right") - 1]

    def positions(self, kind: str, ids: Iterable[str]) -> Ints:
        """The position of each id of this kind, or -1 for an item that the model does not know."""
        if kind not in self._positions:
            span = self.span(kind)
            self._positions[kind] = Positions(self.ids[span], span.start)
        return self._positions[kind].of(ids)

    def marking(self, kind: str, ids: Iterable[str]) -> Mask:
        """Which positions hold these ids of this kind."""
        positions, marked = self.positions(kind, ids), np.zeros(len(self), dtype=bool)
        marked[positions[positions >= 0]] = True
        return marked

    def parents(self, kind: str) -> Ints:
        """The first album, or the first artist, above each item, or -1."""
        if kind not in self._parents:
            span, above = self.span(kind), self.ancestors.indices
            wanted = (above >= span.start) & (above < span.stop)
            items, first = np.unique(entry_rows(self.ancestors)[wanted], return_index=True)
            parents = np.full(len(self), -1, dtype=np.intp)
            parents[items] = above[wanted][first]
            self._parents[kind] = parents
        return self._parents[kind]

    @cached_property
    def tag_positions(self) -> Positions:
        return Positions(self.tag_ids)

    @cached_property
    def _positions(self) -> dict[str, Positions]:
        return {}

    @cached_property
    def _parents(self) -> dict[str, Ints]:
        return {}
