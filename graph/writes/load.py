"""Loading a data set: what a load may do, and the way that keeps the old data or the new whole.

Small data goes in one transaction. Large data goes through the admin importer into a new store,
which is then swapped in. A server of the user's cannot swap, so it gets batches under a mark.
"""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from dataclasses import replace as with_fields
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from tunegraph.graph.database import Database, Reader, Transaction
from tunegraph.graph.dataset import Dataset
from tunegraph.graph.errors import TunegraphError
from tunegraph.graph.extract import extract
from tunegraph.graph.failures import ServerMemoryError
from tunegraph.graph.history.loading import rematch_histories
from tunegraph.graph.home import Home
from tunegraph.graph.kinds import LABELS
from tunegraph.graph.marker import HomeHasData, Marker
from tunegraph.graph.progress import log
from tunegraph.graph.readers.reading import Reading
from tunegraph.graph.text import printable
from tunegraph.graph.writes.combining import combined, fingerprint
from tunegraph.graph.writes.derive import Transactions, rebuild, within
from tunegraph.graph.writes.facts import delete_everything, write_facts
from tunegraph.graph.writes.importer import import_dataset
from tunegraph.graph.writes.personal import PersonalPart
from tunegraph.graph.writes.schema import claim
from tunegraph.graph.writes.transaction import OTHER_WRITER, locked

TRANSACTION_LIMIT = 600_000
"""Nodes and relationships that one transaction may create or delete. Each takes 1.5 kB of heap."""


@dataclass(frozen=True)
class _Load:
    dataset: Dataset
    fingerprint: str
    before: Marker
    after: Marker

    @property
    def adds(self) -> bool:
        return self.after.dataset == self.before.dataset


def load_dataset(
    database: Database, home: Home, reading: Reading, *, replace: bool = False, add: bool = False
) -> bool:
    """Write a data set and all that derives from it. Says whether it is a new one for the home."""
    if replace and add:
        raise TunegraphError("Give either --replace or --add, and not both.")
    digest = fingerprint(reading.dataset)

    def attempt(limit: int) -> bool:
        with locked(database, home, commit=True) as (transaction, marker):
            if (load := _decide(transaction, marker, reading, digest, replace, add)) is None:
                return False
            if _size(transaction, load) < limit:
                _write_at_once(transaction, home, load)
                return not load.adds
            mark = None if _can_swap(database, transaction, load) else _begin(transaction, load)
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
            return attempt(limit=0)


def _decide(
    reader: Reader, marker: Marker, reading: Reading, digest: str, replace: bool, add: bool
) -> _Load | None:
    """What to load, or None where the same facts are loaded already."""
    new = Marker(
        format=marker.format,
        revision=marker.revision,
        dataset=uuid.uuid4().hex,
        source=reading.source,
        is_sample=reading.is_sample,
        ratings_roll_up=bool(reading.dataset.ratings_roll_up),
        scale=float(reading.scale or 0),
        fingerprint=digest,
    )
    replacing = _Load(reading.dataset, digest, marker, new)
    if replace or not marker.dataset:
        return replacing
    if marker.unfinished:
        if digest != (marker.adding or marker.fingerprint):
            raise HomeHasData(
                "Another load into this database is under way or was cut short. Run that one "
                "again to complete it, or give --replace to load this data in its place."
            )
        if not marker.adding:
            return replacing
    if add or marker.unfinished:
        _check_addition(reader, reading.dataset)
        extended = with_fields(marker, unfinished="", adding="", scale=marker.scale or new.scale)
        return _Load(reading.dataset, digest, marker, extended)
    if digest == marker.fingerprint:
        log.info("This data is loaded already, so nothing was changed.")
        return None
    if _is_untouched_sample(reader, marker):
        log.info("This data takes the sample's place.")
        return replacing
    edited = ", with changes of yours" if marker.is_sample else ""
    raise HomeHasData(
        f"This home already holds {printable(marker.source)}{edited}. Give --replace to delete "
        "that and load this, --add if these are more rows with the same ids, or another --home."
    )


def _is_untouched_sample(reader: Reader, marker: Marker) -> bool:
    return (
        marker.is_sample
        and fingerprint(extract(reader, times=True)) == marker.fingerprint
        and not PersonalPart.read(reader).has_edits
    )


def _check_addition(reader: Reader, dataset: Dataset) -> None:
    played = dataset.items["kind"].take(
        pd.unique(np.r_[dataset.listens["item"], dataset.ratings["item"]])
    )
    present = {record["label"] for record in reader.read("schema/labels-in-use")}
    for kind in set(played):
        if LABELS[kind] not in present:
            log.warning("These rows are of %ss, which the data set had none of. See --kind.", kind)
    personal = [record["id"] for record in reader.read("write/personal-users")]
    for user in dataset.users["id"][dataset.users["id"].isin(personal)]:
        raise TunegraphError(
            f"These rows have a user {printable(user)}, which is the name of a personal history "
            "here. Rename that user in the file, or `tunegraph remove user` first."
        )


def _size(reader: Reader, load: _Load) -> float:
    """Roughly how many nodes and relationships the load creates and deletes, derived ones too."""
    data = load.dataset
    once = (data.users, data.items, data.tags, data.links, data.friendships)
    return float(
        sum(map(len, once))
        + len(data.listens) * (3 if len(data.links) else 2)
        + len(data.ratings) * (2 if load.after.ratings_roll_up else 1)
        + len(data.taggings) * 1.5
        + (reader.read("write/size")[0]["size"] if load.before.dataset and not load.adds else 0)
    )


def _can_swap(database: Database, reader: Reader, load: _Load) -> bool:
    """A new store would lose whatever else a person keeps in this one."""
    completes_batches = load.adds and load.before.unfinished
    return bool(
        database.address.managed
        and not completes_batches
        and reader.read("write/only-ours")[0]["onlyOurs"]
    )


def _write(transactions: Transactions, load: _Load) -> None:
    if not load.adds:
        delete_everything(transactions)
    touched = write_facts(transactions, load.dataset, merge=load.adds)
    rebuild(transactions, touched if load.adds else None)


def _write_at_once(transaction: Transaction, home: Home, load: _Load) -> None:
    if load.after != load.before:
        transaction.write("write/set-marker", values=_properties(load.after))
    _write(within(transaction), load)
    rematch_histories(transaction, home)


def _begin(transaction: Transaction, load: _Load) -> str:
    """Mark the data as not whole, and return the mark."""
    mark = uuid.uuid4().hex
    during = with_fields(load.after, unfinished=mark, adding=load.fingerprint if load.adds else "")
    transaction.write("write/set-marker", values=_properties(during))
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


def _write_batches(batches: Transactions, home: Home, load: _Load) -> None:
    _write(batches, load)
    with batches() as transaction:
        transaction.write("write/set-marker", values=_properties(load.after))
        rematch_histories(transaction, home)


def _import(database: Database, home: Home, load: _Load) -> None:
    dataset, personal = load.dataset, PersonalPart([], [])
    if load.adds:
        dataset = combined(extract(database, times=True), dataset)
        personal = PersonalPart.read(database)

    def finish(staged: Transactions) -> None:
        with staged() as transaction:
            transaction.write("write/create-marker", format=load.after.format)
            values = _properties(load.after) | {"revision": load.after.revision}
            transaction.write("write/set-marker", values=values)
            personal.write(transaction)
        rebuild(staged, None)
        with staged() as transaction:
            rematch_histories(transaction, home)

    import_dataset(database, home, dataset, finish)


def _properties(marker: Marker) -> dict[str, Any]:
    """What a load sets on the marker node. Empty fields are left off it."""
    values = {name: None if value == "" else value for name, value in asdict(marker).items()}
    del values["revision"]
    return values
