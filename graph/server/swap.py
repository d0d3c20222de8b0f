"""Replacing parts of a home all at once.

The new parts are built in a folder that is laid out like a home. Renaming that folder is the one
moment of change: before it the old parts are untouched, and after it any later start of the server
finishes moving the new ones into place. The server is stopped throughout.
"""

from collections.abc import Callable
from pathlib import Path

from tunegraph.graph.home import Home
from tunegraph.graph.server.files import flush, remove
from tunegraph.graph.server.instance import Instance

Parts = Callable[[Home], list[Path]]


def store_only(home: Home) -> list[Path]:
    return [Instance(home.server).data]


def beside_the_store(home: Home) -> list[Path]:
    return [home.models, home.histories, home.evaluation]


def everything(home: Home) -> list[Path]:
    return store_only(home) + beside_the_store(home)


def prepare(staged: Home, parts: Parts) -> None:
    """Mark the parts that are to be replaced by nothing, and put it all on the disk."""
    for part in parts(staged):
        if not part.exists():
            _absence_of(part).touch()
    for path in [*staged.path.rglob("*"), staged.path]:
        flush(path)


def commit(staged: Home, home: Home) -> None:
    staged.path.rename(_incoming(home).path)
    flush(home.server)


def complete(home: Home) -> None:
    """Move in the parts of a committed swap, if there is one. Safe to interrupt and repeat."""
    incoming = _incoming(home)
    if not incoming.path.exists():
        return
    for new, old in zip(everything(incoming), everything(home), strict=True):
        if new.exists():
            remove(old)
            new.rename(old)
        elif _absence_of(new).exists():
            remove(old)
        flush(old.parent)
    remove(incoming.path)


def _incoming(home: Home) -> Home:
    return Home(home.server / "incoming")


def _absence_of(part: Path) -> Path:
    return part.with_name(f"{part.name}.absent")
