"""Candidates for the taxonomy methods: the items that lie nearest to what a user rated.

One genre can hold half the catalogue, so these methods cannot score all that they could reach.
A walk over the saved catalogue draws up a shortlist, and the method ranks that.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from tunegraph.graph.arrays import Floats, Mask
from tunegraph.graph.database import Reader
from tunegraph.recommender.matrices.community import Community
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.pairs import Ranking
from tunegraph.recommender.matrices.sparse import Matrix, row_sizes, where, with_values
from tunegraph.recommender.scorers.base import Scorer, best_cells, open_cells
from tunegraph.recommender.scorers.neighbours import largest

_BLOCK_CELLS = 2_000_000
_STAND_IN_GENRES = 3


class Shortlisting(Scorer):
    """A scorer whose `top` scores only the nearest items that it may return."""

    shortlist: int

    @abstractmethod
    def nearness(self, users: Histories) -> Floats:
        """Users by the items of the kind: a rough guide to the score, and 0 for out of reach."""

    def top(self, users: Histories, n: int, allowed: Mask, graph: Reader) -> Ranking:
        def best(block: Histories) -> Ranking:
            nearness = self.nearness(block)
            within_reach = open_cells(block, allowed, self.community, self.kind) & (nearness > 0)
            length = max(n, self.shortlist)
            pairs = best_cells(nearness, within_reach, length, self.span.start).pairs
            return Ranking.of(pairs, self.score(block, pairs, graph), n)

        size = max(1, _BLOCK_CELLS // max(1, len(self.community.catalog)))
        return Ranking.stacked(
            (start, best(users[start : start + size])) for start in range(0, len(users), size)
        )


@dataclass(frozen=True, eq=False)
class Walks:
    """Ways from what a user rated to the items of one kind, each as a list of sparse steps."""

    community: Community
    span: slice

    def mean_ratings(self, users: Histories, weights: dict[str, float]) -> Floats:
        """Users by the items of the kind: a weighted sum of the mean rating along each way."""
        total = np.zeros((len(users), self.span.stop - self.span.start), np.float32)
        for way, weight in weights.items():
            if weight:
                sums, counts = users.ratings, with_values(users.ratings, 1)
                for step in self._steps[way]:
                    sums, counts = sums @ step, counts @ step
                total += weight * sums.toarray() / np.maximum(counts.toarray(), 1)
        return total

    @cached_property
    def _steps(self) -> dict[str, list[Matrix]]:
        catalog = self.community.catalog
        is_album, is_artist = catalog.of_kind("album"), catalog.of_kind("artist")
        on_album = where(catalog.ancestors, is_album[catalog.ancestors.indices])
        by = where(catalog.ancestors, is_artist[catalog.ancestors.indices])
        genres = self._genres(by)
        wider_genres = self._down(genres + by @ genres)
        return {
            "album": [self._down(on_album)],
            "artist": [self._down(by)],
            "genres": [self._down(catalog.genres)],
            "similar_albums": [_only(is_artist) + _only(is_album) @ by, self._down(by)],
            "similar_genres": [wider_genres if catalog.genres.nnz else self._down(catalog.genres)],
            "similar_artists": [_only(is_artist) @ genres, wider_genres],
        }

    def _genres(self, by: Matrix) -> Matrix:
        """Items by genres, with the artists' derived ones. Tags stand in where none are given."""
        catalog = self.community.catalog
        if not catalog.genres.nnz:
            artist_tags = _only(catalog.of_kind("artist")) @ self.community.item_tags
            return with_values(largest(artist_tags, _STAND_IN_GENRES), 1)
        inherited = _only(row_sizes(catalog.genres) == 0) @ by.T @ catalog.genres
        return with_values((catalog.genres + inherited).tocsr(), 1)

    def _down(self, links: Matrix) -> Matrix:
        """Links from items up to their parents, turned into a step down to this kind."""
        return with_values(links[self.span].T.tocsr(), 1)


def _only(chosen: Mask) -> Matrix:
    """The step that stays on the chosen items and drops the others."""
    return sparse.diags_array(chosen.astype(np.float32), format="csr")
