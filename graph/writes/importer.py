"""Large loads on the home's own server, through Neo4j's admin importer."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from tunegraph.graph.address import Address
from tunegraph.graph.database import Database
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.progress import step
from tunegraph.graph.server.files import disk_errors, remove
from tunegraph.graph.server.managed import ManagedServer
from tunegraph.graph.writes.derive import Transactions
from tunegraph.graph.writes.rows import edge_tables, node_tables
from tunegraph.graph.writes.schema import copy_other_indexes, create_indexes

_HEADERS = {
    "number": ":ID",
    "start": ":START_ID",
    "end": ":END_ID",
    "plays": "plays:long",
    "rating": "rating:double",
    "tags": "tags:string[]",
}
_CHUNK_ROWS = 1_000_000
_LIST_SEPARATORS = "\x1f\x1e\x1d\x1c|;"


def import_dataset(
    database: Database, home: Home, dataset: Dataset, finish: Callable[[Transactions], None]
) -> None:
    """Build a new store beside the old, let `finish` complete it, and swap it in.

    The caller holds the home's write lock.
    """

    def complete(address: Address) -> None:
        with closing(Database(address)) as staged:
            # First, since ours give way to an equal one under another name, and these do not.
            copy_other_indexes(database, staged)
            create_indexes(staged)
            finish(partial(staged.transaction, commit=True))

    server = ManagedServer(home)
    try:
        with disk_errors("Cannot write the importer's files"):
            remove(server.scratch)
            server.scratch.mkdir(parents=True)
            arguments = _write_files(dataset, server.scratch)
        database.reconnect(server.import_store(arguments, complete))
    finally:
        remove(server.scratch)


def _write_files(dataset: Dataset, folder: Path) -> list[str]:
    """Write a file for each label and type, and return the importer's options for them."""
    separator = _list_separator(dataset)
    arguments = [
        # Nodes are numbered from 0, so the importer needs no table of ids to find an edge's ends.
        "--id-type=actual",
        f"--array-delimiter=U+{ord(separator):04X}",
        "--legacy-style-quoting=false",
    ]
    if _has_line_breaks(dataset):  # Which makes the importer read on one thread.
        arguments.append("--multiline-fields=true")
    nodes, edges = list(node_tables(dataset)), list(edge_tables(dataset))
    with step("Writing the importer's files", sum(len(t) for _, t in nodes + edges)) as advance:
        first = 0
        for label, table in nodes:
            numbered = table.append_column("number", pa.array(np.arange(len(table)) + first))
            first += len(table)
            arguments.append(f"--nodes={label}={_write(numbered, folder / label, advance)}")
        for type_, table in edges:
            if "tags" in table.column_names:
                joined = pc.binary_join(table["tags"], separator)
                table = table.drop_columns("tags").append_column("tags", joined)
            arguments.append(f"--relationships={type_}={_write(table, folder / type_, advance)}")
    return arguments


def _write(table: pa.Table, stem: Path, advance: Callable[[float], None]) -> Path:
    whole_seconds = "time" in table.column_names and pa.types.is_integer(table["time"].type)
    headers = _HEADERS | {"time": "time:long" if whole_seconds else "time:double"}
    path = stem.with_suffix(".csv")
    with path.open("wb") as file:
        file.write(
            ",".join(headers.get(name, name) for name in table.column_names).encode() + b"\n"
        )
        for chunk in table.to_batches(_CHUNK_ROWS):
            pyarrow.csv.write_csv(chunk, file, pyarrow.csv.WriteOptions(include_header=False))
            advance(len(chunk))
    return path


def _list_separator(dataset: Dataset) -> str:
    """The importer cannot escape one, so it must be in no tag's id."""
    used = set("".join(dataset.tags["id"]))
    for separator in _LIST_SEPARATORS:
        if separator not in used:
            return separator
    raise TunegraphError("The tags hold control characters that cannot be imported. Remove them.")


def _has_line_breaks(dataset: Dataset) -> bool:
    return any(
        nodes[column].str.contains("[\r\n]").any()
        for nodes in (dataset.users, dataset.items, dataset.tags)
        for column in ("id", "name")
    )
