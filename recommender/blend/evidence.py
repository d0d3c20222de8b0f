"""The parts together: choosing candidates, and gathering what is known of them."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.blend.listening import Popularity
from tunegraph.recommender.blend.part import Features, Part
from tunegraph.recommender.kernels.blas import serial_blas
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.saved import Saved


@dataclass(frozen=True, eq=False)
class Evidence(Saved):
    parts: list[Part]
    popularity: Popularity
    """It fills a list that the parts leave short, whether or not it is one of them."""

    def fit(self, community: Community, kind: str) -> None:
        for part in self._each_once:
            part.fit(community, kind)

    def forget(self, remaining: Community) -> None:
        for part in self._each_once:
            part.forget(remaining)

    def candidates(self, users: Histories, width: int, allowed: Mask, graph: Reader) -> Pairs:
        """At least `width` allowed and unknown items for each user, where there are so many."""
        # Cypher comes last, so that a held-out transaction opens as late as it can.
        parts = sorted(self.parts, key=lambda part: part.in_graph)
        proposed = Pairs.union([part.propose(users, width, allowed, graph) for part in parts])
        short = np.flatnonzero(np.diff(proposed.bounds(len(users))) < width)
        if not len(short):
            return proposed
        popular = self.popularity.most_played(users[short], width, allowed)
        return Pairs.union([proposed, Pairs(short[popular.rows], popular.items)])

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        """Every part's features. Python works on its own while this thread waits for Cypher."""

        def of(part: Part) -> Features:
            return {
                f"{part.name}: {name}": values.astype(np.float32, copy=False)
                for name, values in part.features(users, pairs, graph).items()
            }

        with serial_blas:
            pool = ThreadPoolExecutor(1)
            try:
                computed = pool.map(of, [part for part in self.parts if not part.in_graph])
                queried = [of(part) for part in self.parts if part.in_graph]
                return {
                    name: values for each in (*computed, *queried) for name, values in each.items()
                }
            finally:
                pool.shutdown(cancel_futures=True)  # So that Ctrl-C waits for one part at most.

    @property
    def _each_once(self) -> list[Part]:
        return list(dict.fromkeys([*self.parts, self.popularity]))
