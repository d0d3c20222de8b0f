"""The graph as it would be without some pairs, inside a transaction that is always rolled back."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import neo4j

from tunegraph.graph.database import Database, Reader, Transaction
from tunegraph.graph.home import Home
from tunegraph.graph.progress import step
from tunegraph.graph.writes import derive
from tunegraph.graph.writes.transaction import locked
from tunegraph.graph.writes.unlink import unlink

if TYPE_CHECKING:
    import pandas as pd


class HeldOut:
    """A view of a split. It can be read, and there is no way to commit it."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return self._transaction.read(query, **parameters)


@contextmanager
def held_out(
    database: Database,
    home: Home,
    pairs: "pd.DataFrame",
    *,
    rebuild: Collection[str] = derive.DERIVED,
) -> Iterator[Reader]:
    """Hide every edge between each `user` and `item` of a `kind`, and to its albums and tracks.

    `rebuild` names the relationship types that the caller reads. Derived edges of any other type
    may be stale, and still tell of the hidden pairs. Other writers wait until the block ends.
    """
    with locked(database, home, commit=False) as (transaction, marker):
        marker.require_finished()
        with step("Holding out"):
            columns = (pairs[name].tolist() for name in ("user", "kind", "item"))
            _, touched = unlink(transaction, zip(*columns, strict=True))
            derive.rebuild(derive.within(transaction), touched, rebuild)
        yield HeldOut(transaction)
