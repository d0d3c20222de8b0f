"""Rankings as tables, under the names that the graph has now."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tunegraph.graph.database import Reader
from tunegraph.graph.kinds import LABELS
from tunegraph.recommender.matrices.catalog import Catalog
from tunegraph.recommender.matrices.pairs import Ranking


@dataclass
class Naming:
    """Asks the graph once about each item of a kind."""

    graph: Reader
    catalog: Catalog
    kind: str
    _found: dict[str, Any] = field(default_factory=dict)

    def existing(self, ranking: Ranking) -> Ranking:
        """The ranking less the items that were deleted since training."""
        ids = self.catalog.ids[ranking.pairs.items].tolist()
        if unasked := list(set(ids).difference(self._found)):
            records = self.graph.read("serving/names", items=unasked, label=LABELS[self.kind])
            self._found |= dict.fromkeys(unasked) | {row[0]: (row[1], row[2]) for row in records}
        return ranking[np.array([self._found[item] is not None for item in ids], dtype=bool)]

    def columns(self, ranking: Ranking) -> dict[str, Any]:
        """The columns of a ranking that `existing` returned."""
        ids = self.catalog.ids[ranking.pairs.items]
        found = [self._found[item] for item in ids]
        columns: dict[str, Any] = {
            "rank": ranking.pairs.places() + 1,
            "kind": np.full(len(ids), self.kind, dtype=object),
            "id": ids,
            "name": np.array([name for name, _ in found], dtype=object),
        }
        if self.kind != "artist":
            columns["artist"] = np.array([artist for _, artist in found], dtype=object)
        return columns | {"score": ranking.scores.astype(np.float64).round(6)}
