"""Writing and deleting given facts. Whoever calls these rebuilds what they touched."""

from collections.abc import Iterator

import neo4j
import numpy as np
import pyarrow as pa

from tunegraph.graph.dataset import Dataset
from tunegraph.graph.kinds import LINK_TYPES
from tunegraph.graph.progress import log, step
from tunegraph.graph.writes.derive import Touched, Transactions
from tunegraph.graph.writes.rows import edge_tables, node_tables

BATCH_ROWS = 5_000
"""A larger transaction outlives Java's young generation, and costs more to collect."""
_PROPERTIES = ("plays", "rating", "time", "tags")


def write_facts(transactions: Transactions, dataset: Dataset, *, merge: bool) -> Touched:
    """Write a data set, each batch in the transaction that `transactions` gives.

    With `merge`, its nodes and edges may be there already, and its values replace theirs.
    """
    verb = "merge" if merge else "create"
    nodes, edges = list(node_tables(dataset)), list(edge_tables(dataset))
    touched = Touched()
    created: list[str] = []
    with step("Writing the graph", sum(len(table) for _, table in nodes + edges)) as advance:
        for label, batch in _batches(nodes):
            with transactions() as transaction:
                (row,) = transaction.write(f"write/{verb}-nodes", label=label, **batch.to_pydict())
            created += row["nodes"]
            advance(len(batch))
        # Edges find their ends by element id, which spares two index seeks an edge.
        element_ids = np.array(created, dtype=object)
        user_ids = dataset.users["id"].to_numpy()
        for type_, batch in _batches(edges):
            start, end = batch["start"].to_numpy(), batch["end"].to_numpy()
            used, places = np.unique(np.r_[start, end], return_inverse=True)
            values = batch.drop_columns(["start", "end"]).to_pydict()
            with transactions() as transaction:
                transaction.write(
                    f"write/{verb}-edges",
                    type=type_,
                    nodes=element_ids[used].tolist(),
                    start=places[: len(batch)].tolist(),
                    end=places[len(batch) :].tolist(),
                    **dict.fromkeys(_PROPERTIES) | values,
                )
            if type_ in LINK_TYPES.values():
                touched.relinked.update(element_ids[start])
            elif type_ == "TAGGED":
                touched.taggers.update(user_ids[start])
                touched.tagged.update(element_ids[end])
            elif type_ != "FRIEND":
                touched.listeners.update(user_ids[start])
            advance(len(batch))
    return touched


def delete_everything(transactions: Transactions) -> None:
    """Delete the data set and the histories' nodes, a batch at a time, and nobody else's data."""

    def repeat(query: str) -> Iterator[neo4j.Record]:
        while True:
            with transactions() as transaction:
                (row,) = transaction.write(query, limit=BATCH_ROWS)
            yield row
            if row["done"] < BATCH_ROWS:
                return

    with step("Deleting the old data set"):
        list(repeat("write/delete-edges-batch"))
        kept = sum(row["kept"] for row in repeat("write/delete-nodes-batch"))
    if kept:
        log.warning(
            "Old nodes with labels or relationships that are not tunegraph's: %s. They stay, "
            "outside the data set, under the label Replaced.",
            f"{kept:,}",
        )


def _batches(tables: list[tuple[str, pa.Table]]) -> Iterator[tuple[str, pa.Table]]:
    for name, table in tables:
        for first in range(0, len(table), BATCH_ROWS):
            yield name, table.slice(first, BATCH_ROWS)
