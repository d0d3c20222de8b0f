"""Claiming a database: its constraints, its indexes and the marker."""

from neo4j import Record
from neo4j.exceptions import Neo4jError

from tunegraph import cypher
from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.marker import FORMAT, parse_marker
from tunegraph.graph.progress import step
from tunegraph.graph.text import printable
from tunegraph.graph.writes.transaction import OTHER_WRITER

_INDEX_PREFIXES = ("schema/unique-", "schema/index-")


def claim(database: Database, home: Home) -> None:
    """Make a database ready for a first write, unless its labels belong to somebody else."""
    with home.lock("write", OTHER_WRITER):
        # Labels are looked for first: a marker that appears in between then still explains them.
        taken = [record["label"] for record in database.read("schema/labels-in-use")]
        marker = parse_marker(database.read("schema/marker"))
        if taken and marker is None:
            raise TunegraphError(
                f"This database has {', '.join(taken)} nodes that tunegraph did not write, so "
                "nothing was changed. Use a database without them, or unset NEO4J_URI and "
                "tunegraph runs its own."
            )
        create_indexes(database)
        if marker is None:
            with database.transaction(commit=True) as transaction:
                transaction.write("write/create-marker", format=FORMAT)


def create_indexes(database: Database) -> None:
    """Create the constraints and indexes that are missing."""
    present = {record["name"] for record in database.read("schema/list-indexes")}
    if missing := [query for name, query in _our_indexes().items() if name not in present]:
        with step("Creating indexes"):
            with database.transaction(commit=True) as transaction:
                for query in missing:
                    transaction.write(query)
            database.read("schema/await-indexes")


def copy_other_indexes(source: Database, target: Database) -> None:
    """Give a new store the constraints and indexes that a person made in the old one."""
    with step("Creating your indexes"), target.transaction(commit=True) as transaction:
        for name, statement in other_constraints(source):
            try:
                transaction.run(statement).consume()
            except Neo4jError as error:
                if not (error.code or "").endswith("ConstraintCreationFailed"):
                    raise
                raise TunegraphError(
                    f"The new data breaks your constraint {printable(name)}, so nothing was "
                    "changed. Correct the data, or remove the constraint with DROP CONSTRAINT. "
                    f"Neo4j says: {printable(error.message or '')}"
                ) from error
        for (statement,) in source.read("schema/other-indexes", ours=list(_our_indexes())):
            transaction.run(statement).consume()


def other_constraints(database: Database) -> list[Record]:
    """The name and the statement of each constraint that a person made."""
    return database.read("schema/other-constraints", ours=list(_our_indexes()))


def _our_indexes() -> dict[str, str]:
    """The query that creates each, by its name, which is that of its file."""
    return {
        query.replace("schema/", "tunegraph_").replace("-", "_"): query
        for query in cypher.names("schema")
        if query.startswith(_INDEX_PREFIXES)
    }
