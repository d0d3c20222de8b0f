"""Training data with some pairs held out, both as matrices and as a graph."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import neo4j
import pandas as pd

from tunegraph.graph.database import Database, Reader
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.extract import extract
from tunegraph.graph.heldout import held_out
from tunegraph.graph.home import Home
from tunegraph.graph.writes.derive import refresh
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.pairs import Pairs


@dataclass(frozen=True, eq=False)
class Split:
    """The data set less the held-out pairs. Users and items keep their positions."""

    database: Database
    home: Home
    dataset: Dataset
    catalog: Catalog
    hidden: Pairs = field(default_factory=lambda: Pairs.union([]))
    parent: Community | None = None

    @classmethod
    def whole(cls, database: Database, home: Home, *, times: bool = False) -> "Split":
        """The graph as it is now, with nothing held out."""
        with home.lock("write", "a change to the graph"):
            dataset = extract(database, times=times)
            refresh(database, home, dataset)
        return cls(database, home, dataset, Catalog.of(dataset))

    @cached_property
    def community(self) -> Community:
        return Community.of(self.dataset, self.catalog, self.parent)

    def without(self, pairs: Pairs) -> "Split":
        """Hold out these pairs of a member and an item as well."""
        return replace(
            self,
            dataset=self.dataset.without(pairs.rows, pairs.items),
            hidden=Pairs.union([self.hidden, pairs]),
        )

    def fold(self, pairs: Pairs) -> "Split":
        """`without`, for learning something that will be applied to this split."""
        return replace(self.without(pairs), parent=self.community)

    @contextmanager
    def graph(self) -> Iterator[Reader]:
        """The graph without the held-out pairs.

        The transaction that hides them opens at the first query, so Python methods pay nothing.
        Writers wait until it ends: fit before, and open one at a time.
        """
        if not len(self.hidden):
            yield self.database
            return
        with ExitStack() as transaction:
            yield _OpenedOnDemand(self, transaction)


@dataclass
class _OpenedOnDemand:
    split: Split
    transaction: ExitStack

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self._reader.read(query, **parameters)

    @cached_property
    def _reader(self) -> Reader:
        split, hidden = self.split, self.split.hidden
        pairs = pd.DataFrame(
            {
                "user": split.dataset.users["id"].array.take(hidden.rows),
                "kind": split.catalog.kinds(hidden.items),
                "item": split.catalog.ids[hidden.items],
            }
        )
        return self.transaction.enter_context(held_out(split.database, split.home, pairs))
