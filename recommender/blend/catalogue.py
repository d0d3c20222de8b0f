"""The parts that go by what an item is, and so can speak for one that nobody has played."""

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.blend.listening import agreement
from tunegraph.recommender.blend.part import Features, Part, ratio
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.descriptions import tag_profiles
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import (
    Matrix,
    column_sizes,
    entry_rows,
    from_entries,
    look_up,
    row_sizes,
    unit_rows,
    where,
    with_values,
)
from tunegraph.recommender.scorers.als import Als
from tunegraph.recommender.scorers.base import best_of_blocks

_BLOCK_CELLS = 2_000_000
_UNHEARD_SHARE = 0.1
# Against one liked track, what a taste for an artist that is merely predicted counts for.
_PREDICTED_TASTE = 0.5


class Siblings(Part):
    """What the user and the community have played of an item's album, or of its artist."""

    def __init__(self, level: str, als: Als | None) -> None:
        super().__init__(level)
        self.als = als

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        catalog, level = community.catalog, community.catalog.span(self.name)
        parents = catalog.parents(self.name)[self.span]
        self.has_parent = parents >= 0
        self.parents = np.where(self.has_parent, parents - level.start, 0)
        linked = np.flatnonzero(self.has_parent)
        shape = len(parents), level.stop - level.start
        self.up = from_entries(linked, self.parents[linked], 1, shape)
        self.listeners = np.maximum(community.listeners[self.span], 1).astype(np.float32)
        self.plays = self.listeners @ self.up
        self.sizes = column_sizes(self.up)
        heard = with_values(community.histories.ratings[:, self.span], 1)
        self.fans = np.maximum(column_sizes(heard @ self.up), 1).astype(np.float32)
        if self.als:
            self.als.fit(community, self.name)

    def forget(self, remaining: Community) -> None:
        super().forget(remaining)
        if self.als:
            self.als.forget(remaining)

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        items = pairs.items - self.span.start
        parents, listeners = self.parents[items], self.listeners[items]
        strengths = self.community.strengths(users, self.kind)
        liked = with_values(strengths, 1)

        def total(history: Matrix) -> Floats:
            sums = (history @ self.up).sorted_indices()
            return np.nan_to_num(look_up(sums, pairs.rows, parents))

        count, heard_plays = total(liked), total(with_values(liked, self.listeners[liked.indices]))
        # Of the plays that go to what the user has yet to hear there, the share of this item.
        share = listeners / np.maximum(self.plays[parents] - heard_plays, listeners)
        features = {
            "liked": count,
            "how much": ratio(total(strengths), count),
            "user's variety": ratio(row_sizes(liked @ self.up), row_sizes(liked))[pairs.rows],
            "share": np.log(share),
            "expected": count * share,
            "fame of liked": np.log1p(heard_plays) - np.log1p(count),
            "listeners": np.log(self.fans[parents]),
            "reach": np.log(listeners / self.fans[parents]),
            "depth": self.plays[parents] / self.fans[parents],
            "size": np.log1p(self.sizes[parents]),
        }
        if self.community.lowest_like:
            disliked = self.community.disliked(users, self.kind)
            features["disliked"] = total(with_values(disliked, 1))
        if self.als:
            above = Pairs(pairs.rows, parents)
            features["als"], features["als cosine"] = agreement(self.als, users, above)
        linked = self.has_parent[items]
        return {name: np.where(linked, each, np.nan) for name, each in features.items()}

    def propose(self, users: Histories, width: int, allowed: Mask, graph: Reader) -> Pairs:
        prominence = self.has_parent * self.listeners / np.sqrt(self.plays[self.parents] + 3)

        def promise(block: Histories) -> Floats:
            liked = self.community.likes(block, self.kind) @ self.up
            liked = liked.maximum(self.community.likes(block, self.name))
            affinity = with_values(liked, liked.data**0.7).toarray()
            if self.als:
                predicted = np.nan_to_num(self.als.score_all(block))
                affinity += _PREDICTED_TASTE * np.square(np.maximum(predicted, 0))
            affinity[affinity <= 0] = np.nan
            return np.where(self.has_parent, affinity[:, self.parents] * prominence, np.nan)

        return best_of_blocks(promise, users, width // 2, allowed, self.community, self.kind).pairs


class Descriptions(Part):
    """How well an item's tags and genres fit those of the user's favourites."""

    def __init__(self) -> None:
        super().__init__("tags and genres")

    @property
    def descriptions(self) -> Matrix:
        return self.community.descriptions

    def _tastes(self, users: Histories) -> Matrix:
        return unit_rows(self.community.strengths(users) @ self.descriptions)

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        profiles = {"taste": self._tastes(users)}
        if "tags" in self.community.has:
            profiles["own tags"] = tag_profiles(users, self.descriptions)
        features: Features = {name: np.empty(len(pairs), np.float32) for name in profiles}
        size = max(1, _BLOCK_CELLS // self.descriptions.shape[1])
        for rows, place, block in pairs.in_blocks(len(users), size):
            asked, column = np.unique(block.items, return_inverse=True)
            described = self.descriptions[asked]
            for name, profile in profiles.items():
                features[name][place] = (described @ profile[rows].toarray().T)[column, block.rows]
        return features

    def propose(self, users: Histories, width: int, allowed: Mask, graph: Reader) -> Pairs:
        """Only items that nobody has played, since listening is the better guide to the rest."""
        unheard = allowed & (self.community.listeners == 0)
        if not unheard[self.span].any():
            return Pairs.union([])
        described = self.descriptions[self.span]
        described = where(described, unheard[self.span][entry_rows(described)])

        def fit(block: Histories) -> Floats:
            cosines = (described @ self._tastes(block).toarray().T).T
            return np.where(cosines > 0, cosines, np.nan)

        n = max(1, int(_UNHEARD_SHARE * width))
        return best_of_blocks(fit, users, n, unheard, self.community, self.kind).pairs
