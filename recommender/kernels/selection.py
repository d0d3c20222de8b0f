"""Choosing the best few of many scored items, inside a kernel.

A score and its item are packed into one integer key, so that a comparison is one instruction, no
two keys are equal, and of equal scores the earlier item wins.
"""

import numpy as np

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.recommender.kernels.running import kernel

NO_KEY = np.iinfo(np.int64).min
"""Lower than every key. Its score reads as NaN."""

_LOW_BITS = 0x7FFFFFFF


@kernel
def key_of(score: float, item: int) -> int:
    bits = np.int64(np.float32(score).view(np.int32))
    # The bits of negative floats run the wrong way.
    return (bits ^ (bits >> 31 & _LOW_BITS)) << 32 | _LOW_BITS - np.int64(item)  # type: ignore[return-value]


def scores_of(keys: Ints) -> Floats:
    bits = (keys >> 32).astype(np.int32)
    return (bits ^ (bits >> 31 & _LOW_BITS)).view(np.float32)


def items_of(keys: Ints) -> Ints:
    return ~keys.astype(np.int32) & _LOW_BITS


@kernel
def keep_largest(keys: Ints, count: int, k: int) -> None:
    """Of the first `count` keys, at least `k`, bring the `k` largest first, the least of them last.

    This is quickselect, with no branch in its inner loop for the processor to guess wrongly.
    """
    low, high = 0, count - 1
    while low < high:
        middle = (low + high) >> 1
        pivot = keys[middle]
        keys[middle] = keys[high]
        larger = np.uint64(low)
        for place in range(np.uint64(low), np.uint64(high)):
            key = keys[place]
            keys[place] = keys[larger]
            keys[larger] = key
            larger += np.uint64(key > pivot)
        keys[high] = keys[larger]
        keys[larger] = pivot
        settled = int(np.intp(larger))
        if settled <= k - 1:
            low = settled + 1
        if settled >= k - 1:
            high = settled - 1
