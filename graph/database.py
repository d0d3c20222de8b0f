"""The query runner: every Cypher file reaches Neo4j through here."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import neo4j

from tunegraph import cypher
from tunegraph.graph.address import Address
from tunegraph.graph.home import Home


class Reader(Protocol):
    """The live graph, or a transaction's view of it."""

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run the Cypher file of this name."""


class Transaction:
    """An open transaction. Only its owner can end it."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        return list(self._transaction.run(cypher.prepared(query, parameters), parameters))

    write = read


class Database:
    """A connection pool to one Neo4j database."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._driver = neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
        )

    @classmethod
    def open(cls, home: Home, address: Address | None = None) -> "Database":
        """Connect to the given server, or else to the home's own, which is started if need be."""
        if address is None:
            from tunegraph.graph.server.managed import ManagedServer

            address = ManagedServer(home).start()
        return cls(address)

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def session(self, *, write: bool = False) -> Iterator[neo4j.Session]:
        """A driver session, in which the driver's failures become our own error."""
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        with self._driver.session(
            database=self.address.database, default_access_mode=mode
        ) as session:
            yield session

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        with self.session() as session:
            return list(session.run(cypher.prepared(query, parameters), parameters))
