"""Transactions that write, one at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tunegraph.graph.database import Database, Transaction
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.home import Home
from tunegraph.graph.marker import NO_DATA, Marker, parse_marker
from tunegraph.graph.progress import log

OTHER_WRITER = "another load, change, training or evaluation"
_PATIENCE_SECONDS = 3.0


@contextmanager
def writing(database: Database, home: Home) -> Iterator[Transaction]:
    """A transaction that is committed at the end, unless it fails or changes nothing."""
    with locked(database, home, commit=True) as (transaction, marker):
        marker.require_finished()
        yield transaction


@contextmanager
def locked(database: Database, home: Home, *, commit: bool) -> Iterator[tuple[Transaction, Marker]]:
    """Wait until no other writer is at work, in this home or in any other on the same database.

    Every writer locks the marker before anything else, so none can deadlock with another.
    """
    with home.lock("write", OTHER_WRITER), database.transaction(commit=commit) as transaction:
        notice = threading.Timer(
            _PATIENCE_SECONDS, log.warning, ["Waiting for %s to finish.", OTHER_WRITER]
        )
        notice.start()
        try:
            marker = parse_marker(transaction.write("write/lock-marker"))
        finally:
            notice.cancel()
        if marker is None:
            raise TunegraphError(NO_DATA)
        transaction.changed = False  # A new revision is not worth committing by itself.
        yield transaction, marker
