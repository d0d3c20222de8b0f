"""Writing a load in the way that keeps the old data or the new whole.

Small data goes in one transaction. Large data goes through the admin importer into a new store,
which is then swapped in. A server of the user's cannot swap, so it gets batches under a mark. So
does data of middling size in place of none or of the sample: that is faster, and risks no more.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace as with_fields
from functools import partial

from tunegraph.graph.database import Database, Reader, Transaction
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.extract import extract
from tunegraph.graph.failures import ServerMemoryError
from tunegraph.graph.history.loading import rematch_histories
from tunegraph.graph.home import Home
from tunegraph.graph.progress import log, step
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.text import printable
from tunegraph.graph.writes.combining import combined, fingerprint
from tunegraph.graph.writes.deciding import Load, decide
from tunegraph.graph.writes.derive import Transactions, rebuild, within
from tunegraph.graph.writes.facts import delete_everything, write_facts
from tunegraph.graph.writes.handmade import foreign_data, handmade_data
from tunegraph.graph.writes.importer import import_dataset
from tunegraph.graph.writes.personal import PersonalPart
from tunegraph.graph.writes.schema import claim, other_constraints
from tunegraph.graph.writes.transaction import OTHER_WRITER, locked

# Both count the nodes and relationships that a load creates and deletes.
TRANSACTION_LIMIT = 300_000
"""Each takes about 1.5 kB of the server's heap until the commit."""
FIRST_LOAD_BATCHES_LIMIT = 1_500_000
"""Above this, the importer makes up for the two restarts that it costs."""


def load_dataset(
    database: Database, home: Home, reading: Reading, *, replace: bool = False, add: bool = False
) -> bool:
    """Write a data set and all that derives from it. Says whether it is a new one for the home."""
    if replace and add:
        raise TunegraphError("Give either --replace or --add, and not both.")
    digest = fingerprint(reading.dataset)

    def attempt(transaction_limit: int) -> bool:
        with locked(database, home, commit=True) as (transaction, marker):
            load = decide(transaction, marker, reading, digest, replace=replace, add=add)
            if load is None:
                return False
            if load.size < transaction_limit:
                _write_at_once(transaction, home, load)
                return not load.adds
            mark = None if _should_import(database, transaction, load) else _mark(transaction, load)
        if mark:
            _write_batches(partial(_batch, database, home, mark), home, load)
        else:
            _import(database, home, load)
        return not load.adds

    with home.lock("write", OTHER_WRITER):
        claim(database, home)
        try:
            return attempt(TRANSACTION_LIMIT)
        except ServerMemoryError:  # This server's heap is smaller than the limit assumes.
            return attempt(0)


def _write(transactions: Transactions, load: Load) -> None:
    if load.deletes:
        delete_everything(transactions)
    touched = write_facts(transactions, load.dataset, merge=load.adds)
    if load.adds and load.after.ratings_roll_up:
        # These rows may be the ones that turn it on, and a history can have rated tracks before.
        with transactions() as transaction:
            touched.listeners.update(row["id"] for row in transaction.read("write/personal-users"))
    rebuild(transactions, touched if load.adds else None)


def _write_at_once(transaction: Transaction, home: Home, load: Load) -> None:
    if load.after != load.before:
        transaction.write("write/set-marker", values=load.after.properties())
    _write(within(transaction), load)
    rematch_histories(transaction, home)


def _mark(transaction: Transaction, load: Load) -> str:
    """Mark the data as not whole, and return the mark."""
    mark = uuid.uuid4().hex
    during = with_fields(load.after, unfinished=mark, adding=load.fingerprint if load.adds else "")
    transaction.write("write/set-marker", values=during.properties())
    return mark


@contextmanager
def _batch(database: Database, home: Home, mark: str) -> Iterator[Transaction]:
    """Between batches, a load from another home may put its own mark. Then this one stops."""
    with locked(database, home, commit=True) as (transaction, marker):
        if marker.unfinished != mark:
            raise TunegraphError(
                "Another load has taken over this database, so this one stopped. "
                "See what it holds with `tunegraph stats` when the other is done."
            )
        yield transaction


def _write_batches(batches: Transactions, home: Home, load: Load) -> None:
    _write(batches, load)
    with batches() as transaction:
        transaction.write("write/set-marker", values=load.after.properties())
        rematch_histories(transaction, home)


def _should_import(database: Database, reader: Reader, load: Load) -> bool:
    if not database.address.managed or (load.adds and load.before.unfinished):
        return False
    nothing_to_lose = not load.before.dataset or (load.before.unfinished and not load.before.adding)
    expendable = nothing_to_lose or load.replaces_sample
    # A constraint that the data breaks would stop batches halfway, again and again.
    if expendable and load.size < FIRST_LOAD_BATCHES_LIMIT and not other_constraints(database):
        return False
    with step("Looking for data of your own"):
        own = next((handmade_data if load.adds else foreign_data)(reader), None)
    if own:
        log.info("This load goes in batches, since a new store would lose %s.", printable(own))
    return not own


def _import(database: Database, home: Home, load: Load) -> None:
    dataset, personal = load.dataset, PersonalPart([], [])
    if load.adds:
        dataset = combined(extract(database, times=True), dataset)
        personal = PersonalPart.read(database)

    def finish(staged: Transactions) -> None:
        with staged() as transaction:
            transaction.write("write/create-marker", format=load.after.format)
            values = load.after.properties() | {"revision": load.after.revision}
            transaction.write("write/set-marker", values=values)
            personal.write(transaction)
        rebuild(staged, None)
        with staged() as transaction:
            rematch_histories(transaction, home)

    import_dataset(database, home, dataset, finish)
