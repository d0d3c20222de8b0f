"""Everything that is derived from the given facts, and the one piece of code that rebuilds it.

Each query in `cypher/derive` works out what should be there, compares it with what is, and writes
only the difference. So a load, one new listen, a held-out split and a repair are the same work.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from tunegraph.graph.database import Database, Reader, Transaction
from tunegraph.graph.home import Home
from tunegraph.graph.marker import require_data
from tunegraph.graph.progress import step
from tunegraph.graph.writes.keys import search_key
from tunegraph.graph.writes.transaction import OTHER_WRITER, writing

if TYPE_CHECKING:
    from tunegraph.graph.dataset import Dataset

DERIVED = ("LISTENED", "RATED", "USES_TAG", "HAS_TAG", "IN_GENRE")
"""The relationship types that can be derived."""

BATCH_EDGES = 10_000
_TYPICAL_EDGES = 100
_MOST_BATCHES_A_TRANSACTION = 50

Transactions: TypeAlias = Callable[[], AbstractContextManager[Transaction]]
"""Gives each batch of a long write its transaction: a new one, or always the same."""

_Work: TypeAlias = Iterator[tuple[str, dict[str, Any]]]
_Sizes: TypeAlias = dict[str, int]
"""Nodes with their numbers of edges."""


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
    settled: Collection[str] = (),
) -> None:
    """Bring these derived types up to date around the touched nodes, or else everywhere.

    A derivation whose inputs the graph lacks altogether is skipped, unless `repair` says that
    they may have been deleted by hand. `settled` users are known to need no derived listens or
    ratings, and to have none.
    """
    with step("Finding what to derive"), transactions() as transaction:
        has = {row["fact"] for row in transaction.read("derive/inputs") if row["number"]}
        if repair:
            has |= {"links", "tags"}
        if repair or touched or "listens" in has:
            has.add("ranks")  # They may have outlived the last listen.
        work = deque(_plan(transaction, has, touched, types, settled))
    with step("Deriving ratings, tags and genres", len(work)) as advance:
        while work:
            with transactions() as transaction:
                # A check that finds nothing to change needs no transaction of its own.
                for _ in range(min(len(work), _MOST_BATCHES_A_TRANSACTION)):
                    query, parameters = work.popleft()
                    transaction.write(query, **parameters)
                    advance(1)
                    if transaction.changed:
                        break


def refresh(database: Database, home: Home, given: "Dataset | None" = None) -> None:
    """Rebuild everything after edits made by hand. If there were none, nothing is written.

    The `given` facts, if they were just extracted, spare a second walk over the ratings.
    """
    with home.lock("write", OTHER_WRITER):
        require_data(database)
        with step("Checking names"), writing(database, home) as transaction:
            _refresh_keys(transaction)
            settled = _settled_users(transaction, given) if given else set()
        rebuild(partial(writing, database, home), None, repair=True, settled=settled)


def _settled_users(reader: Reader, given: "Dataset") -> set[str]:
    """The users with no listens and no roll-ups, whose ratings are all given ones."""
    if given.ratings_roll_up:
        return set()
    counts = given.ratings["user"].value_counts().reindex(given.users.index, fill_value=0)
    stored = _sizes(reader, "derive/only-raters")
    users = zip(given.users["id"].tolist(), counts.tolist(), strict=True)
    return {user for user, count in users if stored.get(user) == count}


def _refresh_keys(transaction: Transaction) -> None:
    """The one derivation that is not in Cypher, which cannot fold accents as `match_key` does."""
    stale = [
        [node, wanted]
        for label, *columns in transaction.read("derive/names")
        for node, id_, name, key in zip(*columns, strict=True)
        if (wanted := search_key(label, id_, name)) != (None if key is False else key)
    ]
    if stale:
        transaction.write("derive/set-keys", keys=stale)


def _plan(
    reader: Reader,
    has: set[str],
    touched: Touched | None,
    types: Collection[str],
    settled: Collection[str],
) -> _Work:
    """The queries to run, each after those whose results it reads."""
    listeners, taggers, tagged = _scope(reader, touched)
    listeners = {user: edges for user, edges in listeners.items() if user not in settled}
    # Roll-ups are never optional: they would give away a held-out track.
    if {"listens", "links"} <= has:
        yield from _batches("derive/listens", "users", listeners)
    if "RATED" in types and has & {"ranks", "ratingsRollUp"}:
        yield from _batches("derive/ratings", "users", listeners, rollUp="ratingsRollUp" in has)
    if "USES_TAG" in types and "tags" in has:
        yield from _batches("derive/user-tags", "users", taggers)

    tags_stand_in = "IN_GENRE" in types and "tags" in has and "givenGenres" not in has
    if tags_stand_in or ("HAS_TAG" in types and "tags" in has):
        yield from _batches("derive/item-tags", "items", tagged)
    if tags_stand_in and (touched is None or tagged):
        artists = tagged if touched else _sizes(reader, "derive/all-artists")
        yield from _batches("derive/genres-from-tags", "artists", artists)
        yield "derive/tidy-genres", {}

    catalogue_changed = touched is None or touched.relinked or "standInGenres" in has
    if "IN_GENRE" in types and "givenGenres" in has and catalogue_changed:
        artists = _sizes(reader, "derive/all-artists")
        yield from _batches("derive/genres-from-catalogue", "artists", artists)
        yield "derive/tidy-genres", {}


def _scope(reader: Reader, touched: Touched | None) -> tuple[_Sizes, _Sizes, _Sizes]:
    """The listeners, the taggers and the tagged items to work on."""
    if touched is None:
        users = _sizes(reader, "derive/all-users")
        return users, users, _sizes(reader, "derive/all-tagged-items")
    listeners, taggers, tagged = (
        dict.fromkeys(sorted(nodes), _TYPICAL_EDGES)
        for nodes in (touched.listeners, touched.taggers, touched.tagged)
    )
    if touched.relinked:
        listeners |= _sizes(reader, "derive/listeners-of", items=list(touched.relinked))
    return listeners, taggers, tagged


def _sizes(reader: Reader, query: str, **parameters: Any) -> _Sizes:
    (row,) = reader.read(query, **parameters)
    return dict(zip(row["nodes"], row["edges"], strict=True))


def _batches(query: str, name: str, sizes: _Sizes, **parameters: Any) -> _Work:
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
