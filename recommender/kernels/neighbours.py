"""Each item's nearest items by shared listeners, without ever holding the full product."""

import numpy as np
from scipy import sparse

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
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes, with_values

# In visits to an entry. The largest block takes a fraction of a second, so Ctrl-C is prompt.
_SMALLEST_BLOCK = 500_000
_LARGEST_BLOCK = 50_000_000
_BLOCKS = 64


def nearest_items(
    user_items: Matrix, *, k: int, shrinkage: float, threads: int | None = None
) -> Matrix:
    """Items by items: each row's `k` highest similarities to other items, in no order.

    Similarity is shared listeners / (√(listeners × listeners) + shrinkage). The values of
    `user_items` play no part.
    """
    size = user_items.shape[1]
    k = min(k, size)
    item_users = with_values(user_items, 1).T.tocsr()
    norms = np.sqrt(row_sizes(item_users), dtype=np.float32)
    visits = (item_users @ row_sizes(user_items).astype(np.float64)).astype(np.int64)
    by_user = user_items.indptr.astype(np.uint64), unsigned(user_items.indices)
    by_item = item_users.indptr.astype(np.uint64), unsigned(item_users.indices)
    ends = np.zeros(size + 1, np.int64)

    def search(rows: slice) -> tuple[Floats, Ints]:
        found = np.empty(np.minimum(visits[rows], k).sum(), np.int64)
        total = _search(
            rows.start,
            rows.stop,
            *by_item,
            *by_user,
            norms,
            shrinkage=float(shrinkage),
            k=k,
            shared=np.zeros(size, np.float32),
            met=np.empty(size + 1, np.uint32),
            keys=np.empty(4 * k, np.int64),
            found=found,
            sizes=ends[1:],
        )
        advance(visits[rows].sum())
        return scores_of(found[:total]), items_of(found[:total])

    budget = np.clip(visits.sum() / _BLOCKS, _SMALLEST_BLOCK, _LARGEST_BLOCK)
    with step("Finding similar items", visits.sum()) as advance, workers(threads) as spread:
        scores, items = zip(*spread(search, blocks_of(visits, budget)), strict=True)
    indptr = np.cumsum(ends, dtype=sparse.get_index_dtype(maxval=ends.sum()))
    return sparse.csr_array(
        (np.concatenate(scores), np.concatenate(items), indptr), shape=(size, size)
    )


@kernel
def _search(
    first: int,
    last: int,
    item_starts: Ints,
    listeners: Ints,
    user_starts: Ints,
    heard: Ints,
    norms: Floats,
    shrinkage: float,
    k: int,
    shared: Floats,
    met: Ints,
    keys: Ints,
    found: Ints,
    sizes: Ints,
) -> int:
    """Put the keys of these items' neighbours in `found`, and how many each has in `sizes`.

    `shared`, `met` and `keys` are scratch space, and `shared` is all 0 between items.
    """
    total, one, shrink = 0, np.float32(1), np.float32(shrinkage)
    for item in range(first, last):
        shared[item] = one  # Counts as met already, which keeps the item off its own list.
        others = np.uint64(0)
        for entry in range(item_starts[item], item_starts[item + 1]):
            user = listeners[entry]
            for place in range(user_starts[user], user_starts[user + 1]):
                other = heard[place]
                before = shared[other]
                shared[other] = before + one
                met[others] = other
                others += np.uint64(before == 0)
        shared[item] = 0

        count, floor, norm = 0, NO_KEY, norms[item]
        for place in range(others):
            other = met[place]
            key = key_of(shared[other] / (norm * norms[other] + shrink), other)
            shared[other] = 0
            keys[np.uint64(count)] = key
            count += key > floor
            if count == len(keys):
                keep_largest(keys, count, k)
                count, floor = k, keys[k - 1]
        if count > k:
            keep_largest(keys, count, k)
        sizes[item] = min(count, k)
        for place in range(sizes[item]):
            found[total + place] = keys[place]
        total += sizes[item]
    return total
