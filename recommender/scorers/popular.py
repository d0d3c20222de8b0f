"""The items with the most listeners: the baseline, and the answer for a user with no history."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.graph.database import Reader
from tunegraph.graph.kinds import LABELS
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs, Ranking
from tunegraph.recommender.matrices.sparse import look_up, row_sizes
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.tunable import Tunable

# The chart is from training, so a list also considers the items that may have climbed since.
_CLIMBERS = 50


@dataclass(eq=False)
class Popular(Tunable):
    """Counts an item's listeners in the graph. It is the same for every user, guests included."""

    choices: ClassVar[dict[str, tuple[float, ...]]] = {
        "top_items": (10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000)
    }

    top_items: int = 50
    """How many places of the chart get a yes. Items tied for the last place all get one."""

    def __post_init__(self) -> None:
        require_at_least(1, self, "top_items")

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        vars(self).pop("_chart", None)

    def forget(self, remaining: Community) -> None:
        self.fit(remaining, self.kind)

    @property
    def yes_above(self) -> float:
        head = self.community.listeners[self._chart[: self.top_items]]
        return float(head.min()) - 1 if len(head) else 0.0

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        items, places = np.unique(pairs.items, return_inverse=True)
        ids = self.community.catalog.ids[items].tolist()
        (record,) = graph.read("rules/popular", items=ids, label=LABELS[self.kind])
        listeners = dict(zip(record["items"], record["score"], strict=True))
        return np.array([listeners.get(item, np.nan) for item in ids], np.float32)[places]

    def top(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> Ranking:
        pairs = down_the_chart(self._chart, users, n + _CLIMBERS, allowed, self.community.catalog)
        return Ranking.of(pairs, self.score(users, pairs, graph), n)

    @cached_property
    def _chart(self) -> Ints:
        """The items that had listeners at training, most first."""
        listeners = self.community.listeners[self.span]
        order = np.argsort(-listeners, kind="stable")[: np.count_nonzero(listeners)]
        return order + int(self.span.start)


def down_the_chart(chart: Ints, users: Histories, n: int, allowed: Mask, catalog: Catalog) -> Pairs:
    """For each user, the first `n` items of a chart that are allowed and new to the user."""
    chart, known = chart[allowed[chart]], users.known(catalog)
    depths = np.minimum(row_sizes(known).astype(np.int64) + n, len(chart))
    rows = np.repeat(np.arange(len(users)), depths)
    pairs = Pairs(rows, chart[np.arange(len(rows)) - np.searchsorted(rows, rows)])
    pairs = pairs[np.isnan(look_up(known, pairs.rows, pairs.items))]
    return pairs[pairs.places() < n]


METHODS = [Method("popular", "The items with the most listeners.", Popular(), "Cypher")]
