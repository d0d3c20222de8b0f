"""The query runner: every Cypher file reaches Neo4j through here."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol, TypeVar

import neo4j
from neo4j.exceptions import DriverError, Neo4jError

from tunegraph import cypher
from tunegraph.graph.address import Address
from tunegraph.graph.failures import UnreachableError, explain
from tunegraph.graph.home import Home

_CONNECT_SECONDS = 6.0
_MANAGED_CONNECT_SECONDS = 60.0  # It is known to be up, so silence only means a busy machine.
_ALL_ROWS = -1

_T = TypeVar("_T")

# With no handler at all, Python prints the driver's log of a failure beside our own message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Reader(Protocol):
    """The live graph, or a transaction's view of it."""

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run the Cypher file of this name."""


class Transaction:
    """An open transaction. Only its owner can end it."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction
        self.changed = False
        """Whether there is anything to commit."""

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        result = self._transaction.run(cypher.prepared(query, parameters), parameters)
        records = list(result)
        self.changed |= _has_changes(result)
        return records

    write = read

    def run(self, text: str, parameters: dict[str, Any] | None = None) -> neo4j.Result:
        """Run a user's own Cypher, which may change anything."""
        self.changed = True
        return self._transaction.run(text, parameters)


class Database:
    """A connection pool to one Neo4j database."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._driver = _connect(address)
        self._managed_home: Home | None = None

    @classmethod
    def open(cls, home: Home, address: Address | None = None) -> "Database":
        """Connect to the given server, or else to the home's own, which is started if need be."""
        database = cls(address or _start(home))
        if address is None:
            database._managed_home = home
        return database

    def close(self) -> None:
        self._driver.close()

    def reconnect(self, address: Address) -> None:
        """Follow a server that has restarted, perhaps on another port."""
        self._driver.close()
        self.address, self._driver = address, _connect(address)

    @contextmanager
    def session(self, *, write: bool = False, fetch_size: int = 1000) -> Iterator[neo4j.Session]:
        """A driver session, in which the driver's failures become our own error."""
        session = self._driver.session(
            database=self.address.database,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            fetch_size=fetch_size,
        )
        try:
            try:
                yield session
            except KeyboardInterrupt:
                # A polite close would wait for the running query. Told of a cancellation, the
                # driver drops the connection instead, and the server rolls back.
                session.__exit__(asyncio.CancelledError, None, None)  # type: ignore[no-untyped-call]
                raise
            finally:
                session.close()
        except (Neo4jError, DriverError) as error:
            raise explain(error, self.address) from error

    def read(self, query: str, /, **parameters: Any) -> list[neo4j.Record]:
        def attempt() -> list[neo4j.Record]:
            with self.session(fetch_size=_ALL_ROWS) as session:
                return list(session.run(cypher.prepared(query, parameters), parameters))

        return self._following_restarts(attempt)

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[Transaction]:
        """A write transaction. It is committed only if asked, without error, and with changes."""

        def begin() -> tuple[ExitStack, neo4j.Transaction]:
            with ExitStack() as stack:
                session = stack.enter_context(self.session(write=True, fetch_size=_ALL_ROWS))
                begun = session.begin_transaction()
                return stack.pop_all(), begun

        stack, begun = self._following_restarts(begin)
        with stack:  # Closing the session rolls back whatever was not committed.
            transaction = Transaction(begun)
            yield transaction
            if commit and transaction.changed:
                begun.commit()

    def _following_restarts(self, attempt: Callable[[], _T]) -> _T:
        """Another process may have restarted the home's server, for a restore or a large load."""
        try:
            return attempt()
        except UnreachableError:
            if self._managed_home is None:
                raise
        if (address := _start(self._managed_home)) != self.address:
            self.reconnect(address)
        return attempt()


def _start(home: Home) -> Address:
    from tunegraph.graph.server.managed import ManagedServer

    return ManagedServer(home).start()


def _connect(address: Address) -> neo4j.Driver:
    seconds = _MANAGED_CONNECT_SECONDS if address.managed else _CONNECT_SECONDS
    try:
        return neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password),
            connection_timeout=seconds,
            connection_acquisition_timeout=seconds,
            telemetry_disabled=True,
            notifications_min_severity="OFF",
        )
    except (DriverError, ValueError):
        # The driver's own message may repeat the URI, with a password in it.
        raise UnreachableError(
            "NEO4J_URI is not a Neo4j address. Write it like bolt://localhost:7687, and put the "
            "login in NEO4J_USERNAME and NEO4J_PASSWORD."
        ) from None


def _has_changes(result: neo4j.Result) -> bool:
    counters = result.consume().counters
    schema_changes = counters.indexes_added + counters.constraints_added
    return bool(counters.contains_updates or schema_changes)
