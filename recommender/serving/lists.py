"""From users to their lists: score, apply the list rules, name, and give reasons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Ints, Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.blend.part import Features
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Ranking
from tunegraph.recommender.scorers.base import Scorer
from tunegraph.recommender.scorers.blend import Blend
from tunegraph.recommender.serving import list_rules
from tunegraph.recommender.serving.naming import Naming
from tunegraph.recommender.serving.options import ListOptions
from tunegraph.recommender.serving.reasons import Reasoner, family_of

_LEAST_POOL = 120
_POOL_A_PLACE = 6
_WIDENING = 4


@dataclass(frozen=True, eq=False)
class Lister:
    """Makes lists from one model, under one set of options."""

    scorer: Scorer
    graph: Reader
    options: ListOptions
    reasoner: Reasoner | None = None
    seeds: Ints | None = None
    """What a guest named, to which the blend's list is kept close."""

    def lists(self, users: Histories, stated: Histories | None = None) -> pd.DataFrame:
        """A row for each recommendation. Reasons speak of `stated`, where `users` adds to that."""
        ranking, features = self._ranking(users)
        table = {"user": users.ids[ranking.pairs.rows], **self._naming.columns(ranking)}
        if self.reasoner:
            effects = None
            if isinstance(self.scorer, Blend) and len(ranking.pairs):
                effects = self.scorer.effects(features, family_of)
            reasons = self.reasoner.reasons(stated or users, ranking.pairs, effects)
            table["reasons"] = pd.Series(reasons, dtype=object)
        return pd.DataFrame(table)

    def _ranking(self, users: Histories) -> tuple[Ranking, Features]:
        """Score a pool, and a wider one for as long as the rules leave a list short."""
        n = pool = min(self.options.n, len(self.scorer.community.catalog))
        if self.options.adventure or self.options.per_artist or self.seeds is not None:
            pool = max(_LEAST_POOL, _POOL_A_PLACE * n)
        while True:
            scored, features = self._scored(users, pool)
            listed = self._ruled(scored, users)
            lengths = (np.diff(each.pairs.bounds(len(users))) for each in (listed, scored))
            if not ((next(lengths) < n) & (next(lengths) == pool)).any():
                break
            pool *= _WIDENING
        order = np.argsort(scored.pairs.keys) if features else np.empty(0, np.intp)
        places = order[np.searchsorted(scored.pairs.keys[order], listed.pairs.keys[: len(order)])]
        return listed, {name: values[places] for name, values in features.items()}

    def _scored(self, users: Histories, pool: int) -> tuple[Ranking, Features]:
        if self.reasoner and isinstance(self.scorer, Blend):
            return self.scorer.weigh(users, pool, self._allowed, self.graph)
        return self.scorer.top(users, pool, self._allowed, self.graph), {}

    def _ruled(self, ranking: Ranking, users: Histories) -> Ranking:
        options, community = self.options, self.scorer.community
        ranking = list_rules.without_namesakes(ranking, users, community.catalog)
        ranking = self._naming.existing(ranking)
        if self.seeds is not None and isinstance(self.scorer, Blend):
            ranking = list_rules.in_keeping(ranking, self.seeds, community)
        if options.adventure:
            ranking = list_rules.adventurous(ranking, users, community, options.adventure)
        if options.per_artist:
            ranking = list_rules.capped(ranking, community.catalog, options.per_artist)
        return list_rules.first(ranking, options.n)

    @cached_property
    def _allowed(self) -> Mask:
        return self.options.allowed(self.graph, self.scorer.community.catalog, self.scorer.kind)

    @cached_property
    def _naming(self) -> Naming:
        return Naming(self.graph, self.scorer.community.catalog, self.scorer.kind)
