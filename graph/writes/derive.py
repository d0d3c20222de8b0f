"""Everything that is derived from the given facts, and the one piece of code that rebuilds it.

Each query in `cypher/derive` works out what should be there, compares it with what is, and writes
only the difference. So a load, one new listen, a held-out split and a repair are the same work.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from tunegraph.graph.database import Database, Reader, Transaction
from tunegraph.graph.home import Home
from tunegraph.graph.marker import require_data
from tunegraph.graph.progress import step
from tunegraph.graph.writes.transaction import OTHER_WRITER, writing

DERIVED = ("LISTENED", "RATED", "USES_TAG", "HAS_TAG", "IN_GENRE")
"""The relationship types that can be derived."""

BATCH_EDGES = 100_000
_TYPICAL_EDGES = 100

Transactions: TypeAlias = Callable[[], AbstractContextManager[Transaction]]
"""Gives each batch of a long write its transaction: a new one, or always the same."""


def within(transaction: Transaction) -> Transactions:
    """Put every batch in one transaction."""
    return lambda: nullcontext(transaction)


@dataclass
class Touched:
    """The nodes whose given edges a write changed: users by id, items by element id."""

    listeners: set[str] = field(default_factory=set)
    """Users whose listens or ratings changed."""
    taggers: set[str] = field(default_factory=set)
    tagged: set[str] = field(default_factory=set)
    relinked: set[str] = field(default_factory=set)
    """Items that gained an album, an artist or a genre."""

    def update(self, other: "Touched") -> None:
        for name, nodes in vars(other).items():
            getattr(self, name).update(nodes)


def rebuild(
    transactions: Transactions,
    touched: Touched | None,
    types: Collection[str] = DERIVED,
    *,
    repair: bool = False,
) -> None:
    """Bring these derived types up to date around the touched nodes, or else everywhere.

    A derivation whose inputs the graph lacks altogether is skipped, unless `repair` says that
    they may have been deleted by hand.
    """
    with transactions() as transaction:
        work = list(_plan(transaction, touched, set(types), repair))
    with step("Deriving ratings, tags and genres", len(work)) as advance:
        for query, parameters in work:
            with transactions() as transaction:
                transaction.write(query, **parameters)
            advance(1)


def refresh(database: Database, home: Home) -> None:
    """Rebuild everything after edits made by hand. If there were none, nothing is written."""
    with home.lock("write", OTHER_WRITER):
        require_data(database)
        rebuild(partial(writing, database, home), None, repair=True)


def _plan(
    reader: Reader, touched: Touched | None, types: set[str], repair: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The queries to run, each after those whose results it reads."""
    has = {row["fact"] for row in reader.read("derive/inputs") if row["number"]}
    if touched is None:
        listeners = taggers = _sizes(reader, "derive/all-users")
        tagged = _sizes(reader, "derive/all-tagged-items")
    else:
        listeners, taggers, tagged = (
            dict.fromkeys(sorted(nodes), _TYPICAL_EDGES)
            for nodes in (touched.listeners, touched.taggers, touched.tagged)
        )
        if touched.relinked:
            listeners |= _sizes(reader, "derive/listeners-of", items=list(touched.relinked))
    if "IN_GENRE" in types and "givenGenres" not in has:
        types.add("HAS_TAG")

    # Roll-ups are never optional: they would give away a held-out track.
    if repair or ("listens" in has and "links" in has):
        yield from _batches("derive/listens", "users", listeners)
    if "RATED" in types and (repair or "listens" in has or "ratingsRollUp" in has):
        yield from _batches("derive/ratings", "users", listeners, rollUp="ratingsRollUp" in has)
    if "USES_TAG" in types and (repair or "tags" in has):
        yield from _batches("derive/user-tags", "users", taggers)
    if "HAS_TAG" in types and (repair or "tags" in has):
        yield from _batches("derive/item-tags", "items", tagged)
    if "IN_GENRE" not in types:
        return
    if "givenGenres" in has and (touched is None or touched.relinked or "standInGenres" in has):
        artists = _sizes(reader, "derive/all-artists")
        yield from _batches("derive/genres-from-catalogue", "artists", artists)
    elif "givenGenres" not in has and (repair or ("tags" in has and tagged)):
        artists = _sizes(reader, "derive/all-artists") if touched is None else tagged
        yield from _batches("derive/genres-from-tags", "artists", artists)
    else:
        return
    yield "derive/tidy-genres", {}


def _sizes(reader: Reader, query: str, **parameters: Any) -> dict[str, int]:
    (row,) = reader.read(query, **parameters)
    return dict(zip(row["nodes"], row["edges"], strict=True))


def _batches(
    query: str, name: str, sizes: Mapping[str, int], **parameters: Any
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Split nodes by their numbers of edges, which bounds a query's memory."""
    batch: list[str] = []
    edges = 0
    for node, size in sizes.items():
        batch.append(node)
        edges += size + 1
        if edges >= BATCH_EDGES:
            yield query, {name: batch, **parameters}
            batch, edges = [], 0
    if batch:
        yield query, {name: batch, **parameters}
