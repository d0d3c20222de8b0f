"""The parts that learn from who listens to what."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.blend.part import Features, Part, Scores, ratio
from tunegraph.recommender.kernels.exact import pair_products
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import (
    Matrix,
    entry_rows,
    row_sizes,
    unit_rows,
    with_values,
)
from tunegraph.recommender.scorers.als import Als
from tunegraph.recommender.scorers.popular import down_the_chart

# Of a longer history, this many items are compared one by one with each candidate.
_MOST_COMPARED = 300
_NEIGHBOUR_DAMPING = 0.15
_NEIGHBOUR_POWERS = {"wide": 1, "middle": 3, "narrow": 6}
_PAIRINGS = ("best cosine", "best chance", "cosines", "chances", "overlap")
_SHRINKAGE = 3
_BLOCK_CELLS = 500_000


class Factors(Scores):
    """ALS at two sizes, and how near a candidate lies to single items of the history."""

    def __init__(self, fine: Als, coarse: Als, share: float) -> None:
        super().__init__("als", share, fine=fine, coarse=coarse)
        self.fine, self.coarse = fine, coarse

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        local = Pairs(pairs.rows, pairs.items - self.span.start)
        features: Features = {}
        features["score"], features["cosine"] = agreement(self.fine, users, local)
        features["coarse"], features["coarse cosine"] = agreement(self.coarse, users, local)
        liked = self.community.liked(users, self.kind)
        features["nearest"], features["near"] = self._nearness(liked, local)
        if self.community.lowest_like:
            disliked = self.community.disliked(users, self.kind)
            features["near disliked"] = self._nearness(disliked, local)[1]
        return features

    def _nearness(self, history: Matrix, pairs: Pairs) -> tuple[Floats, Floats]:
        """Each candidate's greatest cosine with an item of the history, and a soft form of that."""
        factors, norms = self.fine.item_factors, np.maximum(self.fine.item_norms, 1e-12)
        nearest, near = np.zeros((2, len(pairs)), np.float32)
        for place, entries in _user_by_user(history, pairs):
            own, asked = history.indices[entries], pairs.items[place]
            cosines = (factors[own] / norms[own, None]) @ factors[asked].T / norms[asked]
            squares = np.square(np.maximum(cosines, 0))
            nearest[place], near[place] = cosines.max(axis=0), np.square(squares).sum(axis=0)
        return nearest, near**0.25


def _user_by_user(history: Matrix, pairs: Pairs) -> Iterator[tuple[slice, slice]]:
    """For each user with both, the place of their pairs and of their entries in the history."""
    bounds, starts = pairs.bounds(history.shape[0]), history.indptr
    for row in np.flatnonzero((np.diff(bounds) > 0) & (row_sizes(history) > 0)):
        # The catalogue's order is a hash, so its first items are a fair sample.
        stop = min(starts[row + 1], starts[row] + _MOST_COMPARED)
        yield slice(bounds[row], bounds[row + 1]), slice(starts[row], stop)


def agreement(als: Als, users: Histories, local: Pairs) -> tuple[Floats, Floats]:
    """The dot product and the cosine of each pair's factors. Items count from the kind's first."""
    tastes = np.nan_to_num(als.fold_in(users))
    products = pair_products(tastes, als.item_factors, local)
    lengths = np.linalg.norm(tastes, axis=1)[local.rows] * als.item_norms[local.items]
    return products, ratio(products, lengths)


class Neighbours(Part):
    """How far an item is liked by similar members, and by listeners of the user's items."""

    holds_member_rows: ClassVar[bool] = True

    def __init__(self) -> None:
        super().__init__("neighbours")

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        self.fans = community.strengths(community.histories, kind).T.tocsr()
        self.scales = np.maximum(row_sizes(self.fans), 1) ** np.float32(-_NEIGHBOUR_DAMPING)
        self.directions = self._directions(community.histories).T.tocsr()

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        items = pairs.items - self.span.start
        shares = np.empty((len(_NEIGHBOUR_POWERS), len(pairs)), np.float32)
        directions = self._directions(users)
        size = max(1, _BLOCK_CELLS // (len(self.community) + 1) // len(_NEIGHBOUR_POWERS))
        for rows, place, block in pairs.in_blocks(len(users), size):
            cosines = (directions[rows] @ self.directions).toarray()
            members = users.members[rows]
            cosines[members >= 0, members[members >= 0]] = 0
            weights = np.concatenate([cosines**power for power in _NEIGHBOUR_POWERS.values()])
            weights = ratio(weights, weights.sum(axis=1, keepdims=True))
            asked, column = np.unique(items[place], return_inverse=True)
            sums = (self.fans[asked] @ weights.T).reshape(len(asked), len(shares), len(cosines))
            shares[:, place] = sums[column, :, block.rows].T
        overall = row_sizes(self.fans)[items] / np.float32(max(1, len(self.community)))
        features = dict(zip(_NEIGHBOUR_POWERS, shares, strict=True))
        features |= {f"{name} lift": ratio(each, overall) for name, each in features.items()}
        return features | self._pairings(users, Pairs(pairs.rows, items))

    def _pairings(self, users: Histories, pairs: Pairs) -> Features:
        """How often the listeners of single items of the history also like the candidate."""
        liked, fans = self.community.strengths(users, self.kind), with_values(self.fans, 1)
        sizes = row_sizes(fans).astype(np.float32)
        columns = np.zeros((len(_PAIRINGS), len(pairs)), np.float32)
        for place, entries in _user_by_user(liked, pairs):
            own, asked = liked.indices[entries], pairs.items[place]
            shared = fans[asked] @ fans[own].T.toarray()
            cosines = shared * liked.data[entries] / np.sqrt(sizes[own] + _SHRINKAGE)
            cosines /= np.sqrt(sizes[asked, None] + _SHRINKAGE)
            chances = shared / (sizes[own] + _SHRINKAGE)
            columns[:, place] = (
                *(each.max(axis=1) for each in (cosines, chances)),
                *(np.linalg.norm(each, axis=1) for each in (cosines, chances)),
                (shared > 0).mean(axis=1),
            )
        return dict(zip(_PAIRINGS, columns, strict=True))

    def _directions(self, users: Histories) -> Matrix:
        liked = self.community.strengths(users, self.kind)
        return unit_rows(with_values(liked, liked.data * self.scales[liked.indices]))


class Popularity(Part):
    """How many listen to an item, how much they like it, and what sort of listeners they are."""

    def __init__(self) -> None:
        super().__init__("popularity")

    def fit(self, community: Community, kind: str) -> None:
        super().fit(community, kind)
        ratings, listeners = community.histories.ratings[:, self.span], self._listeners
        fans = with_values(ratings, 1).T
        habits = _habits(community, community.histories, kind)
        # On Spark the histories are a sample, with fewer fans than there are listeners.
        counts, active = row_sizes(fans.tocsr()), row_sizes(ratings) > 0
        usual_rating = ratings.data.mean() if ratings.nnz else 0
        self.columns: Features = {
            "listeners": np.log(np.maximum(listeners, 1)),
            "unheard": listeners == 0,
            "rating": (ratings.sum(axis=0) + 2 * usual_rating) / (counts + 2),
        }
        for habit in ("mainstream", "items"):
            total, usual = fans @ habits[habit], habits[habit].sum() / max(1, active.sum())
            self.columns[f"listeners' {habit}"] = (total + usual) / (counts + 1)
        if "tags" in community.has:
            taggers = with_values(community.histories.tagged[:, self.span], 1)
            self.columns["taggers"] = np.log1p(taggers.sum(axis=0))
            self.columns["taggers a listener"] = (taggers.sum(axis=0) + 0.5) / (listeners + 2)
        self.columns = {name: each.astype(np.float32) for name, each in self.columns.items()}
        self.chart = np.argsort(-listeners, stable=True) + self.span.start

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        items = pairs.items - self.span.start
        return {name: column[items] for name, column in self.columns.items()}

    def most_played(self, users: Histories, n: int, allowed: Mask) -> Pairs:
        """For each user, the `n` most played of the allowed items that are new to the user."""
        return down_the_chart(self.chart, users, n, allowed, self.community.catalog)

    @property
    def _listeners(self) -> Floats:
        return self.community.listeners[self.span].astype(np.float32)


class Habits(Part):
    """What sort of listener the user is, which decides how far the other parts can be trusted."""

    def __init__(self) -> None:
        super().__init__("habits")

    def features(self, users: Histories, pairs: Pairs, graph: Reader) -> Features:
        habits = _habits(self.community, users, self.kind)
        return {name: habit[pairs.rows] for name, habit in habits.items()}


def _habits(community: Community, users: Histories, kind: str) -> Features:
    heard = users.ratings[:, community.catalog.span(kind)]
    rows, sizes = entry_rows(heard), row_sizes(heard).astype(np.float32)
    listeners = community.listeners[community.catalog.span(kind)][heard.indices]
    others = np.maximum(listeners - (users.members >= 0)[rows], 0)
    fame = np.log1p(others)

    def mean(values: Floats | Mask) -> Floats:
        return ratio(np.bincount(rows, values, len(users)), sizes)

    mainstream = mean(fame)
    habits = {
        "items": np.log1p(sizes),
        "mainstream": mainstream,
        "range": np.sqrt(np.maximum(mean(fame**2) - mainstream**2, 0)),
        "finds": mean(others == 0),
        "rarities": mean(others <= 3),
    }
    if "friendships" in community.has:
        habits["friends"] = np.log1p(users.friend_counts, dtype=np.float32)
    if "tags" in community.has:
        habits["tagged"] = np.log1p(row_sizes(users.tagged), dtype=np.float32)
    return habits
