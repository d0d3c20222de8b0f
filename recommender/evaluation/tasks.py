"""The questions of each task: which pairs are held out, and which are asked."""

from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats, Ints, Mask
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.pairs import Pairs
from tunegraph.recommender.matrices.sparse import Matrix, entry_rows, look_up, row_sizes
from tunegraph.recommender.scorers.base import Task

HELD_OUT_SHARE = 0.2
PICKS = 3
"""How many of a user's six `pick-three` items are loved, and how many are picked."""

_HIGH_RATING = 80
FEWEST_LISTENERS = 3
_REDRAWS = 12


@dataclass(frozen=True)
class Questions:
    """One draw of a task. Rows are those of the community's members."""

    hidden: Pairs
    """What to hold out."""
    pairs: Pairs
    """What is asked, by row and then by item, so that the order never carries the label."""
    labels: Mask
    """The right answers. In `top-n`, where the hidden pairs are asked, a dislike is false."""

    @property
    def users(self) -> Ints:
        """The rows that have a question."""
        return np.unique(self.pairs.rows)

    @property
    def positives(self) -> Pairs:
        return self.pairs[self.labels]


def draw(
    task: Task,
    community: Community,
    kind: str,
    rng: np.random.Generator,
    *,
    users: Ints | None = None,
) -> Questions:
    """Hold out at random, for these member rows or for all."""
    own = own_pairs(community, kind, users)
    if task != "pick-three":
        return ask(task, community, kind, own[fifth_of_each(own, rng.random(len(own)))], rng)
    loved = own[askable(task, community, kind, own)]
    loved = loved[row_totals(loved) > PICKS]
    return ask(task, community, kind, loved[places_by(loved, rng.random(len(loved))) < PICKS], rng)


def ask(
    task: Task, community: Community, kind: str, hidden: Pairs, rng: np.random.Generator
) -> Questions:
    """The questions about pairs that are already chosen to be held out, and in order."""
    wanted = askable(task, community, kind, hidden)
    if task == "top-n":
        return Questions(hidden, hidden, wanted)
    positives = hidden[wanted]
    if task == "pick-three":
        positives = positives[places_by(positives, rng.random(len(positives))) < PICKS]
    negatives = Pairs(positives.rows, draw_negatives(task, community, kind, positives.rows, rng))
    matched = negatives.items >= 0
    if task == "pick-three":
        matched = np.bincount(positives.rows, matched)[positives.rows] == PICKS
    positives = positives[matched]
    pairs = Pairs.union([positives, negatives[matched]])
    return Questions(hidden, pairs, np.isin(pairs.keys, positives.keys))


def own_pairs(community: Community, kind: str, users: Ints | None = None) -> Pairs:
    """Every item of the kind that these members, or all, have heard or rated."""
    ratings, span = community.histories.ratings, community.catalog.span(kind)
    rows = np.arange(len(community)) if users is None else np.unique(users)
    own = (ratings if users is None else ratings[rows])[:, span].sorted_indices()
    return Pairs(np.repeat(rows, row_sizes(own)), own.indices.astype(np.intp) + span.start)


def fifth_of_each(pairs: Pairs, order: Floats) -> Mask:
    """The fifth of each row's pairs, to the nearest whole number, that is lowest in `order`."""
    fifth: Mask = places_by(pairs, order) < np.rint(HELD_OUT_SHARE * row_totals(pairs))
    return fifth


def askable(task: Task, community: Community, kind: str, pairs: Pairs) -> Mask:
    """Which of the members' own pairs may be positives of the task."""
    span, histories = community.catalog.span(kind), community.histories
    ratings = values_at(histories.ratings, pairs)
    own: Mask = (pairs.items >= span.start) & (pairs.items < span.stop) & ~np.isnan(ratings)
    if task == "will-listen":
        return own
    if task == "top-n":
        return own & ~are_dislikes(community, pairs)
    played = ~np.isnan(values_at(histories.unrated_plays, pairs))
    listened_to: Mask = community.listeners[pairs.items] >= FEWEST_LISTENERS
    return own & listened_to & _is_high(ratings, played)


def are_dislikes(community: Community, pairs: Pairs) -> Mask:
    """Which pairs of a member and an item have a rating that is a dislike."""
    rows, local = np.unique(pairs.rows, return_inverse=True)
    disliked = community.disliked(community.histories[rows], None)
    return ~np.isnan(look_up(disliked, local, pairs.items))


def draw_negatives(
    task: Task, community: Community, kind: str, rows: Ints, rng: np.random.Generator
) -> Ints:
    """For each entry, an item that the member has never heard or rated, or -1 if none is left.

    A row that is given several times gets different items.
    """
    weights = _negative_weights(task, community, kind)
    items = np.full(len(rows), -1, dtype=np.intp)
    if not (len(rows) and weights.any()):
        return items
    members, local = np.unique(rows, return_inverse=True)
    heard = community.histories.ratings[members]
    for _ in range(_REDRAWS):
        waiting, settled = np.flatnonzero(items < 0), np.flatnonzero(items >= 0)
        if not len(waiting):
            break
        items[waiting] = rng.choice(len(weights), len(waiting), p=weights / weights.sum())
        order = np.r_[settled, waiting]
        _, first = np.unique(Pairs(local[order], items[order]).keys, return_index=True)
        items[np.delete(order, first)] = -1
        items[waiting[~np.isnan(look_up(heard, local[waiting], items[waiting]))]] = -1
    # Who is still waiting has heard nearly everything, so draw from what is left to them.
    for row in np.unique(local[items < 0]):
        mine, left = local == row, weights.copy()
        left[heard[[row]].indices] = left[items[mine & (items >= 0)]] = 0
        waiting = np.flatnonzero(mine & (items < 0))[: np.count_nonzero(left)]
        if len(waiting):
            items[waiting] = rng.choice(len(left), len(waiting), replace=False, p=left / left.sum())
    return items


def values_at(matrix: Matrix, pairs: Pairs) -> Floats:
    """`look_up`, at a cost that follows the rows asked for and not the whole matrix."""
    rows, local = np.unique(pairs.rows, return_inverse=True)
    return look_up(matrix[rows], local, pairs.items)


def row_totals(pairs: Pairs) -> Ints:
    """For each pair, how many pairs its row has."""
    return np.bincount(pairs.rows)[pairs.rows]


def places_by(pairs: Pairs, order: Floats) -> Ints:
    """Each pair's place within its row, were the row sorted by `order`."""
    places = np.empty(len(pairs), np.intp)
    places[np.lexsort((order, pairs.rows))] = pairs.places()
    return places


def _negative_weights(task: Task, community: Community, kind: str) -> Floats:
    of_kind = community.catalog.of_kind(kind)
    if task == "will-listen":
        return of_kind.astype(np.float64)
    if task == "top-n":
        return (of_kind & (community.listeners > 0)).astype(np.float64)
    ratings, plays = community.histories.ratings, community.histories.unrated_plays
    # Whatever was played has a rating, so equal sizes mean the same entries.
    played = np.full(ratings.nnz, plays.nnz > 0)
    if 0 < plays.nnz < ratings.nnz:
        played = ~np.isnan(look_up(plays, entry_rows(ratings), ratings.indices))
    high = ratings.indices[_is_high(ratings.data, played)]
    fans = np.bincount(high, minlength=len(of_kind))
    return np.where(of_kind & (community.listeners >= FEWEST_LISTENERS), fans, 0.0)


def _is_high(ratings: Floats, only_played: Mask) -> Mask:
    return (ratings >= _HIGH_RATING) | only_played
