"""Communities of friends, and what sets each one's taste apart."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd

from tunegraph.graph.database import Reader
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.kinds import LABELS
from tunegraph.graph.text import is_placeholder

_DESCRIBED = 9
_SMALLEST = 3
_FAVOURITES = 5
_MEMBERS_READ = 2000
_MOST_FOR_LOUVAIN = 200_000  # Friendships. Beyond this it takes minutes.


@dataclass(frozen=True)
class Community:
    size: int
    items: dict[str, float]
    """Its typical items by id, each with the share of members who listen to it."""
    genres: list[str]


@dataclass(frozen=True)
class Communities:
    method: str
    count: int
    modularity: float
    largest: list[Community]


def find_communities(
    reader: Reader, dataset: Dataset, kind: str, audiences: pd.DataFrame
) -> Communities:
    """Divide the users who have friends. `audiences` has the `listeners` of items, by id."""
    # Sorted, so that the seed alone decides the result.
    pairs = dataset.friendships.sort_values(["user", "friend"])
    friends = nx.Graph(pairs.to_numpy().tolist())
    if len(pairs) <= _MOST_FOR_LOUVAIN:
        method, found = "the Louvain method", nx.community.louvain_communities(friends, seed=0)
    else:
        method = "label propagation"
        found = list(nx.community.fast_label_propagation_communities(friends, seed=0))
    found.sort(key=lambda members: (-len(members), min(members)))
    tastes = _Tastes(reader, dataset, kind, audiences)
    largest = [tastes.of(members) for members in found[:_DESCRIBED] if len(members) >= _SMALLEST]
    return Communities(method, len(found), nx.community.modularity(friends, found), largest)


class _Tastes:
    def __init__(
        self, reader: Reader, dataset: Dataset, kind: str, audiences: pd.DataFrame
    ) -> None:
        self._reader, self._users, self._label = reader, dataset.users["id"], LABELS[kind]
        self._listeners = audiences.loc[~audiences["name"].map(is_placeholder), "listeners"]
        (genres,) = reader.read("report/artist-genres")
        self._genres = pd.DataFrame(dict(genres)).iloc[: None if kind == "artist" else 0]

    def of(self, members: set[int]) -> Community:
        # Users stand in the order of a hash, so the first of them are a fair sample.
        ids = self._users.take(sorted(members)[:_MEMBERS_READ]).tolist()
        (found,) = self._reader.read("report/fans", users=ids, label=self._label)
        fans = pd.Series(found["fans"], found["id"], float)
        fans = fans.reindex(self._listeners.index, fill_value=0)
        items = _typical(fans, self._listeners)
        genres = _typical(self._by_genre(fans), self._by_genre(self._listeners))
        return Community(len(members), {item: fans[item] / len(ids) for item in items}, genres)

    def _by_genre(self, counts: "pd.Series[float]") -> "pd.Series[float]":
        of_artists = pd.Series(counts.reindex(self._genres["id"]).to_numpy())
        return of_artists.groupby(self._genres["genre"]).sum()


def _typical(inside: "pd.Series[float]", overall: "pd.Series[float]") -> list[str]:
    """What is both common here and commoner than elsewhere: the largest terms of KL divergence."""
    here, everywhere = inside[inside > 1] / inside.sum(), overall / overall.sum()
    terms: pd.Series[float] = here * np.log(here / everywhere[here.index])
    return list(terms[terms >= 0].sort_index().nlargest(_FAVOURITES).index)
