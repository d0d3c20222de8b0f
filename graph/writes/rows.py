"""A data set as the graph stores it, in tables that Cypher and the admin importer both take."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa

from tunegraph.graph.arrays import Floats, Ints
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.kinds import LABELS, LINK_TYPES
from tunegraph.graph.writes.keys import search_key


def node_tables(dataset: Dataset) -> Iterator[tuple[str, pa.Table]]:
    """Each label with its `id`, `name` and `key`. Edges count the nodes in this order."""
    items = [
        (label, dataset.items[dataset.items["kind"] == kind]) for kind, label in LABELS.items()
    ]
    for label, nodes in [("User", dataset.users), *items, ("Tag", dataset.tags)]:
        if len(nodes):
            ids, names = nodes["id"].tolist(), nodes["name"].tolist()
            keys = [search_key(label, *node) for node in zip(ids, names, strict=True)]
            yield label, pa.table({"id": ids, "name": names, "key": pa.array(keys, pa.string())})


def edge_tables(dataset: Dataset) -> Iterator[tuple[str, pa.Table]]:
    """Each relationship type with the node numbers `start` and `end`, and its properties."""
    return ((type_, table) for type_, table in _edge_tables(dataset) if len(table))


def _edge_tables(dataset: Dataset) -> Iterator[tuple[str, pa.Table]]:
    def numbers(items: "pd.Series[int]") -> Ints:
        return items.to_numpy() + len(dataset.users)

    parent_kinds = dataset.items["kind"].array.take(dataset.links["parent"].to_numpy())
    for kind, type_ in LINK_TYPES.items():
        links = dataset.links[parent_kinds == kind]
        yield type_, pa.table({"start": numbers(links["item"]), "end": numbers(links["parent"])})

    friends = dataset.friendships
    yield "FRIEND", pa.table({"start": friends["user"], "end": friends["friend"]})

    for type_, edges, values in (
        ("LISTENED", dataset.listens, {"plays": dataset.listens["plays"]}),
        ("RATED", dataset.ratings, {"rating": _widened(dataset.ratings["rating"].to_numpy())}),
    ):
        times = {"time": _times(edges["time"].to_numpy())} if "time" in edges else {}
        ends = {"start": edges["user"], "end": numbers(edges["item"])}
        yield type_, pa.table(ends | values | times)

    if len(dataset.taggings):
        by_id = dataset.tags["id"].rank(method="first").to_numpy()
        user, item, tag = (dataset.taggings[name].to_numpy() for name in ("user", "item", "tag"))
        order = np.lexsort([by_id[tag], item, user])
        pairs = dataset.taggings.iloc[order].reset_index(drop=True)[["user", "item"]]
        pairs = pairs.drop_duplicates()
        tag_ids = pa.array(dataset.tags["id"].tolist()).take(tag[order])
        tags = pa.ListArray.from_arrays(np.r_[pairs.index, len(order)].astype(np.int32), tag_ids)
        ends = {"start": pairs["user"], "end": numbers(pairs["item"])}
        yield "TAGGED", pa.table(ends | {"tags": tags})


def _widened(ratings: Floats) -> Floats:
    """Single precision as double by way of its digits, so that 73.3 is not 73.30000305."""
    codes, distinct = pd.factorize(ratings)
    return np.asarray(distinct).astype(str).astype(np.float64)[codes]


def _times(seconds: Floats) -> pa.Array:
    known = seconds[~np.isnan(seconds)]
    times = pa.array(seconds, from_pandas=True)
    return times.cast(pa.int64()) if (known % 1 == 0).all() else times
