"""How many nodes and relationships of each kind there are, given and derived."""

from collections.abc import Mapping

import pandas as pd

from tunegraph.graph.database import Reader
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.kinds import LABELS, LINK_TYPES
from tunegraph.graph.progress import step

_NODES = ("User", *LABELS.values(), "Tag")
_RELATIONSHIPS = (
    *("LISTENED", "RATED", "FRIEND", "TAGGED"),
    *LINK_TYPES.values(),
    *("HAS_TAG", "USES_TAG"),
)


def count_graph(reader: Reader) -> pd.DataFrame:
    """A row for each `kind` of node and relationship: its `count`, `given` and `derived`."""
    with step("Counting"):
        rows = [*reader.read("stats/nodes"), *reader.read("stats/relationships")]
    return _table({row["kind"]: (row["count"], row["derived"]) for row in rows})


def count_dataset(dataset: Dataset) -> pd.DataFrame:
    """The same table for facts that are not in a graph, so that nothing is derived."""
    kinds = dataset.items["kind"]
    counts = {
        "User": len(dataset.users),
        "Tag": len(dataset.tags),
        "LISTENED": len(dataset.listens),
        "RATED": len(dataset.ratings),
        "FRIEND": len(dataset.friendships),
        "TAGGED": len(dataset.taggings.drop_duplicates(["user", "item"])),
        **kinds.map(LABELS).value_counts().to_dict(),
        **kinds.take(dataset.links["parent"].tolist()).map(LINK_TYPES).value_counts().to_dict(),
    }
    return _table({str(kind): (count, 0) for kind, count in counts.items()})


def _table(counts: Mapping[str, tuple[int, int]]) -> pd.DataFrame:
    rows = []
    # Written neighbours and recommendations are listed only where there are some.
    for kind in dict.fromkeys([*_NODES, *_RELATIONSHIPS, *sorted(counts)]):
        count, derived = counts.get(kind, (0, 0))
        element = "node" if kind in _NODES else "relationship"
        rows.append((element, kind, count, count - derived, derived))
    return pd.DataFrame(rows, columns=["element", "kind", "count", "given", "derived"])
