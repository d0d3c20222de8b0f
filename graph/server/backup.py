"""Backing up and restoring a whole home."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from tunegraph.graph.address import Address
from tunegraph.graph.database import Database
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.marker import read_marker
from tunegraph.graph.server import archive, swap
from tunegraph.graph.server.files import disk_errors, files_in
from tunegraph.graph.server.launch import holds_nodes
from tunegraph.graph.server.managed import ManagedServer


def back_up(home: Home, file: Path) -> None:
    """Neo4j Community cannot be copied while it runs, so the server pauses for this."""
    server = ManagedServer(home)
    with disk_errors(f"Cannot write the backup {file}"):
        archive.check_target(home, file)
        with _no_writers(home), server.paused():
            if not server.status().store_bytes:
                raise TunegraphError(
                    f"There is no database in {home.path} to back up. Check --home."
                )
            archive.write(home, file)


def restore(home: Home, file: Path, *, replace: bool) -> None:
    """The home changes only once a server has opened the backup's store and read its marker."""
    server = ManagedServer(home)
    with disk_errors(f"Cannot restore {file}"):
        archive.check(file)
        with _no_writers(home):
            if not replace and _holds_data(server):
                raise TunegraphError(
                    f"The home {home.path} already holds data. "
                    "Add --replace to erase it, or restore into another with --home."
                )
            server.replace(swap.everything, lambda new: archive.unpack(file, new), _check_format)


@contextmanager
def _no_writers(home: Home) -> Iterator[None]:
    with home.lock("models", "training"), home.lock("write", "another write"):
        yield


def _holds_data(server: ManagedServer) -> bool:
    server.settle()
    if files_in(server.home.histories):
        return True
    return bool(server.status().store_bytes) and holds_nodes(server.start())


def _check_format(address: Address) -> None:
    with closing(Database(address)) as database:
        read_marker(database)
