"""The given facts of a data set, as readers produce them and extraction returns them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tunegraph.graph.kinds import KINDS

NODE_TABLES = ("users", "items", "tags")

REFERENCES: dict[str, dict[str, str]] = {
    "links": {"item": "items", "parent": "items"},
    "listens": {"user": "users", "item": "items"},
    "ratings": {"user": "users", "item": "items"},
    "friendships": {"user": "users", "friend": "users"},
    "taggings": {"user": "users", "item": "items", "tag": "tags"},
}
"""For each table of edges, its columns that hold row numbers, and the table that they index."""

_VALUES: dict[str, dict[str, str]] = {
    "listens": {"plays": "int64"},
    "ratings": {"rating": "float32"},
}
_KIND_COLUMNS = {"item": "kind", "parent": "parent_kind"}


@dataclass(frozen=True, eq=False)
class Dataset:
    """Nodes by id, and edges by the row numbers of their nodes. Nothing here is derived.

    users        id, name
    items        kind, id, name (genres too)
    tags         id, name
    links        item, parent (its album, an artist or a genre)
    listens      user, item, plays, and perhaps time
    ratings      user, item, rating from 0 to 100, and perhaps time
    friendships  user, friend, once each, with user < friend
    taggings     user, item, tag

    No edge repeats. A `time` is that of the first play or of the rating, in seconds since 1970,
    and NaN where unknown. Nodes stand in the order of a hash of their ids, items kind by kind.
    That order is reproducible and says nothing about a node, so any code may break ties by it.
    """

    users: pd.DataFrame
    items: pd.DataFrame
    tags: pd.DataFrame
    links: pd.DataFrame
    listens: pd.DataFrame
    ratings: pd.DataFrame
    friendships: pd.DataFrame
    taggings: pd.DataFrame
    ratings_roll_up: bool
    """Users rated only tracks, so that albums and artists take the mean over their tracks."""

    @classmethod
    def from_rows(cls, **tables: pd.DataFrame) -> "Dataset":
        """Put tables that already refer to row numbers in order. Any table may be left out."""
        arranged: dict[str, pd.DataFrame] = {}
        moved_to: dict[str, NDArray[np.intp]] = {}
        for name in NODE_TABLES:
            arranged[name], moved_to[name] = _arrange_nodes(name, tables.get(name))
        for name, references in REFERENCES.items():
            types = dict.fromkeys(references, "int32") | _VALUES.get(name, {})
            given = tables.get(name, pd.DataFrame(columns=list(types)))
            edges = given[list(types)].astype(types).reset_index(drop=True)
            for column, nodes in references.items():
                edges[column] = moved_to[nodes].astype(np.int32)[edges[column].to_numpy()]
            if name in _VALUES and "time" in given and given["time"].notna().any():
                edges["time"] = given["time"].to_numpy(dtype=np.float64, na_value=np.nan)
            arranged[name] = edges
        ends = np.sort(arranged["friendships"].to_numpy(), axis=1)
        arranged["friendships"] = pd.DataFrame(
            np.unique(ends[ends[:, 0] != ends[:, 1]], axis=0), columns=["user", "friend"]
        )
        tracks = (arranged["items"]["kind"] == "track").sum()
        rated = arranged["ratings"]["item"]
        return cls(**arranged, ratings_roll_up=bool(len(rated) and rated.max() < tracks))

    @classmethod
    def from_ids(cls, **tables: pd.DataFrame) -> "Dataset":
        """Build from edges that hold ids as text, in the layout that `with_ids` returns.

        A node that only edges mention is named by its id. Repeated listens add up, and of
        repeated ratings the last row counts.
        """
        tables = {name: table.reset_index(drop=True) for name, table in tables.items()}
        for name in NODE_TABLES:
            tables[name] = _number_nodes(name, tables)
        if (listens := tables.get("listens")) is not None:
            totals = {"plays": "sum"} | ({"time": "min"} if "time" in listens else {})
            tables["listens"] = listens.groupby(["user", "item"], as_index=False).agg(totals)
        for name in ("links", "ratings", "taggings"):
            if name in tables:
                tables[name] = tables[name].drop_duplicates(list(REFERENCES[name]), keep="last")
        return cls.from_rows(**tables)

    def with_ids(self, name: str, rows: slice = slice(None)) -> pd.DataFrame:
        """A table with ids for row numbers; `item` gains a `kind`, and `parent` a `parent_kind`."""
        table: pd.DataFrame = getattr(self, name).iloc[rows].reset_index(drop=True)
        for column, nodes_name in REFERENCES.get(name, {}).items():
            nodes, numbers = getattr(self, nodes_name), table[column].to_numpy()
            if column in _KIND_COLUMNS:
                table[_KIND_COLUMNS[column]] = nodes["kind"].array.take(numbers)
            table[column] = nodes["id"].array.take(numbers)
        return table

    def equals(self, other: "Dataset") -> bool:
        """Whether both hold the same facts, in whatever order the edges stand."""
        return all(
            self._sorted(name).equals(other._sorted(name)) for name in (*NODE_TABLES, *REFERENCES)
        )

    def without(self, users: NDArray[Any], items: NDArray[Any]) -> "Dataset":
        """Drop every edge between these pairs, and from the user to an item's albums and tracks."""
        hidden = pd.DataFrame({"user": users, "item": items})
        below = self.ancestry().rename(columns={"item": "child", "parent": "item"})
        children = hidden.merge(below, on="item")
        keys = np.r_[self._keys(users, items), self._keys(children["user"], children["child"])]
        affected = np.zeros(len(self.users), dtype=bool)
        affected[users] = True

        def kept(edges: pd.DataFrame) -> pd.DataFrame:
            user, item = edges["user"].to_numpy(), edges["item"].to_numpy()
            drop = affected[user]
            drop[drop] = pd.Series(self._keys(user[drop], item[drop])).isin(keys)
            return edges[~drop].reset_index(drop=True)

        return replace(
            self,
            listens=kept(self.listens),
            ratings=kept(self.ratings),
            taggings=kept(self.taggings),
        )

    def ancestry(self) -> pd.DataFrame:
        """Each `item` with each album and artist above it, as `parent`.

        A track with no artist of its own takes its album's.
        """
        parent_kind = self.items["kind"].array.take(self.links["parent"].to_numpy())
        albums, artists = self.links[parent_kind == "album"], self.links[parent_kind == "artist"]
        inherited = albums[~albums["item"].isin(artists["item"])].merge(
            artists, left_on="parent", right_on="item", suffixes=("", "_above")
        )[["item", "parent_above"]]
        inherited = inherited.rename(columns={"parent_above": "parent"})
        links: pd.DataFrame = pd.concat([albums, artists, inherited])
        return links.drop_duplicates(ignore_index=True)

    def _keys(self, users: Any, items: Any) -> NDArray[np.int64]:
        return np.asarray(users, np.int64) * len(self.items) + np.asarray(items, np.int64)

    def _sorted(self, name: str) -> pd.DataFrame:
        table: pd.DataFrame = getattr(self, name)
        return table.sort_values(list(REFERENCES.get(name, [])), ignore_index=True)


def _key_columns(name: str) -> list[str]:
    return ["kind", "id"] if name == "items" else ["id"]


def _arrange_nodes(name: str, given: pd.DataFrame | None) -> tuple[pd.DataFrame, NDArray[np.intp]]:
    """The nodes in hash order, and the new row number of each given row."""
    columns = [*_key_columns(name), "name"]
    nodes = (pd.DataFrame() if given is None else given).reindex(columns=columns).astype("str")
    nodes["name"] = nodes["name"].fillna(nodes["id"])
    keys: list[NDArray[Any]] = [pd.util.hash_array(nodes["id"].to_numpy(dtype=object))]
    if name == "items":
        keys.append(pd.Index(KINDS).get_indexer(pd.Index(nodes["kind"])))
    order = np.lexsort(keys)
    return nodes.iloc[order].reset_index(drop=True), np.argsort(order)


def _number_nodes(name: str, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Collect the nodes of one table, and put row numbers in place of ids in the edges."""
    key = _key_columns(name)
    places = [
        (table, column)
        for table, references in REFERENCES.items()
        for column, nodes in references.items()
        if nodes == name and table in tables
    ]
    mentions = [tables.get(name, pd.DataFrame(columns=key))]
    for table, column in places:
        columns = [_KIND_COLUMNS[column], column] if name == "items" else [column]
        mentions.append(tables[table][columns].set_axis(key, axis=1))
    mentioned = pd.concat([mention.astype("str") for mention in mentions], ignore_index=True)
    groups = mentioned.groupby(key, sort=False, as_index=False)
    numbers = np.split(groups.ngroup().to_numpy(), np.cumsum([len(m) for m in mentions]))
    for (table, column), rows in zip(places, numbers[1:], strict=False):
        tables[table] = tables[table].assign(**{column: rows})
    return groups.first()
