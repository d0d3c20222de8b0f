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
_MOST_PAIRS = 250_000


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
        pool = min(self.options.n, len(self.scorer.community.catalog))
        if self.options.adventure or self.options.per_artist or self.seeds is not None:
            pool = max(_LEAST_POOL, _POOL_A_PLACE * pool)
        return self._from_pool(users, stated, pool)

    def _from_pool(self, users: Histories, stated: Histories | None, pool: int) -> pd.DataFrame:
        """Score a pool for each user, and a wider one if the rules leave a list short."""
        if len(users) > 1 and len(users) * pool > _MOST_PAIRS:
            halves = users[: len(users) // 2], users[len(users) // 2 :]
            return pd.concat(
                [self._from_pool(half, None, pool) for half in halves], ignore_index=True
            )
        scored, features = self._scored(users, pool)
        listed = self._ruled(scored, users)
        found, kept = (np.diff(each.pairs.bounds(len(users))) for each in (scored, listed))
        if ((kept < self.options.n) & (found == pool)).any():
            return self._from_pool(users, stated, pool * _WIDENING)
        table = {"user": users.ids[listed.pairs.rows], **self._naming.columns(listed)}
        if self.reasoner:
            effects = self._effects(listed, scored, features)
            reasons = self.reasoner.reasons(stated or users, listed.pairs, effects)
            table["reasons"] = pd.Series(reasons, dtype=object)
        return pd.DataFrame(table)

    def _effects(self, listed: Ranking, scored: Ranking, features: Features) -> Features | None:
        if not (isinstance(self.scorer, Blend) and len(listed.pairs)):
            return None
        order = np.argsort(scored.pairs.keys)
        places = order[np.searchsorted(scored.pairs.keys[order], listed.pairs.keys)]
        chosen = {name: values[places] for name, values in features.items()}
        return self.scorer.effects(chosen, family_of)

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
