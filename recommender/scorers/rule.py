"""The base classes of the methods that are written in Cypher.

A rule's query takes `$label` and `$requests`, a list of `{user, items}`. It returns a row a user:
`user`, a list `items`, and lists of the same length, of which `score` is the rule's score.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from typing import Any

import neo4j
import numpy as np

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.database import Database, Reader
from tunegraph.graph.kinds import LABELS
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs, Ranking
from tunegraph.recommender.matrices.sparse import row_sizes
from tunegraph.recommender.scorers.base import Scorer

_USERS_A_QUERY = 100
_MOST_THREADS = 8
_FIRST_LIMIT = 1_000
_NO_LIMIT = 2**31 - 1


@dataclass(eq=False)
class Rule(Scorer):
    """A scorer whose scores come from a Cypher file. Each setting is a parameter of the query."""

    _query: str

    def parameters(self, users: Histories) -> dict[str, Any]:
        """The query's parameters for a batch of users, apart from the requests."""
        settings = {f.name.lstrip("_"): getattr(self, f.name) for f in fields(self)}
        return settings | {"label": LABELS[self.kind], "limit": _NO_LIMIT}

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        return self.columns(["score"], users, pairs, graph)["score"]

    def columns(
        self, names: Sequence[str], users: Histories, pairs: Pairs, graph: Reader
    ) -> dict[str, Floats]:
        """These columns of the query for each pair, with NaN for a pair that it leaves out."""
        values = np.full((len(names), len(pairs)), np.nan, np.float32)
        bounds = pairs.bounds(len(users))
        wanted = self.community.catalog.ids[pairs.items].tolist()

        def fill(rows: Ints) -> None:
            items = [list(dict.fromkeys(wanted[bounds[row] : bounds[row + 1]])) for row in rows]
            for row, record in self._ask(users, rows, items, graph):
                place_of = {item: place for place, item in enumerate(record["items"])}
                asked = slice(bounds[row], bounds[row + 1])
                # The last place holds NaN, for the items that the query did not return.
                answers = [[*self.column(record, name), np.nan] for name in names]
                places = [place_of.get(item, -1) for item in wanted[asked]]
                values[:, asked] = np.array(answers, np.float32)[:, places]

        _for_each(fill, list(_batches(users, np.diff(bounds) > 0)), graph)
        return dict(zip(names, values, strict=True))

    def column(self, record: neo4j.Record, name: str) -> Iterable[float | None]:
        """One value for each item of a user's row."""
        values: list[float] = record[name]
        return values

    def _ask(
        self,
        users: Histories,
        rows: Ints,
        items: Sequence[list[str] | None],
        graph: Reader,
        **overrides: Any,
    ) -> Iterator[tuple[int, neo4j.Record]]:
        """Run the query for one batch, and yield each answer with its user's row."""
        batch = users if len(rows) == len(users) else users[rows]
        ids = batch.ids.tolist()
        requests = [{"user": user, "items": some} for user, some in zip(ids, items, strict=True)]
        row_of = dict(zip(ids, rows.tolist(), strict=True))
        parameters = self.parameters(batch) | overrides
        for record in graph.read(self._query, requests=requests, **parameters):
            yield row_of[record["user"]], record


@dataclass(eq=False)
class WalkingRule(Rule):
    """A rule that finds its own candidates, and says yes to all that it reaches.

    Where a request's `items` is null, its query returns the best `$limit` items, best first.
    """

    @property
    def yes_above(self) -> float:
        return 0.0

    def top(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> Ranking:
        best: dict[int, Ranking] = {}
        known = row_sizes(users.ratings)

        def fill(rows: Ints) -> None:
            # Most lists are settled by the head of a walk. The others get the whole of it.
            for limit in (_FIRST_LIMIT + n + int(known[rows].max()), _NO_LIMIT):
                found, was_cut = self._walk(users, rows, limit, allowed, n, graph)
                best.update(found)
                rows = np.array([row for row in was_cut if len(found[row].pairs) < n])
                if not len(rows):
                    break

        _for_each(fill, list(_batches(users, np.ones(len(users), dtype=bool))), graph)
        return Ranking.stacked(sorted(best.items()))

    def _walk(
        self, users: Histories, rows: Ints, limit: int, allowed: Mask, n: int, graph: Reader
    ) -> tuple[dict[int, Ranking], list[int]]:
        """The best eligible items of each row, and the rows whose walks reached the limit."""
        catalog = self.community.catalog
        found, was_cut = {}, []
        for row, record in self._ask(users, rows, [None] * len(rows), graph, limit=limit):
            items = catalog.positions(self.kind, record["items"])
            scores = np.array(record["score"], np.float32)
            keep = items >= 0
            if len(items) == limit:
                # Neo4j chose among the items tied at the limit, so none of them counts.
                keep &= scores > scores.min()
                was_cut.append(row)
            pairs = Pairs(np.zeros(len(items), np.intp), items)
            keep &= self.eligible(users[row : row + 1], pairs, allowed)
            found[row] = Ranking.of(pairs[keep], scores[keep], n)
        return found, was_cut


def _batches(users: Histories, chosen: Mask) -> Iterator[Ints]:
    """The chosen rows, less the guests, in batches in which no user comes twice."""
    batch: dict[str, int] = {}
    for row in np.flatnonzero(chosen).tolist():
        user = users.ids[row]
        if user in batch or len(batch) == _USERS_A_QUERY:
            yield np.array(list(batch.values()))
            batch = {}
        if user is not None:
            batch[user] = row
    if batch:
        yield np.array(list(batch.values()))


def _for_each(work: Callable[[Ints], None], batches: list[Ints], graph: Reader) -> None:
    """Work on every batch. The live graph answers several at once; a transaction, one at a time."""
    if len(batches) < 2 or not isinstance(graph, Database):
        for batch in batches:
            work(batch)
        return
    pool = ThreadPoolExecutor(min(_MOST_THREADS, (os.cpu_count() or 1) + 1))
    try:
        list(pool.map(work, batches))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
