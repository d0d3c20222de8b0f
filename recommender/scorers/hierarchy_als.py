"""`hierarchy`, with the ratings that it lacks predicted by `als-explicit`."""

from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats
from tunegraph.graph.database import Reader
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.scorers.als_explicit import AlsExplicit
from tunegraph.recommender.scorers.checks import require_at_least
from tunegraph.recommender.scorers.method import Method
from tunegraph.recommender.scorers.nearby import Shortlisting
from tunegraph.recommender.scorers.taxonomy import BELOW_ARTISTS, Hierarchy

_LEVELS = ("album", "artist")


@dataclass(eq=False)
class HierarchyAls(Shortlisting):
    factors: int = 10
    regularisation: float | None = None
    iterations: int = 10
    seed: int = 0
    shortlist: int = 300

    def __post_init__(self) -> None:
        require_at_least(1, self, "shortlist")
        self.given = Hierarchy()
        self.predicted = AlsExplicit(
            factors=self.factors,
            regularisation=self.regularisation,
            iterations=self.iterations,
            seed=self.seed,
        )

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        self.given.fit(community, kind)
        self.predicted.fit(community, kind)

    def forget(self, remaining: Community) -> None:
        super().forget(remaining)
        self.given.forget(remaining)
        self.predicted.forget(remaining)

    def score(self, users: Histories, pairs: Pairs, graph: Reader) -> Floats:
        given = self.given.parts(users, pairs, graph)
        ratings = np.array([given[level] for level in _LEVELS])
        parents = np.array([self.community.catalog.parents(k)[pairs.items] for k in _LEVELS])
        # Transposed, so that the gaps come in the order of their rows.
        places, levels = np.nonzero((np.isnan(ratings) & (parents >= 0)).T)
        gaps = Pairs(pairs.rows[places], parents[levels, places])
        ratings[levels, places] = self.predicted.score(users, gaps, graph)
        scores: Floats = np.nan_to_num(ratings).mean(axis=0)
        is_guest = np.array([user is None for user in users.ids], dtype=bool)
        scores[is_guest[pairs.rows]] = np.nan
        return scores

    def nearness(self, users: Histories) -> Floats:
        catalog = self.community.catalog
        above = slice(catalog.span("album").start, catalog.span("artist").stop)
        ratings = self.predicted.model.predict_all(self.predicted.fold_in(users), above)
        ratings[:, self.predicted.unrated[above]] = 0
        given = users.ratings[:, above].tocoo()
        ratings[given.row, given.col] = given.data
        nearness: Floats = ratings @ catalog.ancestors[self.span, above].T
        return nearness


METHODS = [
    Method(
        "hierarchy-als",
        "As hierarchy, with als-explicit filling in unrated albums and artists.",
        HierarchyAls(),
        "Cypher and Python",
        needs=("albums or artists",),
        kinds=BELOW_ARTISTS,
    )
]
