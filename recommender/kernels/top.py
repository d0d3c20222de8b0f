"""The items of highest dot product for many users, exactly, without scoring most of them.

Items are visited in tiles, longest first. No score can exceed the product of the two lengths, so a
user is done once the next tile cannot beat the worst of the list. The long tail is rarely reached.
"""

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.graph.progress import step
from tunegraph.recommender.kernels.running import blocks_of, kernel, unsigned, workers
from tunegraph.recommender.kernels.selection import (
    NO_KEY,
    items_of,
    keep_largest,
    key_of,
    scores_of,
)
from tunegraph.recommender.matrices.pairs import Pairs, Ranking
from tunegraph.recommender.matrices.sparse import Matrix

# A tile of scores fits a core's own cache.
_TILE_USERS = 256
_TILE_ITEMS = 512
_MARGIN = 1.001  # Keeps the bound true despite rounding.


def top_products(
    user_factors: Floats, item_factors: Floats, item_norms: Floats, known: Matrix, n: int
) -> Ranking:
    """Each user's `n` best items that are not in their row of `known`.

    An item whose norm is given as 0 is left out, and a user whose factors are NaN gets nothing.
    """
    order = np.argsort(-item_norms)
    turns = np.argsort(order)
    order = order[: np.count_nonzero(item_norms)]
    n = min(n, len(order))
    if not n:
        return Ranking.stacked([])
    reach = _MARGIN * np.sqrt(np.vecdot(user_factors, user_factors))
    known_starts, known_turns = known.indptr.astype(np.uint64), unsigned(turns)[known.indices]
    # Empty places get distinct keys, since equal ones would make quickselect quadratic.
    best = np.tile(NO_KEY + np.arange(n), (len(user_factors), 1))

    def rank(rows: slice) -> None:
        users = np.arange(rows.start, rows.stop)[~np.isnan(reach[rows])]
        scratch = np.empty(n + _TILE_ITEMS, np.int64)
        for first in range(0, len(order), _TILE_ITEMS):
            items = order[first : first + _TILE_ITEMS]
            floors = np.fmax(scores_of(best[users, -1]), -np.inf)
            hopeful = reach[users] * item_norms[items[0]] >= floors
            users, floors = users[hopeful], floors[hopeful]
            if not len(users):
                break
            scores = user_factors[users] @ item_factors[items].T
            _merge(best, floors, scores, users, items, first, known_starts, known_turns, scratch)
        best[rows] = np.sort(best[rows])[:, ::-1]
        advance(rows.stop - rows.start)

    with step("Ranking items", len(best)) as advance, workers() as spread:
        spread(rank, blocks_of(np.ones(len(best)), _TILE_USERS))
    filled = best >= NO_KEY + n
    keys = best[filled]
    return Ranking(Pairs(np.nonzero(filled)[0], items_of(keys).astype(np.intp)), scores_of(keys))


@kernel
def _merge(
    best: Ints,
    floors: Floats,
    scores: Floats,
    users: Ints,
    items: Ints,
    first_turn: int,
    known_starts: Ints,
    known_turns: Ints,
    scratch: Ints,
) -> None:
    """Bring a tile of scores into the lists in `best`, each of which keeps its worst key last."""
    n = best.shape[1]
    for row in range(len(users)):
        user, floor = users[row], floors[row]
        contenders = 0
        for column in range(len(items)):
            contenders += scores[row, column] >= floor
        if not contenders:
            continue
        for place in range(known_starts[user], known_starts[user + 1]):
            column = known_turns[place] - first_turn
            if np.uint64(column) < np.uint64(len(items)):
                scores[row, column] = np.nan
        count = 0
        for column in range(len(items)):
            if scores[row, column] >= floor:
                scratch[count] = key_of(scores[row, column], items[column])
                count += 1
        for place in range(n):
            scratch[count + place] = best[user, place]
        keep_largest(scratch, count + n, n)
        for place in range(n):
            best[user, place] = scratch[place]
