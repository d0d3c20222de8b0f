"""Vectorised random draws, for generators that must scale to tens of millions of rows."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from tunegraph.graph.arrays import Floats, Ints, Mask

_ROUNDS = 40


class Urns:
    """Members sorted into urns, each drawn from its urn in proportion to its weight."""

    def __init__(self, urn_of_member: Ints, weights: Floats, urns: int) -> None:
        self._members = np.argsort(urn_of_member, kind="stable")
        self._cumulative = np.r_[0, np.cumsum(weights[self._members], dtype=np.float64)]
        self._starts = np.searchsorted(urn_of_member[self._members], np.arange(urns + 1))

    @classmethod
    def single(cls, weights: Floats) -> "Urns":
        return cls(np.zeros(len(weights), dtype=np.int64), weights, 1)

    def draw(self, random: Generator, urns: Ints) -> Ints:
        """One member of each of these urns. An empty urn lends a member of a neighbour."""
        low, high = self._cumulative[self._starts[urns]], self._cumulative[self._starts[urns + 1]]
        drawn = low + random.random(len(urns)) * (high - low)
        positions = np.searchsorted(self._cumulative, drawn, side="right") - 1
        members: Ints = self._members.take(positions, mode="clip")
        return members

    def draw_any(self, random: Generator, count: int) -> Ints:
        """Members of the first urn, which for `single` is all of them."""
        return self.draw(random, np.zeros(count, dtype=np.int64))


def draw_distinct(
    quotas: Ints, draw: Callable[[Ints, int], Ints], width: int, taken: Ints | None = None
) -> Ints:
    """Give each owner a quota of different members, as sorted keys `owner * width + member`.

    `draw(owners, attempt)` proposes a member for each; repeats and the sorted keys in `taken` are
    drawn again. An owner for whom it keeps proposing those falls short.
    """
    chosen = np.empty(0, dtype=np.int64)
    missing = np.maximum(quotas, 0)
    for attempt in range(_ROUNDS):
        if not missing.any():
            break
        owners = np.repeat(np.arange(len(missing)), missing)
        keys = np.sort(owners * width + draw(owners, attempt))
        is_new = np.r_[True, keys[1:] != keys[:-1]] & ~contains(chosen, keys)
        if taken is not None:
            is_new &= ~contains(taken, keys)
        missing = missing - np.bincount(keys[is_new] // width, minlength=len(missing))
        chosen = np.sort(np.r_[chosen, keys[is_new]], kind="stable")
    return chosen


def contains(sorted_keys: Ints, keys: Ints) -> Mask:
    if not len(sorted_keys):
        return np.zeros(len(keys), dtype=bool)
    found: Mask = sorted_keys.take(np.searchsorted(sorted_keys, keys), mode="clip") == keys
    return found


def unit_rows(vectors: Floats) -> Floats:
    units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return units
