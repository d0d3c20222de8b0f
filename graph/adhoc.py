"""Cypher that a user wrote: streamed, read-only unless asked, and ended once nobody waits."""

import uuid
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import neo4j
from neo4j.exceptions import ClientError, Neo4jError

from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.progress import log, step

BATCH_ROWS = 5000


class Batch(NamedTuple):
    columns: list[str]
    records: list[neo4j.Record]


def stream(
    database: Database, text: str, parameters: Mapping[str, Any], *, write: bool = False
) -> Generator[Batch]:
    """Run a query and yield its rows in batches, at least one.

    Ctrl-C, or closing the stream early, ends the query on the server.
    """
    token = uuid.uuid4().hex
    query = neo4j.Query(text, metadata={"tunegraph": token})
    try:
        with database.session(write=write, fetch_size=BATCH_ROWS) as session, _refusals():
            with step("Running the query"):
                result = session.run(query, dict(parameters))
                # A write commits after its last row, which a closed pipe must not prevent.
                records = list(result) if write else result.fetch(BATCH_ROWS)
            columns = list(result.keys())
            if write:
                _report_changes(result.consume().counters)
                yield Batch(columns, records)
                return
            try:
                yield Batch(columns, records)
                while records := result.fetch(BATCH_ROWS):
                    yield Batch(columns, records)
            except GeneratorExit:
                _terminate(database, token)
                with suppress(Neo4jError):
                    result.consume()
    except KeyboardInterrupt:
        _terminate(database, token)
        raise


def _terminate(database: Database, token: str) -> None:
    with suppress(TunegraphError):  # A server that is gone runs no query.
        database.read("lookup/terminate", token=token)


@contextmanager
def _refusals() -> Iterator[None]:
    """Faults of the query itself. The session explains those of the connection."""
    try:
        yield
    except ClientError as error:
        if (error.code or "").startswith(("Neo.ClientError.Security", "Neo.ClientError.Database")):
            raise
        raise TunegraphError(_explanation(error)) from error
    except OverflowError as error:
        raise TunegraphError("A parameter is too large for a 64-bit integer.") from error


def _explanation(error: ClientError) -> str:
    match (error.code or "").rpartition(".")[2]:
        case "AccessMode":
            return "This query would change the graph, so it was not run. Allow that with --write."
        case "ParameterMissing":
            return f"{error.message}. Give each with --param NAME=VALUE."
    return f"Neo4j refused the query: {error.message}"


def _report_changes(counters: neo4j.SummaryCounters) -> None:
    changes = [
        f"{name.replace('_', ' ')}: {count:,}"
        for name, count in vars(counters).items()
        if type(count) is int and count
    ]
    if changes:
        log.warning(
            "Changed the graph (%s). `tunegraph train` rebuilds what is derived from it.",
            ", ".join(changes),
        )
    else:
        log.info("The query changed nothing.")
