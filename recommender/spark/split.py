"""Training data of which the driver holds a sample, and the executors the whole."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from pyspark.sql import DataFrame

from tunegraph.graph.database import Database
from tunegraph.graph.home import Home
from tunegraph.graph.progress import step
from tunegraph.graph.writes.derive import refresh
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.als import Als
from tunegraph.recommender.scorers.als_explicit import AlsExplicit
from tunegraph.recommender.serving.models import graph_size
from tunegraph.recommender.spark import mllib
from tunegraph.recommender.spark.reading import RATINGS, RangeReader
from tunegraph.recommender.spark.tasks import Executors
from tunegraph.recommender.split import Split

MOST_SAMPLED_USERS = 20_000
MOST_SAMPLED_INTERACTIONS = 2_000_000


@dataclass(frozen=True, eq=False)
class _Ratings:
    """Every user's ratings, kept on the executors."""

    executors: Executors
    reader: Any
    """A broadcast `RangeReader`."""
    user_count: int
    kept: ExitStack

    @cached_property
    def whole(self) -> DataFrame:
        return self._read(self.user_count, Pairs.union([]))

    def without(self, hidden: Pairs) -> DataFrame:
        """Only the sample, which comes first, holds out pairs, so the rest is not read again."""
        if not len(hidden):
            return self.whole
        end = int(hidden.rows.max()) + 1
        return self._read(end, hidden).union(self.whole.where(self.whole["user"] >= end))

    def _read(self, count: int, hidden: Pairs) -> DataFrame:
        reader = self.reader
        ratings = self.executors.over_users(
            count, lambda graph, users: reader.value.ratings(graph, users, hidden), RATINGS
        )
        self.kept.callback(ratings.unpersist)
        return ratings.persist()


@dataclass(frozen=True, eq=False)
class SparkSplit(Split):
    """Its `dataset` has every node, but the listens and ratings of only the first users."""

    everyones: _Ratings = field(kw_only=True)

    @classmethod
    @contextmanager
    def opened(cls, executors: Executors, database: Database, home: Home) -> Iterator["SparkSplit"]:
        """The graph as it is now. The executors let go of it when the block ends."""
        with ExitStack() as kept:
            with home.lock("write", "a change to the graph"), step("Reading the graph"):
                refresh(database, home)
                reader = RangeReader.of(database)
                count = len(reader.outline.users)
                # Users stand in the order of a hash, so the first are a fair sample.
                sample = reader.interactions(database, slice(0, _sample_size(database, count)))
                shared = executors.broadcast(reader.for_executors())
                kept.callback(shared.destroy)
                ratings = _Ratings(executors, shared, count, kept)
                ratings.whole.count()  # Spark is lazy, and the lock is held only now.
            yield cls(database, home, sample, reader.catalog, everyones=ratings)

    @cached_property
    def ratings(self) -> DataFrame:
        return self.everyones.without(self.hidden)

    @cached_property
    def community(self) -> Community:
        """The sample's histories with everybody's listeners. ALS is fitted on everybody too."""
        listeners = mllib.column_counts(self.ratings, len(self.catalog))
        community = replace(
            Community.of(self.dataset, self.catalog, self.parent), listeners=listeners
        )
        community.fitters[Als] = partial(mllib.fit_implicit, self.ratings)
        community.fitters[AlsExplicit] = partial(mllib.fit_explicit, self.ratings)
        return community


def _sample_size(database: Database, users: int) -> int:
    share = MOST_SAMPLED_INTERACTIONS / max(1, graph_size(database)["interactions"])
    return min(users, MOST_SAMPLED_USERS, int(share * users) + 1)
