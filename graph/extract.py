"""Reading a data set's given facts back out of the graph."""

import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tunegraph.graph.arrays import Ints
from tunegraph.graph.database import Database, Reader
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.kinds import LABELS
from tunegraph.graph.marker import require_data
from tunegraph.graph.progress import step
from tunegraph.graph.text import printable

INTERACTIONS = {"listens": ("LISTENED", "plays"), "ratings": ("RATED", "rating")}
"""For each table of interactions, its relationship type and the column of its amounts."""

_USERS_A_QUERY = 500


@dataclass(frozen=True)
class NodeRows:
    """Turns Neo4j's internal node numbers, which are cheap to read, into a table's row numbers."""

    numbers: "pd.Index[int]"

    def of(self, numbers: Any) -> Ints:
        """The row of each node, or -1 for one outside the data set."""
        return self.numbers.get_indexer(pd.Index(np.asarray(numbers, np.int64))).astype(np.int32)


@dataclass(frozen=True)
class Outline:
    """A data set less its listens and ratings, and what it takes to read those."""

    tables: dict[str, pd.DataFrame]
    users: NodeRows
    items: NodeRows


def extract(reader: Reader, *, times: bool = False) -> Dataset:
    """The data set as this reader sees it. Hold the home's write lock for a consistent one."""
    marker = require_data(reader)
    outline = extract_outline(reader)
    ids = outline.tables["users"]["id"].tolist()
    ranges = [ids[start : start + _USERS_A_QUERY] for start in range(0, len(ids), _USERS_A_QUERY)]
    # A transaction is one connection; the live graph can be read on several.
    threads = max(2, min(os.cpu_count() or 1, 8)) + 1 if isinstance(reader, Database) else 1
    tables = dict(outline.tables)
    present = [
        name
        for name, (type_, _) in INTERACTIONS.items()
        if ranges and reader.read("extract/edge-count", type=type_)[0]["count"]
    ]
    pool = ThreadPoolExecutor(threads)
    try:
        with step("Reading the graph", len(present) * len(ranges)) as advance:
            for name in present:
                parts = [
                    pool.submit(
                        extract_interactions,
                        reader,
                        name,
                        some,
                        outline.users,
                        outline.items,
                        times,
                    )
                    for some in ranges
                ]
                for part in parts:
                    part.result()
                    advance(1)
                tables[name] = pd.concat([part.result() for part in parts], ignore_index=True)
    finally:
        pool.shutdown(cancel_futures=True)
    return replace(Dataset.from_rows(**tables), ratings_roll_up=marker.ratings_roll_up)


def extract_outline(reader: Reader) -> Outline:
    """The nodes, the catalogue, the friendships and the tags."""
    users, tags = _nodes(reader, "User"), _nodes(reader, "Tag")
    items = pd.concat(
        [_nodes(reader, label).assign(kind=kind) for kind, label in LABELS.items()],
        ignore_index=True,
    )
    user_rows, item_rows = NodeRows(pd.Index(users["number"])), NodeRows(pd.Index(items["number"]))
    (links,) = reader.read("extract/links")
    (friendships,) = reader.read("extract/friendships")
    (taggings,) = reader.read("extract/taggings")
    tables = {
        "users": users,
        "items": items,
        "tags": tags,
        "links": _inside(item=item_rows.of(links["item"]), parent=item_rows.of(links["parent"])),
        "friendships": _inside(
            user=user_rows.of(friendships["user"]), friend=user_rows.of(friendships["friend"])
        ),
        "taggings": _inside(
            user=user_rows.of(taggings["user"]),
            item=item_rows.of(taggings["item"]),
            tag=pd.Index(tags["id"]).get_indexer(pd.Index(taggings["tag"], dtype="str")),
        ),
    }
    return Outline(tables, user_rows, item_rows)


def extract_interactions(
    reader: Reader,
    table: str,
    user_ids: Sequence[str],
    users: NodeRows,
    items: NodeRows,
    times: bool = False,
) -> pd.DataFrame:
    """The `listens` or the `ratings` of some users, by row number."""
    relationship, amount = INTERACTIONS[table]
    rows = reader.read("extract/interactions", users=user_ids, type=relationship, times=times)

    def joined(key: str, dtype: type[np.number[Any]]) -> Any:
        return np.concatenate([np.empty(0, dtype), *(np.array(row[key], dtype) for row in rows)])

    counts = np.array([len(row["items"]) for row in rows], dtype=np.intp)
    columns = {
        "user": np.repeat(users.of([row["user"] for row in rows]), counts),
        "item": items.of(joined("items", np.int64)),
        amount: joined("amounts", np.int64 if table == "listens" else np.float32),
    }
    if times:
        seconds = joined("times", np.float64)
        columns["time"] = np.where(seconds == -1, np.nan, seconds)
    edges = pd.DataFrame(columns)
    return edges[edges["item"] >= 0]


def _nodes(reader: Reader, label: str) -> pd.DataFrame:
    (found,) = reader.read("extract/nodes", label=label)
    if found["notText"] is not None:  # Every look-up would miss it, and so lose its edges.
        raise _not_text(label, found["notText"], found["ids"])
    columns = {"number": found["numbers"], "id": found["ids"], "name": found["names"]}
    return pd.DataFrame(columns).astype({"number": "int64", "id": "str", "name": "str"})


def _not_text(label: str, example: object, ids: list[str]) -> TunegraphError:
    twin, count = Counter(ids).most_common(1)[0]
    if count > 1:  # Turning its id into text would break the constraint.
        return TunegraphError(
            f"Two {label} nodes have the id {printable(twin)}, one as text and one not. Move the "
            "second's relationships to the first, and delete the second."
        )
    return TunegraphError(
        f"The {label} node with the id {example} has an id that is not text. Put it right with: "
        f'tunegraph query --write "MATCH (n:{label}) SET n.id = toString(n.id)"'
    )


def _inside(**columns: Ints) -> pd.DataFrame:
    """The edges whose ends all belong to the data set."""
    edges = pd.DataFrame(columns)
    return edges[(edges >= 0).all(axis=1)]
