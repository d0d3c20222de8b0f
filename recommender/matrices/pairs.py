"""Pairs of a user and an item, which is what scorers score."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from tunegraph.graph.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Pairs:
    """Rows of some `Histories`, in ascending order, each with a position in the catalogue."""

    rows: Ints
    items: Ints

    @classmethod
    def union(cls, several: Iterable["Pairs"]) -> "Pairs":
        """Every pair once, by row and then by item."""
        keys = np.sort(np.concatenate([np.empty(0, np.int64), *(p.keys for p in several)]))
        keys = keys[np.diff(keys, prepend=keys[:1] - 1) != 0]  # `np.unique` hashes, far slower.
        return cls(keys >> 32, keys & 0xFFFFFFFF)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: Mask | Ints | slice) -> "Pairs":
        return Pairs(self.rows[chosen], self.items[chosen])

    @property
    def keys(self) -> Ints:
        """One number for each pair, for comparing and sorting."""
        keys: Ints = self.rows.astype(np.int64) << 32 | self.items.astype(np.int64)
        return keys

    def bounds(self, row_count: int) -> Ints:
        """Where each row's pairs start, and where the last row's end."""
        return np.searchsorted(self.rows, np.arange(row_count + 1))

    def in_blocks(self, row_count: int, size: int) -> Iterator[tuple[slice, slice, "Pairs"]]:
        """For each block of rows: the rows, their place among the pairs, and the pairs from 0."""
        bounds = self.bounds(row_count)
        for start in range(0, row_count, size):
            stop = min(start + size, row_count)
            place = slice(bounds[start], bounds[stop])
            yield slice(start, stop), place, Pairs(self.rows[place] - start, self.items[place])

    def places(self) -> Ints:
        """Each pair's place within its row, from 0."""
        return np.arange(len(self)) - np.searchsorted(self.rows, self.rows)

    def best_first(self, scores: Floats) -> Ints:
        """The order that sorts each row by falling score, NaN last, and ties by catalogue order."""
        return np.lexsort((self.items, -scores, self.rows))


@dataclass(frozen=True)
class Ranking:
    """Scored pairs, best first within each row."""

    pairs: Pairs
    scores: Floats

    @classmethod
    def of(cls, pairs: Pairs, scores: Floats, n: int) -> "Ranking":
        """The `n` best pairs of each row, leaving out those with no evidence."""
        order = pairs.best_first(scores)
        order = order[(pairs.places() < n) & ~np.isnan(scores[order])]
        return cls(pairs[order], scores[order])

    @classmethod
    def stacked(cls, blocks: Iterable[tuple[int, "Ranking"]]) -> "Ranking":
        """Join the rankings of consecutive blocks of rows, each given with its first row."""
        rows, items = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
        scores: list[Floats] = [np.empty(0, np.float32)]
        for first_row, block in blocks:
            rows.append(block.pairs.rows.astype(np.intp) + first_row)
            items.append(block.pairs.items.astype(np.intp))
            scores.append(block.scores)
        return cls(Pairs(np.concatenate(rows), np.concatenate(items)), np.concatenate(scores))

    def __getitem__(self, chosen: Mask | Ints) -> "Ranking":
        return Ranking(self.pairs[chosen], self.scores[chosen])
