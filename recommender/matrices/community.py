"""A whole data set as matrices: what the Python methods are fitted on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tunegraph.graph.arrays import Ints
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import ITEM_KINDS, check_kind
from tunegraph.recommender.matrices.catalog import Catalog, Positions
from tunegraph.recommender.matrices.derived import all_plays, all_ratings
from tunegraph.recommender.matrices.descriptions import describe
from tunegraph.recommender.matrices.dislikes import lowest_like
from tunegraph.recommender.matrices.histories import Histories
from tunegraph.recommender.matrices.sparse import (
    Matrix,
    apart_from,
    column_sizes,
    from_entries,
    row_sizes,
    where,
    with_values,
)
from tunegraph.recommender.saved import Saved

# A kind with a smaller share of the interactions is not what the community listens to.
_LEAST_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class Community(Saved):
    """The catalogue, and the history of every member."""

    catalog: Catalog
    histories: Histories
    item_tags: Matrix
    """Items by tags: how many users put the tag on the item."""
    descriptions: Matrix
    """Items by tags and then genres, as `describe` weighs them."""
    listeners: Ints
    """How many members have heard or rated each item."""
    usual_kind: str
    """The finest kind that the community listens to."""
    has: tuple[str, ...]
    """Which of friendships, tags, albums, artists and genres are linked to anything."""
    lowest_like: float
    """Given ratings below this are dislikes. It is 0 where even a low rating shows interest."""

    @classmethod
    def of(
        cls, dataset: Dataset, catalog: Catalog | None = None, parent: "Community | None" = None
    ) -> "Community":
        """An inner fold names its `parent`, so that both are the same sort of data to a model."""
        catalog = catalog or Catalog.of(dataset)
        users, items, tags = len(dataset.users), len(catalog), len(dataset.tags)
        listens, rated, taggings = dataset.listens, dataset.ratings, dataset.taggings
        played = from_entries(listens["user"], listens["item"], listens["plays"], (users, items))
        given = from_entries(rated["user"], rated["item"], rated["rating"], (users, items))
        plays = all_plays(played, catalog)
        ends = dataset.friendships
        friends = from_entries(ends["user"], ends["friend"], 1, (users, users))
        friends = (friends + friends.T).tocsr()
        histories = Histories(
            ids=dataset.users["id"].to_numpy(dtype=object),
            members=np.arange(users),
            ratings=all_ratings(given, plays, catalog, dataset.ratings_roll_up),
            plays=plays,
            unrated_plays=apart_from(plays, given),
            tagged=from_entries(taggings["user"], taggings["item"], 1, (users, items)),
            tag_uses=from_entries(taggings["user"], taggings["tag"], 1, (users, tags)),
            friends=friends,
            friend_counts=row_sizes(friends),
        )
        usual_kind = _usual_kind(column_sizes(played) + column_sizes(given), catalog)
        item_tags = from_entries(taggings["item"], taggings["tag"], 1, (items, tags))
        return cls(
            catalog=catalog,
            histories=histories,
            item_tags=item_tags,
            descriptions=describe(catalog, item_tags),
            listeners=column_sizes(histories.ratings),
            usual_kind=usual_kind,
            has=parent.has if parent else _linked(dataset, catalog),
            lowest_like=parent.lowest_like if parent else lowest_like(given),
        )

    def __len__(self) -> int:
        return len(self.histories)

    @cached_property
    def members(self) -> Positions:
        return Positions(self.histories.ids)

    @cached_property
    def fitters(self) -> dict[type, Callable[..., None]]:
        """Where `histories` is filled for only a sample: what fits a class of scorer on everybody.

        An engine sets them for the time of training. They are not saved.
        """
        return {}

    def choose_kind(self, kind: str | None) -> str:
        """The kind asked for, if anyone listens to it, or else the usual one."""
        kind = kind or self.usual_kind
        check_kind(kind)
        if not self.listeners[self.catalog.span(kind)].any():
            raise TunegraphError(f"Nobody in this data set has played or rated any {kind}.")
        return kind

    def liked(self, users: Histories, kind: str | None) -> Matrix:
        """These users by the items of one kind, from column 0: their ratings, less the dislikes."""
        return users.once(("liked", kind), lambda: self._liked(users, kind))

    def _liked(self, users: Histories, kind: str | None) -> Matrix:
        ratings = self._of_kind(users.ratings, kind)
        if not self.lowest_like:
            return ratings
        if not users.unrated_plays.nnz:
            return where(ratings, ratings.data >= self.lowest_like)
        return apart_from(ratings, self.disliked(users, kind))

    def disliked(self, users: Histories, kind: str | None) -> Matrix:
        """The ratings that `liked` leaves out."""
        ratings = self._of_kind(users.ratings, kind)
        low = where(ratings, ratings.data < self.lowest_like)
        return apart_from(low, self._of_kind(users.unrated_plays, kind))

    def _of_kind(self, matrix: Matrix, kind: str | None) -> Matrix:
        return matrix[:, self.catalog.span(kind)] if kind else matrix

    def likes(self, users: Histories, kind: str) -> Matrix:
        """`liked`, with 1 for every rating."""
        return with_values(self.liked(users, kind), 1)

    def strengths(self, users: Histories, kind: str | None = None) -> Matrix:
        """`liked`, from a half for a rating of 0 to 1.5 for 100. With no kind, over all items."""
        liked = self.liked(users, kind)
        return with_values(liked, 0.5 + liked.data / 100)

    def without_member(self, row: int) -> "Community":
        """The community with nothing left of one user's id and rows."""
        others = np.delete(np.arange(len(self)), row)
        kept = self.histories[others]
        friends, members = kept.friends[:, others], np.arange(len(others))
        kept = replace(kept, members=members, friends=friends, friend_counts=row_sizes(friends))
        listeners = self.listeners - column_sizes(self.histories.ratings[[row]])
        return replace(self, histories=kept, listeners=listeners)


def _usual_kind(interactions: Ints, catalog: Catalog) -> str:
    totals = {kind: interactions[catalog.span(kind)].sum() for kind in ITEM_KINDS}
    least = max(1, _LEAST_SHARE * sum(totals.values()))
    return next((kind for kind in ITEM_KINDS if totals[kind] >= least), "artist")


def _linked(dataset: Dataset, catalog: Catalog) -> tuple[str, ...]:
    present = {
        "friendships": len(dataset.friendships),
        "tags": len(dataset.taggings),
        "albums": (catalog.parents("album") >= 0).any(),
        "artists": (catalog.parents("artist") >= 0).any(),
        # Where no genres are given, tags stand in for them.
        "genres": catalog.genres.nnz or len(dataset.taggings),
    }
    return tuple(name for name, count in present.items() if count)
